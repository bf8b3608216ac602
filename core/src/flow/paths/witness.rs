//! Looks for inputs that take a path and then fail. Without them, a failure is only a guess.

use super::facts::Claim;
use super::samples::{Miss, Sample};
use super::{Failure, Form, Id, Run, Type};
use crate::project::mentions::occurrences;
use crate::python::string_repr;

const MAX_INPUTS: usize = 10;
const MAX_SHOWN: usize = 3;

impl Run<'_, '_> {
    /// Whether the world outside chooses the value, and no unknown code has had a look at it.
    pub fn is_free(&self, id: Id) -> bool {
        let node = self.node(id);
        let is_source_free = || node.parts.first().is_some_and(|&source| self.is_free(source));
        !self.handed.contains(&id)
            && match (node.form, node.label.as_str()) {
                (Form::Input, _) => true,
                (Form::Outside, _) => !node.parts.iter().any(|&source| self.form(source) == Form::Changed),
                // The query or the pattern decides how long a row is.
                (Form::Item | Form::Element, _)
                    if node.parts.first().is_some_and(|&rows| {
                        self.form(rows) == Form::Outside && matches!(self.label(rows), "fetchall" | "findall")
                    }) =>
                {
                    false
                }
                (Form::Element, _) if node.parts.first().is_some_and(|&file| self.is(file, Form::Function, "open")) => {
                    true
                }
                (Form::Attribute | Form::Item | Form::Element | Form::Made, _) => is_source_free(),
                (Form::Function, "sum") => is_source_free() && self.may_cancel(node.parts[0]),
                (Form::Function, "copy" | "set" | "found") => is_source_free(),
                (Form::Method, "keys" | "values" | "items" | "split" | "splitlines" | "strip" | "lower" | "slice") => {
                    is_source_free()
                }
                _ => false,
            }
    }

    /// Whether the elements can add up to anything, as those of `1 for x in items` cannot.
    fn may_cancel(&self, items: Id) -> bool {
        match (self.form(items), self.node(items).parts.as_slice()) {
            (Form::Made, &[_, element]) => {
                self.is_free(element)
                    && !self.facts.iter().any(|fact| {
                        self.form(fact.test) != Form::Contains && self.node(fact.test).parts.contains(&element)
                    })
            }
            _ => true,
        }
    }

    /// The failure, if some inputs take this path and meet the `failing` claims. `value` is the one at fault.
    pub fn failure(&mut self, value: Id, failing: &[Claim]) -> Option<Failure> {
        if self.is_doubtful {
            return None;
        }
        let mut others: Vec<Claim> = self.facts.iter().map(|fact| (fact.test, fact.holds)).collect();
        let (group, sources) = self.tied(failing.to_vec(), &mut others);
        if self.may_be_checked_indirectly(failing)
            || group.iter().chain(&others).any(|&claim| self.may_be_set_elsewhere(claim))
        {
            return None;
        }
        let mut samples = self.solve(&group).ok()?;
        let is_fixed = samples.is_empty();
        while let Some(next) = others.pop() {
            let (group, _) = self.tied(vec![next], &mut others);
            match self.solve(&group) {
                Ok(more) if is_fixed => samples.extend(more),
                Ok(_) => {}
                // An unknown test on something else does not stand in the way, unless the path alone is the fault.
                Err(Miss::Opaque) if !is_fixed => {}
                Err(_) => return None,
            }
        }
        let is_input = |&id: &Id| self.form(id) == Form::Input;
        let is_steered = |fact: &&super::facts::Fact| {
            self.sources(fact.test).iter().any(|source| is_fixed || sources.contains(source))
        };
        let mut tests: Vec<_> = self.facts.iter().filter(is_steered).map(|fact| (fact.origin, fact.holds)).collect();
        tests.dedup_by_key(|(origin, _)| *origin);
        Some(Failure {
            inputs: samples.iter().filter_map(|(id, sample)| self.describe(*id, sample)).take(MAX_SHOWN).collect(),
            tests,
            source: Some(self.node(self.first(value)).origin),
            needs_arguments: !self.twins.is_empty()
                || samples.iter().any(|(id, _)| self.sources(*id).iter().any(is_input)),
            assumptions: self
                .suppositions(&[value])
                .into_iter()
                .filter(|text| !text.contains("outside the repository"))
                .collect(),
        })
    }

    /// Moves to `group` the claims that share an unknown with it, directly or not. Also returns those unknowns.
    fn tied(&self, mut group: Vec<Claim>, others: &mut Vec<Claim>) -> (Vec<Claim>, Vec<Id>) {
        let (mut sources, mut next) = (Vec::new(), 0);
        while let Some(&(test, _)) = group.get(next) {
            let known = sources.len();
            sources
                .extend(self.sources(test).into_iter().filter(|source| !sources.contains(source)).collect::<Vec<_>>());
            if sources.len() > known {
                group.extend(
                    others.extract_if(.., |(other, _)| {
                        self.sources(*other).iter().any(|source| sources.contains(source))
                    }),
                );
            }
            next += 1;
        }
        (group, sources)
    }

    /// An environment variable that other code names may be checked, or given a default, as the program starts.
    fn may_be_set_elsewhere(&self, (test, holds): Claim) -> bool {
        let (Form::Contains, &[container, key], false) = (self.form(test), &self.node(test).parts[..], holds) else {
            return false;
        };
        let Some(name) = self.as_text(key).filter(|_| self.is(container, Form::Outside, "os.environ")) else {
            return false;
        };
        let read = self.node(test).origin;
        let own = self.project.env_at(read.module, read.span).function().map(|function| function.def.span);
        let is_elsewhere =
            |module, at: usize| module != read.module || own.is_some_and(|own| !own.range().contains(&at));
        self.survey.files(self.project, name).iter().any(|&module| {
            let text = self.project.module(module).text();
            occurrences(text, name).any(|at| text[..at].ends_with(['"', '\'']) && is_elsewhere(module, at))
        })
    }

    /// A loop that checks one element checks them all, and a flag on an object may speak for its other attributes.
    fn may_be_checked_indirectly(&self, failing: &[Claim]) -> bool {
        let involved: Vec<_> = failing.iter().flat_map(|&(test, _)| self.ancestry(test)).collect();
        let is_taken_from = |container: Id, forms: &[Form]| {
            involved.iter().any(|&id| {
                forms.contains(&self.form(id))
                    && self.node(id).parts.first().is_some_and(|&source| self.ancestry(source).contains(&container))
            })
        };
        self.facts.iter().any(|fact| {
            let parts = &self.node(fact.test).parts;
            let is_membership =
                self.form(fact.test) == Form::Contains && self.node(parts[1]).parts.first() == Some(&parts[0]);
            self.ancestry(fact.test).into_iter().filter(|id| !is_membership && !involved.contains(id)).any(|id| match (
                self.form(id),
                self.node(id).parts.first(),
            ) {
                (Form::Element, Some(&container)) => {
                    is_taken_from(container, &[Form::Element, Form::Item, Form::Function])
                }
                (Form::Attribute, Some(&object)) => {
                    self.form(fact.test) == Form::Truthy && is_taken_from(object, &[Form::Attribute])
                }
                _ => false,
            })
        })
    }

    fn solve(&self, claims: &[Claim]) -> Result<Vec<(Id, Sample)>, Miss> {
        let mut constants: Vec<_> =
            claims.iter().flat_map(|&(test, _)| self.ancestry(test)).filter(|&id| self.is_constant(id)).collect();
        constants.truncate(12);
        let mut given = Vec::new();
        self.extend(claims, &constants, &mut given).map(|()| given)
    }

    fn extend(&self, claims: &[Claim], constants: &[Id], given: &mut Vec<(Id, Sample)>) -> Result<(), Miss> {
        let mut needed = None;
        for &(test, holds) in claims {
            match self.work_out(test, given) {
                Ok(sample) if sample.is_true() == holds => {}
                Ok(_) => return Err(Miss::Invalid),
                Err(Miss::Needs(input)) => needed = needed.or(Some(input)),
                Err(miss) => return Err(miss),
            }
        }
        let Some(input) = needed else { return Ok(()) };
        if given.len() >= MAX_INPUTS {
            return Err(Miss::Opaque);
        }
        for sample in self.samples_for(input, constants) {
            given.push((input, sample));
            match self.extend(claims, constants, given) {
                Err(Miss::Invalid) => drop(given.pop()),
                result => return result,
            }
        }
        Err(Miss::Invalid)
    }

    fn samples_for(&self, input: Id, constants: &[Id]) -> Vec<Sample> {
        if self.form(input) == Form::Contains {
            return vec![Sample::Number(0.0), Sample::Number(1.0)];
        }
        let near = constants
            .iter()
            .filter_map(|&id| self.as_number(id))
            .flat_map(|number| [number, number + 1.0, number - 1.0]);
        let mut numbers = Vec::new();
        for number in [0.0, 1.0].into_iter().chain(near).chain([2.0, -1.0, 0.5]) {
            if !numbers.contains(&number) && (self.kind(input) != Type::Whole || number.fract() == 0.0) {
                numbers.push(number);
            }
        }
        let written =
            constants.iter().filter_map(|&id| self.as_text(id)).flat_map(|text| [text.to_owned(), format!("a{text}a")]);
        let texts = ["", "a", " ", "0", "~"].map(str::to_owned).into_iter().chain(written).map(Sample::Text);
        let sizes = numbers
            .iter()
            .filter(|number| **number >= 0.0 && number.fract() == 0.0)
            .map(|&size| Sample::Sized(size as usize));
        let members = constants.iter().filter(|&&id| self.form(id) == Form::Member).map(|&id| {
            Sample::Object(
                self.made.get(&(Form::Member, self.node(id).label.clone(), Default::default())).copied().unwrap_or(id),
            )
        });
        // `None` is tried only where the code itself reckons with it.
        let is_tested = self.known().any(|(form, parts, _)| form == Form::IsNone && parts == [input]);
        let none = (self.node(input).is_optional || is_tested).then_some(Sample::None);
        let numbers = numbers.iter().copied().map(Sample::Number);
        let is_used_as_key = self.known().any(|(form, parts, _)| form == Form::Contains && parts[1] == input);
        let samples: Vec<_> = match self.kind(input) {
            Type::Whole | Type::Number => numbers.collect(),
            Type::Text => texts.collect(),
            Type::Sequence | Type::Mapping => sizes.collect(),
            Type::Unknown if is_used_as_key => members.chain(texts).chain(numbers).collect(),
            Type::Unknown => numbers.chain(sizes).chain(texts).chain(members).collect(),
        };
        samples.into_iter().chain(none).collect()
    }

    fn describe(&self, input: Id, sample: &Sample) -> Option<String> {
        let node = self.node(input);
        let is_lookup = node.form == Form::Outside
            && self.known().any(|(form, parts, _)| form == Form::Truthy && parts == [input])
            && node.kind == Type::Unknown;
        let is_searched = self.known().any(|(form, parts, _)| {
            form == Form::Contains && parts[0] == input && self.form(parts[1]) != Form::Element
        });
        let is_keyed = self
            .nodes
            .iter()
            .any(|item| item.form == Form::Item && item.parts[0] == input && self.form(item.parts[1]) == Form::Text);
        let state = match sample {
            _ if node.form == Form::Contains => {
                let verb = if sample.is_true() { "has" } else { "lacks" };
                let key = self
                    .as_text(node.parts[1])
                    .map_or_else(|| format!("`{}`", self.spelling(node.parts[1])), string_repr);
                return Some(format!("`{}` {verb} {key}", self.spelling(self.first(node.parts[0]))));
            }
            Sample::Number(0.0) if is_lookup => "finds nothing".to_owned(),
            _ if is_lookup => return None,
            Sample::None => "is None".to_owned(),
            Sample::Number(number) => format!("is {number}"),
            Sample::Text(text) => format!("is {}", string_repr(text)),
            Sample::Sized(0) => "is empty".to_owned(),
            Sample::Sized(_) if is_searched || is_keyed => {
                return None;
            }
            Sample::Sized(size) => format!("has {}", crate::report::plural(*size, "item")),
            Sample::Object(member) => format!("is {}", self.label(*member)),
            Sample::Texts(_) => return None,
        };
        Some(format!("`{}` {state}", self.spelling(input)))
    }
}
