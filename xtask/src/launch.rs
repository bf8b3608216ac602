//! The commands that build and then hand over to another program.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::build::{Options, build};
use crate::process::say;
use crate::workspace::Workspace;

const EXAMPLE: [&str; 4] = ["check", "examples/change/after", "--before", "examples/change/before"];

/// The CLI gets the caller's folder, standard streams and exit code.
pub fn cli(workspace: &Workspace, args: Vec<OsString>) -> Result<ExitCode> {
    build(workspace, Options { site: false, quick: false })?;
    let mut node = Command::new("node");
    node.arg(workspace.root.join("dist/cli.cjs"));
    if args.is_empty() {
        say(format!("greenproof {}", EXAMPLE.join(" ")));
        node.args(EXAMPLE).current_dir(&workspace.root);
    }
    // `cargo xtask run -- --help`, by habit from `cargo run`.
    hand_over(node.args(args.strip_prefix(&["--".into()]).unwrap_or(&args)))
}

pub fn server(workspace: &Workspace, options: Options, port: u16) -> Result<ExitCode> {
    build(workspace, options)?;
    hand_over(workspace.command("node").args(["dist/cli.cjs", "playground", "--port", &port.to_string()]))
}

pub fn benchmarks(workspace: &Workspace, args: Vec<OsString>) -> Result<ExitCode> {
    build(workspace, Options { site: true, quick: false })?;
    hand_over(workspace.command("node").arg("tests/bench/run.mjs").args(args))
}

fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let status = command.status().context("cannot start node; install Node.js 20 or later")?;
    let code = status.code().with_context(|| format!("node was stopped ({status})"))?;
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(u8::MAX)))
}
