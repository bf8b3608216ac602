//! PIT's `mutations.xml`.

use roxmltree::{Document, Node};

use super::{Read, brief, unknown};
use crate::files::{path, xml};
use crate::mutation::mutant::{Batch, Claim, Fate, Mutant, Tool};
use crate::python::last_name;
use crate::report::Location;

pub fn read(xml: &str) -> Read<Batch> {
    xml::check_namespaces(xml)?;
    let document = Document::parse(xml).map_err(|error| match error {
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            "is cut short: the run did not finish".to_owned()
        }
        _ if !xml.contains("<mutations") => unknown(),
        _ => format!("is not valid XML: {error}"),
    })?;
    let root = document.root_element();
    if !root.has_tag_name("mutations") {
        return Err(unknown());
    }
    Ok(Batch::of(Tool::Pit, root.children().filter(|node| node.has_tag_name("mutation")).map(mutant).collect()))
}

fn mutant(node: Node) -> Mutant {
    let field = |name: &str| {
        node.descendants().find(|child| child.has_tag_name(name)).and_then(|child| child.text()).unwrap_or("").trim()
    };
    let status = node.attribute("status").unwrap_or_default();
    let names_no_test = field("killingTest").is_empty() && field("killingTests").is_empty();
    let (fate, remark) = match status {
        "KILLED" if names_no_test && node.attribute("numberOfTestsRun") == Some("0") => {
            (Fate::FalseKill, "`numberOfTestsRun` is 0")
        }
        "KILLED" => (Fate::Killed, ""),
        "SURVIVED" => (Fate::Survived, ""),
        "TIMED_OUT" => (Fate::Timeout, ""),
        "NO_COVERAGE" => (Fate::NoCoverage, ""),
        "NON_VIABLE" => (Fate::Unviable, ""),
        "EQUIVALENT" => (Fate::Skipped, ""),
        "STARTED" | "NOT_STARTED" | "" => (Fate::Pending, ""),
        _ => (Fate::Crashed, status),
    };
    let (class, method) = (field("mutatedClass"), field("mutatedMethod"));
    let folder = class.rsplit_once('.').map_or(String::new(), |(package, _)| package.replace('.', "/"));
    let (mutator, description) = (field("mutator"), field("description"));
    let change = if description.is_empty() { last_name(mutator) } else { description };
    Mutant {
        identity: format!("{class} {method}{} {mutator} {description}", field("methodDescription")),
        rank: field("index").parse().unwrap_or(0),
        location: Location::line(
            path::join(&folder, field("sourceFile")),
            field("lineNumber").parse().unwrap_or(0),
            "",
        ),
        change: brief(&format!("{change}, in `{method}`")),
        fate,
        claim: if fate.is_missed() || fate == Fate::Pending { Claim::Missed } else { Claim::Caught },
        remark: remark.to_owned(),
        ..Mutant::default()
    }
}
