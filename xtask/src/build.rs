//! `cargo xtask build`: the npm package in `dist/`, then the static site in `site/`.

use std::fs;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use crate::npm;
use crate::outputs::{self, Step};
use crate::process::{CommandExt, say};
use crate::wasm::{self, Module, Optimise};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Options {
    pub site: bool,
    /// Favour build time over run time.
    pub quick: bool,
}

pub fn build(workspace: &Workspace, options: Options) -> Result<()> {
    let asked = SystemTime::now();
    let _lock = outputs::lock(&workspace.scratch("build.lock"))?;
    let unless_quick = |optimise| if options.quick { Optimise::BuildTime } else { optimise };
    // A build that began while this one waited has seen all the edits that this one was asked for.
    let latest = workspace.scratch("build.began");
    let is_served = fs::metadata(&latest).and_then(|stamp| stamp.modified()).is_ok_and(|began| began > asked);
    if !(options.quick && is_served) {
        let began = SystemTime::now();
        package(workspace, unless_quick(Optimise::Speed))?;
        fs::File::create(latest)?.set_modified(began)?;
    }
    if options.site {
        site(workspace, unless_quick(Optimise::Size))?;
    }
    Ok(())
}

/// Only the site, around the package that `dist/` already holds.
pub fn rebuild_site(workspace: &Workspace, options: Options) -> Result<()> {
    let _lock = outputs::lock(&workspace.scratch("build.lock"))?;
    ensure!(workspace.root.join("dist/browser.js").exists(), "dist/ holds no package yet; leave out --site once");
    npm::install(workspace)?;
    site(workspace, if options.quick { Optimise::BuildTime } else { Optimise::Size })
}

fn package(workspace: &Workspace, optimise: Optimise) -> Result<()> {
    let module = Module { package: "greenproof-wasm", name: "greenproof", typescript: true, has_hints: true, optimise };
    let dist = workspace.root.join("dist");
    // Too slow to use unless optimised, and seldom rebuilt: it does not depend on the core.
    let model = Module {
        package: "greenproof-model",
        name: "model",
        typescript: true,
        has_hints: false,
        optimise: Optimise::Speed,
    };
    for module in [module, model] {
        outputs::publish(&wasm::compile(workspace, &module)?, &dist.join("wasm"))?;
    }

    npm::install(workspace)?;
    let sources = ["wasm", "dist/wasm", "package.json", "package-lock.json", "tsconfig.json"];
    let step = Step {
        stamp: workspace.scratch("bundle.stamp"),
        inputs: sources.iter().map(|source| workspace.root.join(source)).collect(),
        outputs: vec![dist],
        settings: String::new(),
    };
    step.run_if_stale(|| {
        say("bundling the npm package");
        npm::script(workspace, "bundle").run()
    })
}

fn site(workspace: &Workspace, optimise: Optimise) -> Result<()> {
    let module =
        Module { package: "greenproof-playground", name: "playground", typescript: false, has_hints: false, optimise };
    let (app, bundled) = (wasm::compile(workspace, &module)?, workspace.scratch("site"));
    let sources = ["www", "examples", "wasm/js/host", "dist/browser.js", "dist/wasm", "package-lock.json"];
    let step = Step {
        stamp: workspace.scratch("site.stamp"),
        inputs: sources.iter().map(|source| workspace.root.join(source)).chain([app.clone()]).collect(),
        outputs: vec![bundled.clone()],
        settings: String::new(),
    };
    step.run_if_stale(|| {
        say("bundling the site");
        workspace.command("node").arg("www/bundle.mjs").args([&app, &bundled]).run()
    })?;
    let site = workspace.root.join("site");
    let published = outputs::publish(&bundled, &site)?;
    for leftover in outputs::files_under(&site).filter(|file| !published.contains(file)) {
        fs::remove_file(leftover)?;
    }
    Ok(())
}
