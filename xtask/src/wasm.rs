//! From a crate to a `.wasm` with its JavaScript bindings.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::hints;
use crate::outputs::Step;
use crate::process::{CommandExt, say};
use crate::toolchain::WASM_TARGET;
use crate::workspace::Workspace;

/// What rustc emits for this target, plus the features in `.cargo/config.toml`.
const FEATURES: [&str; 7] = [
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-sign-ext",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-multivalue",
];

/// V8 compiles and optimises a function at a time, so merging them into huge ones costs a short run dearly.
const MAX_INLINING: &str = "--one-caller-inline-max-function-size=30";

#[derive(Clone, Copy)]
pub enum Optimise {
    Speed,
    Size,
    BuildTime,
}

impl Optimise {
    fn cargo_profile(self) -> &'static str {
        match self {
            Self::Speed => "wasm-fast",
            Self::Size => "wasm-small",
            Self::BuildTime => "wasm-quick",
        }
    }

    fn wasm_opt_level(self) -> Option<&'static str> {
        match self {
            Self::Speed => Some("-O3"),
            Self::Size => Some("-Oz"),
            Self::BuildTime => None,
        }
    }
}

pub struct Module {
    pub package: &'static str,
    /// The stem of the output files.
    pub name: &'static str,
    pub typescript: bool,
    /// Whether it is the analyser, which gets [`hints`].
    pub has_hints: bool,
    pub optimise: Optimise,
}

/// Builds the module and returns the folder that holds its files.
pub fn compile(workspace: &Workspace, module: &Module) -> Result<PathBuf> {
    let profile = module.optimise.cargo_profile();
    workspace.cargo_wasm("build").args(["--lib", "--package", module.package, "--profile", profile]).run()?;

    let file = format!("{}.wasm", module.package.replace('-', "_"));
    let compiled = workspace.target.join(WASM_TARGET).join(profile).join(file);
    let folder = workspace.scratch(&format!("{}-{profile}", module.name));
    let mut level = module.optimise.wasm_opt_level();
    if level.is_some() && !workspace.toolchain.has_wasm_opt() {
        say("no recent wasm-opt (from binaryen) is on PATH, so the .wasm will be somewhat larger and slower");
        level = None;
    }
    // For `node --cpu-prof`, which is of no use without them.
    let keep_names = std::env::var_os("GREENPROOF_WASM_NAMES").map(|_| "--debuginfo");
    let step = Step {
        stamp: folder.with_extension("stamp"),
        inputs: hints::INPUTS
            .iter()
            .filter(|_| module.has_hints)
            .map(|path| workspace.root.join(path))
            .chain([compiled.clone()])
            .collect(),
        outputs: vec![folder.clone()],
        settings: format!("{level:?} {FEATURES:?} {keep_names:?}"),
    };
    step.run_if_stale(|| {
        say(format!("generating bindings for {}", module.package));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let mut bindgen = Bindgen::new();
        bindgen.input_path(&compiled).out_name(module.name).web(true)?.omit_default_module_path(false);
        bindgen.typescript(module.typescript).generate(&folder)?;

        let wasm = folder.join(format!("{}_bg.wasm", module.name));
        if let Some(level) = level {
            say(format!("optimising {} with wasm-opt {level}", module.package));
            let mut wasm_opt = workspace.command("wasm-opt");
            wasm_opt
                .args([level, MAX_INLINING])
                .args(FEATURES)
                .args(keep_names)
                .arg(&wasm)
                .arg("-o")
                .arg(&wasm)
                .run()?;
        }
        if module.has_hints { hints::add(workspace, &wasm) } else { Ok(()) }
    })?;
    Ok(folder)
}
