//! Running other programs. Standard output belongs to the CLI under `run`, so everything else goes to standard error.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub trait CommandExt {
    /// Runs to the end, showing the output on standard error.
    fn run(&mut self) -> Result<()>;
    /// Runs to the end and returns the trimmed standard output.
    fn read(&mut self) -> Result<String>;
}

impl CommandExt for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.stdin(Stdio::null()).stdout(std::io::stderr()).status();
        let status = status.with_context(|| format!("cannot start `{}`", describe(self)))?;
        ensure!(status.success(), "`{}` failed ({status})", describe(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.output().with_context(|| format!("cannot start `{}`", describe(self)))?;
        ensure!(output.status.success(), "`{}` failed:\n{}", describe(self), String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// Announces a step.
pub fn say(message: impl std::fmt::Display) {
    eprintln!("xtask: {message}");
}
