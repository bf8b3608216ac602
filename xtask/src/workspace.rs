//! The checkout, its build folder and the toolchain that builds it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::CommandExt;
use crate::toolchain::{Toolchain, WASM_TARGET};

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder, wherever it is configured to be.
    pub target: PathBuf,
    pub toolchain: Toolchain,
    /// The small libc that tree-sitter grammars compile against.
    libc_headers: PathBuf,
}

impl Workspace {
    /// Installs whatever compilers are missing.
    pub fn prepare() -> Result<Self> {
        // Read at run time: checkouts that share a target folder also share this binary.
        let manifest = env::var_os("CARGO_MANIFEST_DIR").context("start this program with `cargo xtask`")?;
        let manifest = Path::new(&manifest).join("Cargo.toml");
        let toolchain = Toolchain::prepare()?;

        let options = ["metadata", "--format-version=1", "--filter-platform", WASM_TARGET, "--manifest-path"];
        let metadata: Value = serde_json::from_str(&toolchain.command("cargo").args(options).arg(manifest).read()?)?;
        let path = |value: &Value| value.as_str().map(PathBuf::from).context("unexpected output from cargo metadata");
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let language = packages.find(|package| package["name"] == "tree-sitter-language");
        let language = language.context("the workspace no longer depends on tree-sitter-language")?;

        Ok(Self {
            root: path(&metadata["workspace_root"])?,
            target: path(&metadata["target_directory"])?,
            libc_headers: path(&language["manifest_path"])?.with_file_name("wasm").join("include"),
            toolchain,
        })
    }

    /// A command that runs in the checkout's root.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.toolchain.command(program);
        command.current_dir(&self.root);
        // A relative CARGO_TARGET_DIR meant the caller's folder, not the root.
        command.env("CARGO_TARGET_DIR", &self.target);
        command
    }

    /// `cargo SUBCOMMAND` for WebAssembly, with the C compiler that tree-sitter needs.
    pub fn cargo_wasm(&self, subcommand: &str) -> Command {
        let flags = format!("-I\"{}\" -msimd128 -mbulk-memory -DNDEBUG", self.libc_headers.display());
        let mut command = self.command("cargo");
        command.args([subcommand, "--target", WASM_TARGET]);
        command.env("CC_wasm32_unknown_unknown", "clang").env("AR_wasm32_unknown_unknown", "llvm-ar");
        command.env("CFLAGS_wasm32_unknown_unknown", flags).env("CC_SHELL_ESCAPED_FLAGS", "1");
        command
    }

    /// Where xtask keeps its stamps and unpublished outputs.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.target.join("stage").join(name)
    }
}
