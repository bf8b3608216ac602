//! `cargo xtask`: set-up, build, test and benchmark commands. See `docs/development.md`.

mod build;
mod checks;
mod hints;
mod install;
mod launch;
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

  run [ARGS]                   Build, then run `greenproof ARGS`; with none, check the example change
  test [STEP]...               Run every check, or only the named steps
  build [OPTION]...            Build the npm package into dist/ and the site into site/
  serve [--port N] [--quick]   Build, then serve the site on this machine
  bench [NAME]... [--runs N]   Build, then time Greenproof beside its peers

  --package  Leave out the site
  --site     Build only the site, around the package that dist/ already holds
  --quick    Compile fast, for trying an edit; the result runs slower

Each command first installs what it needs, and says where.
";

fn main() -> ExitCode {
    dispatch(Arguments::from_env()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn dispatch(mut args: Arguments) -> Result<ExitCode> {
    let command = args.subcommand()?;
    if command.as_deref() == Some("run") {
        return launch::cli(&Workspace::prepare()?, args.finish());
    }
    let wants_help = args.contains(["-h", "--help"]);
    match command.as_deref().filter(|_| !wants_help) {
        Some("build") => {
            let options = build::Options { site: !args.contains("--package"), quick: args.contains("--quick") };
            let build = if options.site && args.contains("--site") { build::rebuild_site } else { build::build };
            refuse_the_rest(args)?;
            build(&Workspace::prepare()?, options).map(|()| ExitCode::SUCCESS)
        }
        Some("test") => checks::run(&checks::select(&args.finish())?, &Workspace::prepare()?),
        Some("serve") => {
            let port = args.opt_value_from_str("--port")?.unwrap_or(8000);
            let options = build::Options { site: true, quick: args.contains("--quick") };
            refuse_the_rest(args)?;
            launch::server(&Workspace::prepare()?, options, port)
        }
        Some("bench") => launch::benchmarks(&Workspace::prepare()?, args.finish()),
        None | Some("help") => {
            print!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        Some(other) => bail!("unknown command `{other}`\n\n{USAGE}"),
    }
}

fn refuse_the_rest(args: Arguments) -> Result<()> {
    match args.finish().first() {
        Some(argument) => bail!("unexpected argument `{}`\n\n{USAGE}", argument.display()),
        None => Ok(()),
    }
}
