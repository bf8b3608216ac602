//! The npm package's development dependencies and scripts.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::process::{CommandExt, say};
use crate::workspace::Workspace;

/// Installs `node_modules` unless it already holds what the lock file names.
pub fn install(workspace: &Workspace) -> Result<()> {
    ensure!(workspace.toolchain.find("npm").is_some(), "npm is not on PATH; install Node.js 20 or later");
    let wanted = read_json(&workspace.root.join("package-lock.json"));
    let installed = read_json(&workspace.root.join("node_modules/.package-lock.json"));
    if satisfies(&installed, &wanted) {
        return Ok(());
    }
    say(format!("installing npm packages into {}", workspace.root.join("node_modules").display()));
    workspace.command("npm").args(["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]).run()
}

pub fn script(workspace: &Workspace, name: &str) -> Command {
    let mut command = workspace.command("npm");
    command.args(["run", "--silent", name]);
    command
}

fn read_json(path: &Path) -> Value {
    fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn satisfies(installed: &Value, wanted: &Value) -> bool {
    let Some(wanted) = wanted["packages"].as_object() else { return false };
    wanted.iter().filter(|(path, _)| path.starts_with("node_modules/")).all(|(path, package)| {
        match installed["packages"].get(path) {
            Some(present) => present["version"] == package["version"],
            // Binaries for other platforms are listed but never installed.
            None => package["optional"] == true,
        }
    })
}
