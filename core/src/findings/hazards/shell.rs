//! Shell injection: outside text in a command line that a shell reads.

use super::inquiry::Terms;
use super::scene::{Scene, Spot};
use super::{Judgement, sinks};
use crate::flow::paths::{Form, Id, Outcome, Proof, Reader, Run, Trust, Type};
use crate::python::{ArgKind, Expr, argument, keyword};

const TERMS: Terms = Terms {
    fails: "a shell can read text from outside in {}",
    is_safe: "No shell reads unquoted text from outside in {}",
    reason: Some("parameterized"),
};
const ALWAYS_SHELL: [&str; 5] =
    ["os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell"];
const MAYBE_SHELL: [&str; 6] = [
    "asyncio.create_subprocess_exec",
    "subprocess.run",
    "subprocess.call",
    "subprocess.check_call",
    "subprocess.check_output",
    "subprocess.Popen",
];
const SHELLS: &str = "sh bash zsh dash ksh fish cmd powershell pwsh";
/// Programs that run their arguments, as a command or as code.
const LAUNCHERS: &str = "ssh scp rsync sudo su doas env xargs find watch timeout nice nohup time eval exec \
    script parallel docker kubectl podman chroot flock python perl ruby node php awk \
    gawk sed osascript psql mysql sqlite make busybox tmux screen wsl adb";

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let called = |spot: &Spot<'_>| {
        spot.expr.as_call().is_some_and(|(callee, _)| {
            callee
                .last_name()
                .is_some_and(|name| ALWAYS_SHELL.iter().chain(&MAYBE_SHELL).any(|known| known.ends_with(name)))
        })
    };
    let project = scene.project;
    let sites = sinks::sites(scene, &|spot| {
        let (callee, args) = spot.expr.as_call().filter(|_| called(spot))?;
        let target = project.eval(&spot.env, callee);
        let command = argument(args, 0, "args").or(keyword(args, "cmd")).or(keyword(args, "command"))?;
        let is_known = ALWAYS_SHELL.contains(&target.external()) || MAYBE_SHELL.contains(&target.external());
        let mut watched: Vec<&Expr> = [command].into_iter().chain(keyword(args, "shell")).collect();
        watched.sort_by_key(|expr| expr.span);
        (is_known && std::ptr::eq(watched[0], command)).then_some(watched)
    });
    scene.inquire(&sites, &TERMS, &|site, run, values| {
        let (leg, command) = (site.leg(), values[0]);
        let Some((callee, args)) = leg.expr.as_call() else {
            return Outcome::Unknown;
        };
        let is_always =
            ALWAYS_SHELL.contains(&project.eval(&project.env_at(leg.module, leg.expr.span), callee).external());
        let has_hidden_options =
            args.iter().any(|arg| arg.kind == ArgKind::Mapping) || keyword(args, "executable").is_some();
        let uses_shell = match values.get(1).map(|&shell| run.as_number(shell)) {
            _ if is_always => true,
            None if !has_hidden_options => false,
            Some(Some(flag)) if !has_hidden_options || flag != 0.0 => flag != 0.0,
            _ => return Outcome::Unknown,
        };
        match (uses_shell, run.elements(command)) {
            (true, Some(words)) => {
                words.first().map_or(Outcome::Unknown, |&script| {
                    match sinks::judge_text(run, script, Reader::Shell) {
                        // On Windows the other words are part of the command line too.
                        Outcome::Safe(_) => Outcome::Unknown,
                        outcome => outcome,
                    }
                })
            }
            (true, None) => sinks::judge_text(run, command, Reader::Shell),
            (false, _) => without_shell(run, command, keyword(args, "input").is_some()),
        }
    })
}

fn without_shell(run: &mut Run, command: Id, has_input: bool) -> Outcome {
    let Some((word, program)) = program(run, command) else {
        return Outcome::Unknown;
    };
    let name = program
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(".exe")
        .trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    if !is_among(SHELLS) && !is_among(LAUNCHERS) {
        let mut proof = Proof::default();
        proof.assume(&format!(
            "`{name}` does not run its arguments; whether one can pass for an option is a separate matter"
        ));
        return run.safe(word, proof);
    }
    let Some(words) = run.elements(command).filter(|_| !has_input) else {
        return Outcome::Unknown;
    };
    let flag = words.iter().position(|&word| {
        run.as_text(word).is_some_and(|word| matches!(word, "-c" | "-lc" | "-ec" | "/c" | "/C" | "-Command"))
    });
    match flag.and_then(|flag| words.get(flag + 1)).filter(|_| is_among(SHELLS)) {
        Some(&script) => match sinks::judge_text(run, script, Reader::Shell) {
            // Later words are the script's `$1` and so on, which it may evaluate.
            Outcome::Safe(_)
                if words.last() != Some(&script)
                    && run.as_text(script).is_none_or(|script| script.contains("eval") || !name.ends_with("sh")) =>
            {
                Outcome::Unknown
            }
            outcome => outcome,
        },
        // Quoting for one shell is not enough when another reads the result.
        None if words.iter().all(|&word| run.trust(word, Reader::Sql) == Trust::Trusted) => {
            run.safe(command, Proof::default())
        }
        None => Outcome::Unknown,
    }
}

/// The first word of an argument list.
fn program(run: &Run, mut command: Id) -> Option<(Id, String)> {
    loop {
        let first = run.node(command).parts.first().copied();
        match (run.form(command), run.label(command)) {
            (Form::Sequence, _) if first.is_some_and(|first| run.is(first, Form::Named, "sys.executable")) => {
                return Some((command, "python".to_owned()));
            }
            (Form::Sequence, _) => return first.zip(run.as_text(first?).map(str::to_owned)),
            (Form::Text, name) if !name.contains(' ') => return Some((command, name.to_owned())),
            (Form::Function, "words") => {
                let line = first.filter(|&line| !run.is(line, Form::Joined, "template"))?;
                let start = run.as_text(*run.node(line).parts.first().unwrap_or(&line))?;
                return start.split_once(' ').map(|(program, _)| (line, program.to_owned()));
            }
            (Form::Appended, _) | (Form::Function, "concatenated") | (Form::Grown, "seen")
                if run.kind(command) == Type::Sequence =>
            {
                command = first?
            }
            _ => return None,
        }
    }
}
