//! `possible-caller`.

use rustc_hash::FxHashMap;

use super::guards::{self, Guard};
use super::{Analysis, attributes, broken_call};
use crate::change::Comparison;
use crate::project::{Arguments, Doubt, FunctionRef, Member, Place, Signature, Typed, Value, known};
use crate::python::{Arg, Expr, is_dunder};
use crate::report::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "possible-caller",
    severity: Severity::Note,
    summary: "A call that may be broken, but whose target cannot be told.",
    explanation: "\
The call has the name of a function or method that the change edited or removed. Its arguments fit the old \
signature and not the new one, but nothing shows what it is called on. A proven break inside `except Exception`, \
which may be meant, is also reported this way.

Look at the call. An annotation on the object that it is made on lets `broken-call` decide.",
    red: "
        #- app/_mail.py
        class Mailer:
            def send(self, to, urgent=False): ...
        #- app/alerts.py
        def page(mailer):
            mailer.send('ops', urgent=True)
        #+ app/_mail.py
        class Mailer:
            def send(self, to): ...",
    green: "
        #- app/_mail.py
        class Mailer:
            def send(self, to, urgent=False): ...
        #- app/alerts.py
        def page(mailer):
            mailer.send('ops')
        #+ app/_mail.py
        class Mailer:
            def send(self, to): ...",
};

/// Calls of these names are more likely on one of Python's own types.
const COMMON_TYPES: [&str; 6] =
    ["builtins.str", "builtins.list", "builtins.dict", "builtins.set", "builtins.bytes", "builtins.int"];

/// The functions and methods that the change edited or removed, by name.
#[derive(Default)]
pub struct Suspects<'s>(FxHashMap<&'s str, Vec<Suspect<'s>>>);

struct Suspect<'s> {
    function: FunctionRef<'s>,
    was: Signature<'s>,
    /// `None` if it is gone.
    is: Option<Signature<'s>>,
}

impl<'s> Suspects<'s> {
    pub fn of(comparison: &Comparison<'s>) -> Self {
        let (before, after, mut suspects) = (&comparison.before, &comparison.after, Self::default());
        for (edit, old, new) in comparison.edits().iter().filter_map(|edit| Some((edit, edit.before?, edit.after?))) {
            let classes = after
                .classes_in(new)
                .into_iter()
                .filter(|_| !edit.members.is_empty())
                .map(|class| Value::Instance(Typed::exact(class)));
            let owners = classes.map(|owner| (comparison.earlier(&owner), owner, &edit.members)).chain([(
                Value::Module(old),
                Value::Module(new),
                &edit.names,
            )]);
            for (earlier, owner, names) in owners {
                for name in names.iter().filter(|name| !is_dunder(name)) {
                    let was = before.attribute_value(&earlier, name);
                    let (Value::Function(function) | Value::Method { function, .. }) = was else { continue };
                    let is = after.signatures(&after.attribute_value(&owner, name)).pop();
                    let is_gone = || {
                        // Under an unknown base, a method that does not extend the base's is probably the only one.
                        function.owner.is_some()
                            && !after.attribute(&owner, name).exists()
                            && !before.module(function.module).source(function.def.span).contains("super(")
                            && !has_moved(comparison, name)
                    };
                    if let Some(was) =
                        before.signatures(&was).pop().filter(|_| function.module == old && (is.is_some() || is_gone()))
                    {
                        suspects.0.entry(&function.def.name).or_default().push(Suspect { function, was, is });
                    }
                }
            }
        }
        suspects
    }
}

/// Whether the change gave a method of this name to some class.
fn has_moved(comparison: &Comparison, name: &str) -> bool {
    let edited = comparison.edits().iter().filter(|edit| edit.members.contains(name)).filter_map(|edit| edit.after);
    edited.flat_map(|module| comparison.after.classes_in(module)).any(|class| {
        comparison.after.class(class).own(name).is_some()
            && comparison.earlier_class(class).is_none_or(|old| comparison.before.class(old).own(name).is_none())
    })
}

pub(super) fn check<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, callee: &'s Expr, args: &'s [Arg]) {
    let (project, Some(comparison), Some((receiver, name))) =
        (analysis.project, analysis.comparison(), callee.as_attribute())
    else {
        return;
    };
    let (Some(suspects), Some(arguments)) = (analysis.suspects.0.get(name), Arguments::of(args)) else { return };
    let breaks = |suspect: &&Suspect| {
        suspect.was.bind(&arguments).is_ok() && suspect.is.as_ref().is_none_or(|is| is.bind(&arguments).is_err())
    };
    let Some(suspect) = suspects.iter().find(breaks) else { return };
    let is_common =
        arguments.keywords.is_empty() && COMMON_TYPES.iter().any(|class| known::class_has(class, name) == Some(true));
    let is_resolved = match project.eval(place.env, receiver) {
        Value::Unknown => false,
        // Its class was resolved, and `broken-call` has judged it, unless the member is one that we cannot see.
        owner => match project.attribute(&owner, name) {
            found @ Member::Unknown(doubt) => {
                matches!(doubt, Doubt::Getattr | Doubt::Opaque) || comparison.removal(&owner, name, &found).is_some()
            }
            _ => true,
        },
    };
    if is_common
        || is_resolved
        || receiver.as_str().is_some()
        || guards::against(analysis, place, "TypeError") == Guard::Expected
    {
        return;
    }
    let symbol = comparison.before.function_path(suspect.function);
    let (how, location, note) = match &suspect.is {
        Some(is) => (
            format!("now {}", is.bind(&arguments).err().map(|mismatch| mismatch.to_string()).unwrap_or_default()),
            project.locate(is.module, is.span),
            "changed here",
        ),
        None => ("is gone".to_owned(), comparison.before.locate(suspect.was.module, suspect.was.span), "removed here"),
    };
    let diagnostic = RULE.at(
        project.locate(place.env.module, broken_call::name_span(callee)),
        format!("this may call `{symbol}`, which {how}"),
    );
    analysis.report(
        place.env.module,
        diagnostic.symbol(symbol).evidence(location, note),
        attributes::key_of(place),
        true,
    );
}

pub(super) fn hidden_by_handler(diagnostic: Diagnostic) -> Diagnostic {
    let message = format!("{}; a handler for any exception hides the failure", diagnostic.message);
    Diagnostic { rule: RULE.id.to_owned(), severity: RULE.severity, message, ..diagnostic }
}
