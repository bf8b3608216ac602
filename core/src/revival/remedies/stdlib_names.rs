use super::{Patient, Proposal, Remedy};
use crate::python::last_name;
use crate::revival::edit::moves::{Moves, Replacement, table};
use crate::revival::edit::rename_members;
use crate::revival::failure::Failure;

pub static REMEDY: Remedy = Remedy {
    id: "stdlib-names",
    diagnosis: "The standard library has removed this old name.",
    explains: |failure, _| MOVES.explains(failure) || member(failure).is_some(),
    propose,
};

const MOVED: &str = "
    base64.decodestring base64.decodebytes
    base64.encodestring base64.encodebytes
    cgi.parse_qs urllib.parse.parse_qs
    cgi.parse_qsl urllib.parse.parse_qsl
    configparser.SafeConfigParser configparser.ConfigParser
    fractions.gcd math.gcd
    gettext.lgettext gettext.gettext
    re._pattern_type re.Pattern
    time.clock time.perf_counter
    xml.etree.cElementTree xml.etree.ElementTree";

/// A class, a method that it lost, and the one that has long done the same.
const MEMBERS: &str = "
    Thread.isAlive is_alive
    Timer.isAlive is_alive
    ConfigParser.readfp read_file
    RawConfigParser.readfp read_file
    Element.getiterator iter
    ElementTree.getiterator iter
    array.tostring tobytes
    ndarray.tostring tobytes";

const ESCAPE: &str = r#"
def NAME(s, quote=False):
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;") if quote else text"#;

static MOVES: Moves = Moves {
    words: &[
        "base64",
        "cgi",
        "SafeConfigParser",
        "gcd",
        "lgettext",
        "_pattern_type",
        "clock",
        "cElementTree",
        "HTMLParseError",
    ],
    gone: &[],
    replace,
};

pub(super) fn replace(path: &str) -> Option<Replacement> {
    match path {
        "cgi.escape" => Some(Replacement::Shim(ESCAPE)),
        "html.parser.HTMLParseError" => Some(Replacement::Shim("class NAME(Exception):\n    pass")),
        _ => Some(Replacement::Moved(table(MOVED, path)?.into())),
    }
}

fn member(failure: &Failure) -> Option<(&str, &'static str)> {
    let (class, old) = failure.missing_member()?;
    Some((old, table(MEMBERS, &format!("{}.{old}", last_name(class)))?))
}

fn propose(patient: &Patient, failures: &[&Failure]) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    if failures.iter().any(|failure| MOVES.explains(failure)) {
        proposals = patient.rewrite("Use the standard library's current names", &MOVES, failures);
    }
    let members: std::collections::BTreeSet<_> = failures.iter().filter_map(|failure| member(failure)).collect();
    for (old, new) in members {
        let edits = rename_members(patient.project, &[(old, new)]);
        proposals.extend(Proposal::of(format!("Call `{new}` in place of `{old}`"), edits));
    }
    proposals
}
