//! Installers that need no root.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::process::{CommandExt, say};

/// The two versions must match.
pub const RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
pub const CLANG: [&str; 2] = ["clang=21", "llvm-tools=21"];
pub const BINARYEN: [&str; 1] = ["binaryen=121"];
const ZIG: &str = "ziglang==0.16.0";

pub fn from_conda_forge(prefix: &Path, packages: &[&str]) -> Result<()> {
    let Ok(micromamba) = which::which("micromamba") else {
        bail!("cannot compile to WebAssembly without {}; install micromamba and run this again", packages.join(", "));
    };
    say(format!("installing {} from conda-forge into {}", packages.join(", "), prefix.display()));
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    let options = [verb, "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
    Command::new(micromamba).args(options).arg(prefix).args(packages).run()
}

/// Zig's Python wheel holds a whole clang. Puts `clang` and `llvm-ar` in `folder/shims`.
pub fn zig(folder: &Path) -> Result<()> {
    if cfg!(not(unix)) {
        bail!("cannot compile to WebAssembly without clang and llvm-ar; install LLVM or micromamba");
    }
    say(format!("installing {ZIG}, for its clang, from PyPI into {}", folder.display()));
    let python = std::env::var_os("GREENPROOF_PYTHON").unwrap_or_else(|| "python3".into());
    Command::new(python)
        .args(["-m", "pip", "install", "--quiet", "--upgrade", "--target"])
        .arg(folder)
        .arg(ZIG)
        .run()?;

    fs::create_dir_all(folder.join("shims"))?;
    for (name, arguments) in [("clang", r#"clang -resource-dir "$zig/lib""#), ("llvm-ar", "ar")] {
        let shim = folder.join("shims").join(name);
        fs::write(&shim, format!("#!/bin/sh\nzig=\"${{0%/*}}/../ziglang\"\nexec \"$zig/zig\" {arguments} \"$@\"\n"))?;
        #[cfg(unix)]
        fs::set_permissions(&shim, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(())
}
