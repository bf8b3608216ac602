//! `cargo xtask`: set-up, build, test and benchmark commands. See `docs/development.md`.

mod build;
mod npm;
mod outputs;
mod process;
mod toolchain;
mod wasm;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;

use crate::workspace::Workspace;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  build [--package] [--quick]  Build the npm package into dist/ and the site into site/
";

fn main() -> ExitCode {
    dispatch(Arguments::from_env()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn dispatch(mut args: Arguments) -> Result<ExitCode> {
    match args.subcommand()?.as_deref() {
        Some("build") => {
            let options = build::Options { site: !args.contains("--package"), quick: args.contains("--quick") };
            args.finish();
            build::build(&Workspace::prepare()?, options)?;
        }
        None | Some("help") => print!("{USAGE}"),
        Some(other) => bail!("unknown command `{other}`\n\n{USAGE}"),
    }
    Ok(ExitCode::SUCCESS)
}
