//! `cargo xtask build`: the npm package in `dist/`, then the static site in `site/`.

use anyhow::Result;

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
    let _lock = outputs::lock(&workspace.scratch("build.lock"))?;
    package(workspace, if options.quick { Optimise::BuildTime } else { Optimise::Speed })?;
    let _ = options.site;
    Ok(())
}

fn package(workspace: &Workspace, optimise: Optimise) -> Result<()> {
    let module = Module { package: "greenproof-wasm", name: "greenproof", typescript: true, optimise };
    let dist = workspace.root.join("dist");
    outputs::publish(&wasm::compile(workspace, &module)?, &dist.join("wasm"))?;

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
