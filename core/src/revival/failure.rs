//! A traceback, as Python, pytest or pip prints it.

use crate::python::{is_identifier, last_name};

const CHAINS: [&str; 2] = ["During handling of the above exception", "The above exception was the direct cause"];
const MAX_HEADLINE_BYTES: usize = 300;

/// What the runner raises in a test that it had to stop.
pub const UNFINISHED: &str = "Unfinished";

#[derive(Debug, Clone, Default)]
pub struct Failure {
    /// The exception's class, without its module. Empty if the text names none.
    pub class: String,
    pub message: String,
    /// Outermost first.
    pub frames: Vec<Frame>,
    /// The exceptions that led to this one.
    pub earlier: Vec<Failure>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub path: String,
    pub line: u32,
}

impl Failure {
    pub fn read(text: &str) -> Self {
        let lines: Vec<&str> = text.lines().collect();
        let sections = lines.split(|line| CHAINS.iter().any(|joint| line.contains(joint)));
        let mut chain: Vec<Self> = sections.map(Self::one).collect();
        let last = chain.pop().unwrap_or_default();
        Self { earlier: chain, ..last }
    }

    fn one(lines: &[&str]) -> Self {
        let frames = lines.iter().filter_map(|line| frame(line)).collect();
        let marked: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("E  ")).map(str::trim).collect();
        let said: Vec<&str> = match lines.iter().rposition(|line| frame(line).is_some()) {
            _ if !marked.is_empty() => marked,
            // What follows the last frame's code, which is indented further than the frame.
            Some(at) => {
                let rest = lines[at + 1..].iter().skip_while(|line| indent(line) > indent(lines[at]));
                rest.map(|line| line.trim_start_matches([' ', '|']).trim_end()).collect()
            }
            None => lines.iter().map(|line| line.trim()).collect(),
        };
        let said: Vec<&str> = said.into_iter().filter(|line| !line.is_empty()).collect();
        let is_bare_assert = said.first().is_some_and(|line| line.starts_with("assert "));
        let start = said.iter().position(|line| exception(line).is_some()).filter(|_| !is_bare_assert);
        let complains = |line: &&str| line.to_lowercase().starts_with("error") || line.contains(": error: ");
        let (at, (class, first)) = match start {
            Some(at) => (at, exception(said[at]).unwrap_or_default()),
            None if is_bare_assert => (0, ("AssertionError", said[0])),
            None => {
                let at = said.iter().rposition(complains).unwrap_or(0);
                (at, ("", said.get(at).copied().unwrap_or_default()))
            }
        };
        let rest = said.iter().skip(at + 1).copied();
        let message = std::iter::once(first).chain(rest).collect::<Vec<_>>().join("\n");
        Self { class: class.to_owned(), message, frames, earlier: Vec::new() }
    }

    /// The exception on one line, without the paths of this machine.
    pub fn headline(&self) -> String {
        let first = self.message.lines().next().unwrap_or_default();
        let first = first.rsplit_once(" (").filter(|(_, path)| path.ends_with(".py)")).map_or(first, |(text, _)| text);
        let first = &first[..first.floor_char_boundary(MAX_HEADLINE_BYTES)];
        [self.class.as_str(), first].iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(": ")
    }

    /// The headline, without what differs from one run to the next: objects' reprs, counts, ports and temporary files.
    pub fn signature(&self) -> String {
        let steady = |word: &str| match word {
            _ if word.contains("0x") || word.contains('/') => "#".to_owned(),
            _ if word.starts_with(['\'', '`']) => word.replace('\'', ""),
            _ => word.replace(|c: char| c.is_ascii_digit(), ""),
        };
        let mut depth = 0usize;
        let is_outside_repr = |c: &char| {
            depth = (depth + usize::from(*c == '<')).saturating_sub(usize::from(*c == '>'));
            depth == 0
        };
        let text: String = self.headline().chars().filter(is_outside_repr).collect();
        text.split(' ').map(steady).collect::<Vec<_>>().join(" ")
    }

    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        self.earlier.iter().chain([self])
    }

    pub fn says(&self, phrase: &str) -> bool {
        self.chain().any(|failure| failure.message.contains(phrase))
    }

    pub fn is_assertion(&self) -> bool {
        self.class == "AssertionError" || (self.class == "Failed" && self.message.starts_with("DID NOT"))
    }

    pub fn own_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.frames.iter().filter(|frame| frame.is_own())
    }

    /// What the first line of the message has in single quotes.
    pub fn quoted(&self) -> impl Iterator<Item = &str> {
        self.message.lines().next().unwrap_or_default().split('\'').skip(1).step_by(2)
    }

    pub fn missing_module(&self) -> Option<&str> {
        self.message.split_once("No module named '")?.1.split('\'').next()
    }

    /// The dotted path of the module, or of the name in one, that is not there.
    pub fn missing(&self) -> Option<String> {
        let between = |line: &str, start: &str, middle: &str| {
            let (first, rest) = line.split_once(start)?.1.split_once(middle)?;
            Some((first.to_owned(), rest.split('\'').next()?.to_owned()))
        };
        let in_line = |line: &str| {
            let imported = between(line, "cannot import name '", "' from '").map(|(name, module)| (module, name));
            let read = || between(line, "module '", "' has no attribute '");
            imported.or_else(read).map(|(module, name)| format!("{module}.{name}"))
        };
        let expired = || Some(format!("numpy.{}", self.message.strip_prefix("`np.")?.split_once("` was removed")?.0));
        let unquoted = || {
            let (module, name) = self.message.strip_prefix("module ")?.split_once(" has no attribute ")?;
            Some(format!("{module}.{}", name.split_whitespace().next()?))
        };
        let named = self.missing_module().map(str::to_owned).or_else(|| self.message.lines().find_map(in_line));
        named.or_else(expired).or_else(unquoted)
    }

    /// The installed package that asked for the missing `path`, if it was not the project that did.
    pub fn user_of(&self, path: &str) -> Option<&str> {
        let packages = self.frames.iter().rev().take_while(|frame| !frame.is_own()).filter_map(Frame::package);
        packages.into_iter().find(|package| !["_pytest", "pluggy"].contains(package) && !path.starts_with(package))
    }

    /// For `'Thread' object has no attribute 'isAlive'`, those two names.
    pub fn missing_member(&self) -> Option<(&str, &str)> {
        let mut quoted = self.quoted();
        (self.class == "AttributeError" && !self.message.starts_with("module "))
            .then(|| quoted.next().zip(quoted.next()))
            .flatten()
    }
}

impl Frame {
    /// The project's paths are relative to it.
    pub fn is_own(&self) -> bool {
        let is_elsewhere = self.path.starts_with(['/', '<']) || self.path.starts_with("../");
        !is_elsewhere && !self.path.starts_with("stdlib/") && self.installed().is_none()
    }

    /// Its path among the installed packages.
    pub fn installed(&self) -> Option<&str> {
        self.path
            .rsplit_once("site-packages/")
            .or_else(|| self.path.rsplit_once("dist-packages/"))
            .map(|(_, path)| path)
    }

    /// The top-level module of an installed package.
    pub fn package(&self) -> Option<&str> {
        self.installed()?.split(['/', '.']).next()
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '|']).len()
}

/// `File "a.py", line 3`, `file a.py, line 3` or `a.py:3: in f`.
fn frame(line: &str) -> Option<Frame> {
    let bare = line.strip_prefix("E ").unwrap_or(line).trim_start_matches([' ', '|']);
    let (path, rest) = match bare.strip_prefix("File \"") {
        Some(rest) => rest.split_once("\", line ")?,
        None if line.starts_with([' ', '>']) || line.starts_with("E ") => return None,
        None if line.starts_with("file ") => line["file ".len()..].rsplit_once(", line ")?,
        None => {
            let (path, rest) = line.split_at(line.find(".py:")? + ".py".len());
            let tail = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(':')?.trim();
            (tail.starts_with("in ") || !tail.contains(' ')).then_some((path, &rest[1..]))?
        }
    };
    let line = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    Some(Frame { path: path.replace('\\', "/").trim_start_matches("./").to_owned(), line })
}

/// `socket.gaierror: no such host` as its class and its message.
fn exception(line: &str) -> Option<(&str, &str)> {
    let (path, message) = line.split_once(':').unwrap_or((line, ""));
    let class = last_name(path);
    let is_class = class.starts_with(char::is_uppercase) || path.contains('.');
    let is_pip = matches!(class, "ERROR" | "WARNING" | "DEPRECATION" | "Hint" | "Traceback" | "py");
    (is_class && !is_pip && path.split('.').all(|part| is_identifier(part) || part == "<locals>"))
        .then_some((class, message.trim()))
}
