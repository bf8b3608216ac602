//! Chooses the compilers: what the machine has, then rustup, then an installation in the per-user cache.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{CommandExt, say};
use crate::{install, outputs};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The version that this build is tested with.
const OLDEST_WASM_OPT: u32 = 121;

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
        if machine.has_rust() && machine.has_c() && machine.has_wasm_opt() {
            return Ok(machine);
        }

        let (conda, zig) = (cache_dir()?.join("toolchain"), cache_dir()?.join("zig"));
        let _lock = outputs::lock(&conda.with_extension("lock"))?;
        let folders = [conda.join("bin"), conda.join("Library").join("bin"), zig.join("shims")];
        let path = env::join_paths(folders.into_iter().chain(env::split_paths(&machine.path)))?;
        let cached = || Self { path: path.clone(), own_rust: conda.join("lib/rustlib").exists() };

        if !cached().has_rust() && !machine.add_target_with_rustup() {
            install::from_conda_forge(&conda, &install::RUST)?;
        }
        let has_micromamba = machine.find("micromamba").is_some();
        if !cached().has_c() {
            if has_micromamba { install::from_conda_forge(&conda, &install::CLANG) } else { install::zig(&zig) }?;
        }
        if !cached().has_wasm_opt() && has_micromamba {
            install::from_conda_forge(&conda, &install::BINARYEN)?;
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
        emits_wasm && self.find("llvm-ar").is_some()
    }

    pub fn has_wasm_opt(&self) -> bool {
        let text = self.command("wasm-opt").arg("--version").read().unwrap_or_default();
        text.split_whitespace().find_map(|word| word.parse::<u32>().ok()) >= Some(OLDEST_WASM_OPT)
    }

    fn add_target_with_rustup(&self) -> bool {
        if self.find("rustup").is_none() {
            return false;
        }
        say(format!("adding the {WASM_TARGET} target with rustup"));
        self.command("rustup").args(["target", "add", WASM_TARGET]).run().is_ok() && self.has_rust()
    }
}

/// The per-user folder for everything that set-up downloads.
fn cache_dir() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.context("no home folder; set XDG_CACHE_HOME")?.join("greenproof"))
}
