//! Finds or installs the compilers: what the machine has, then rustup, then conda-forge in the per-user cache.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::outputs;
use crate::process::{CommandExt, say};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
const CONDA_C: [&str; 3] = ["clang=21", "llvm-tools=21", "binaryen=121"];

/// A search path on which Rust and clang can both emit WebAssembly.
pub struct Toolchain {
    path: OsString,
    /// Whether Rust comes from the cache rather than from the cargo that started us.
    own_rust: bool,
}

impl Toolchain {
    pub fn prepare() -> Result<Self> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let machine = Self { path: inherited, own_rust: false };
        if machine.has_rust() && machine.has_c() {
            return Ok(machine);
        }

        let prefix = cache_dir()?.join("toolchain");
        let _lock = outputs::lock(&prefix.with_extension("lock"))?;
        let folders = [prefix.join("bin"), prefix.join("Library").join("bin")];
        let path = env::join_paths(folders.into_iter().chain(env::split_paths(&machine.path)))?;
        let cached = || Self { path: path.clone(), own_rust: prefix.join("lib/rustlib").exists() };

        let mut missing = Vec::new();
        if !cached().has_rust() && !machine.add_target_with_rustup() {
            missing.extend(CONDA_RUST);
        }
        if !cached().has_c() {
            missing.extend(CONDA_C);
        }
        if !missing.is_empty() {
            install_from_conda_forge(&prefix, &missing)?;
        }
        Ok(cached())
    }

    /// A command that finds this toolchain first, without the variables that `cargo run` set for xtask itself.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let program = program.as_ref();
        let mut command = Command::new(self.find(program).unwrap_or_else(|| program.into()));
        command.env("PATH", &self.path);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            let ours = text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_");
            let other_rust = self.own_rust && matches!(&*text, "CARGO" | "RUSTC" | "RUSTDOC" | "RUSTUP_TOOLCHAIN");
            if ours || other_rust {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn find(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, Some(&self.path), ".").ok()
    }

    /// Minimal rustup installations come without rustfmt and clippy.
    pub fn require_component(&self, component: &str, subcommand: &str) -> Result<()> {
        if self.command("cargo").args([subcommand, "--version"]).read().is_ok() {
            return Ok(());
        }
        say(format!("adding {component} with rustup"));
        self.command("rustup").args(["component", "add", component]).run()
    }

    fn has_rust(&self) -> bool {
        let folder = self.command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]).read();
        folder.is_ok_and(|folder| Path::new(&folder).exists())
    }

    fn has_c(&self) -> bool {
        let emits_wasm = self.command("clang").arg("--print-targets").read().is_ok_and(|list| list.contains("wasm32"));
        emits_wasm && self.find("llvm-ar").is_some() && self.find("wasm-opt").is_some()
    }

    fn add_target_with_rustup(&self) -> bool {
        if self.find("rustup").is_none() {
            return false;
        }
        say(format!("adding the {WASM_TARGET} target with rustup"));
        self.command("rustup").args(["target", "add", WASM_TARGET]).run().is_ok() && self.has_rust()
    }
}

fn install_from_conda_forge(prefix: &Path, packages: &[&str]) -> Result<()> {
    let Ok(micromamba) = which::which("micromamba") else {
        bail!("cannot compile to WebAssembly without {}; install micromamba and run this again", packages.join(", "));
    };
    say(format!("installing {} from conda-forge into {}", packages.join(", "), prefix.display()));
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    let options = [verb, "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
    Command::new(micromamba).args(options).arg(prefix).args(packages).run()
}

/// The per-user folder for everything that set-up downloads.
pub fn cache_dir() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.context("no home folder; set XDG_CACHE_HOME")?.join("greenproof"))
}
