//! `cargo xtask test`: every check, the quick ones first. A failure does not stop the rest.

use std::ffi::OsString;
use std::process::{ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Result, bail};

use crate::process::{CommandExt, say};
use crate::workspace::Workspace;
use crate::{build, npm};

pub struct Check {
    name: &'static str,
    run: fn(&Workspace) -> Result<()>,
}

const CHECKS: [Check; 7] = [
    Check { name: "rustfmt", run: rustfmt },
    Check { name: "biome", run: biome },
    Check { name: "python", run: python },
    Check { name: "clippy", run: clippy },
    Check { name: "rust", run: rust_tests },
    Check { name: "typecheck", run: typecheck },
    Check { name: "node", run: node_tests },
];

/// No names means all.
pub fn select(names: &[OsString]) -> Result<Vec<&'static Check>> {
    if let Some(unknown) = names.iter().find(|&name| CHECKS.iter().all(|check| name != check.name)) {
        bail!("no step is called `{}`; choose from {}", unknown.display(), CHECKS.map(|check| check.name).join(", "));
    }
    Ok(CHECKS.iter().filter(|check| names.is_empty() || names.contains(&check.name.into())).collect())
}

pub fn run(checks: &[&Check], workspace: &Workspace) -> Result<ExitCode> {
    let mut results = Vec::new();
    for check in checks {
        say(format!("step {}", check.name));
        let started = Instant::now();
        let passed = (check.run)(workspace).inspect_err(|error| eprintln!("error: {error:#}")).is_ok();
        results.push((check.name, passed, started.elapsed()));
    }
    println!();
    for (name, passed, time) in &results {
        println!("{:<6} {name:<10} {:>6.1} s", if *passed { "ok" } else { "FAILED" }, time.as_secs_f32());
    }
    Ok(if results.iter().all(|&(_, passed, _)| passed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn rustfmt(workspace: &Workspace) -> Result<()> {
    workspace.toolchain.require_component("rustfmt", "fmt")?;
    workspace.command("cargo").args(["fmt", "--all", "--check"]).run()
}

fn biome(workspace: &Workspace) -> Result<()> {
    npm::install(workspace)?;
    npm::script(workspace, "lint").run()
}

fn python(workspace: &Workspace) -> Result<()> {
    let tool = |name| {
        let path = workspace.command("node").args(["tests/support/tool.mjs", name]).stderr(Stdio::inherit()).read();
        path.map(|path| workspace.command(path))
    };
    tool("ruff")?.arg("check").run()?;
    tool("ruff")?.args(["format", "--check"]).run()?;
    tool("mypy")?.run()
}

fn clippy(workspace: &Workspace) -> Result<()> {
    const STRICT: [&str; 4] = ["--locked", "--", "-D", "warnings"];
    workspace.toolchain.require_component("clippy", "clippy")?;
    workspace.command("cargo").args(["clippy", "--workspace", "--all-targets"]).args(STRICT).run()?;
    workspace.cargo_wasm("clippy").args(["--workspace", "--exclude", "xtask"]).args(STRICT).run()
}

fn rust_tests(workspace: &Workspace) -> Result<()> {
    workspace.command("cargo").args(["test", "--workspace", "--locked", "--no-fail-fast"]).run()
}

fn typecheck(workspace: &Workspace) -> Result<()> {
    build::build(workspace, build::Options { site: false, quick: false })?;
    npm::script(workspace, "typecheck").run()
}

fn node_tests(workspace: &Workspace) -> Result<()> {
    build::build(workspace, build::Options { site: true, quick: false })?;
    workspace.command("node").arg("tests/support/setup.mjs").run()?;
    npm::script(workspace, "test").run()
}
