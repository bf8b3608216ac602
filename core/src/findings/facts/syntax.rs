//! "Does not parse".

use super::Assertion;
use crate::findings::answer::Answer;
use crate::findings::site::{NEAR, Site};
use crate::findings::types::NO_SUCH_CODE;
use crate::python::ProblemKind;

/// What the compiler rejects after parsing, or what only some versions accept.
const BEYOND_THE_GRAMMAR: &str = "outside|nonlocal|global|duplicate-|repeated|__future__|future|escape|version|\
    versions|older|earlier|prior|3.-|2.-|python2|python3|py2|py3|unreachable|wildcard";
const NAMES_THE_PARSER: &str = "
    syntaxerror|indentationerror|taberror|syntactically
    syntax
    not valid|legal python
    invalid python
    file|module|code|python|this|it * not|fails|fail to? parse|compile|import|load";

pub fn check(site: &Site, assertion: &Assertion) -> Option<Answer> {
    if let Some(problem) = site.source().syntax_error() {
        let at = site.locate(problem.span);
        return Some(match problem.kind {
            ProblemKind::Syntax => {
                Answer::confirmed("The file does not parse.", at.clone()).showing(at, &problem.message)
            }
            ProblemKind::Unreadable => Answer::undecided(format!("The file could not be read: {}.", problem.message)),
        });
    }
    // A missing bracket may as well be one in a string, or one that changes what an expression means.
    assertion.message.clauses.iter().find_map(|clause| clause.find_any(NAMES_THE_PARSER))?;
    let around = site.at(site.lines.start().saturating_sub(NEAR).max(1)..=site.lines.end().saturating_add(NEAR));
    let answer = Answer::refuted(NO_SUCH_CODE, "The whole file parses.")
        .showing(crate::findings::locate::whole_line(site), "this is valid Python")
        .assuming("a Python as new as the syntax that the file uses");
    let runs_text =
        ["eval(", "exec(", "compile(", "execute(", ".parse("].iter().any(|call| around.text().contains(call));
    let is_loose = assertion.message.has("concatenat-|resulting|generated|prefix|tuple")
        || assertion.clause.has("error : if|when");
    Some(match () {
        _ if is_loose || around.text().contains("SyntaxError") => {
            answer.doubted("But the finding may be about what the code does.")
        }
        _ if runs_text => answer.doubted("But the finding may be about text that this code parses or runs."),
        _ if assertion.message.has(BEYOND_THE_GRAMMAR) || is_misplaced(site) => {
            answer.doubted("But some versions of Python, or the compiler after the parser, may reject it.")
        }
        _ if around.text().lines().any(needs_recent_python) => {
            answer.doubted("But these lines need Python 3.12 or later.")
        }
        _ => answer,
    })
}

/// Whether the lines have a keyword that the place may not allow.
fn is_misplaced(site: &Site) -> bool {
    let has = |word| crate::project::mentions::occurrences(site.text(), word).next().is_some();
    let function = site.function();
    let before = site.source().source(function.map_or(site.span(), |function| function.def.span).to(site.span()));
    ((has("await") || has("async for") || has("async with")) && !function.is_some_and(|function| function.def.is_async))
        || ((has("return") || has("yield")) && function.is_none())
        || ((has("break") || has("continue")) && !before.contains("for ") && !before.contains("while "))
        || has("nonlocal")
        || has("global")
}

fn needs_recent_python(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("async ");
    let has_type_parameters = ["def ", "class "]
        .iter()
        .filter_map(|keyword| line.strip_prefix(keyword))
        .any(|rest| rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').starts_with('['));
    let catches_bare_list = line.starts_with("except") && line.contains(',') && !line.contains('(');
    // A field of an f-string that has the string's own quote, a backslash or a line break.
    let has_free_field = ['"', '\''].into_iter().any(|quote| {
        line.split(&format!("f{quote}")).skip(1).any(|rest| {
            let text = rest.split(quote).next().unwrap_or_default();
            let mut fields = text.split('{').skip(1).filter(|field| !field.is_empty());
            fields.any(|field| field.split_once('}').is_none_or(|(code, _)| code.contains('\\')))
        })
    });
    has_type_parameters || catches_bare_list || has_free_field || line.starts_with("type ") || line.contains(" t\"")
}
