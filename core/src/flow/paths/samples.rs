//! Works out a symbolic value from sample inputs, as Python would.

use super::patterns::{needs_something, refuses_tilde};
use super::{Form, Id, Run, Type};
use crate::python::Op;

#[derive(Debug, Clone, PartialEq)]
pub enum Sample {
    None,
    Number(f64),
    Text(String),
    Texts(Vec<String>),
    /// A container with this many elements, of which nothing else is fixed.
    Sized(usize),
    /// Something that is equal only to itself.
    Object(Id),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Miss {
    /// This input has no sample yet.
    Needs(Id),
    /// These samples are of the wrong type, or raise.
    Invalid,
    Opaque,
}

pub type Given<'g> = &'g [(Id, Sample)];
type Worked<T = Sample> = Result<T, Miss>;

impl Sample {
    fn of(holds: bool) -> Self {
        Self::Number(f64::from(holds))
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Number(number) => *number != 0.0,
            other => other.size() != Ok(0),
        }
    }

    fn size(&self) -> Worked<usize> {
        match self {
            Self::Text(text) => Ok(text.chars().count()),
            Self::Texts(texts) => Ok(texts.len()),
            Self::Sized(size) => Ok(*size),
            _ => Err(Miss::Invalid),
        }
    }

    fn number(&self) -> Worked<f64> {
        if let Self::Number(number) = self { Ok(*number) } else { Err(Miss::Invalid) }
    }

    fn text(&self) -> Worked<&str> {
        if let Self::Text(text) = self { Ok(text) } else { Err(Miss::Invalid) }
    }
}

pub fn apply(op: Op, a: f64, b: f64) -> Option<f64> {
    Some(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::FloorDiv => (a / b).floor(),
        Op::Mod => a - b * (a / b).floor(),
        Op::Pow => a.powf(b),
        Op::ShiftLeft => a * b.exp2(),
        _ => return None,
    })
    .filter(|result| result.is_finite())
}

impl Run<'_, '_> {
    /// The constant that a call comes to, if all its operands are constants.
    pub(super) fn folded(&mut self, call: Id) -> Id {
        if !self.node(call).parts.iter().all(|&part| self.is_constant(part)) {
            return call;
        }
        match self.work_out(call, &[]) {
            Ok(Sample::Number(number)) => self.number(number, self.kind(call) != Type::Number && number.fract() == 0.0),
            Ok(Sample::Text(text)) => self.text(&text),
            Ok(Sample::Texts(texts)) => {
                let texts: Vec<_> = texts.iter().map(|text| self.text(text)).collect();
                self.sequence("list", &texts)
            }
            _ => call,
        }
    }

    pub(super) fn work_out(&self, id: Id, given: Given) -> Worked {
        let node = self.node(id);
        self.effort.set(self.effort.get().checked_sub(1).ok_or(Miss::Opaque)?);
        let part = |index: usize| self.work_out(*node.parts.get(index).ok_or(Miss::Opaque)?, given);
        let sampled =
            || given.iter().find(|(known, _)| *known == id).map(|(_, sample)| sample.clone()).ok_or(Miss::Needs(id));
        let input = || {
            if self.is_free(id) { sampled() } else { Err(Miss::Opaque) }
        };
        Ok(match node.form {
            Form::None => Sample::None,
            Form::Number => Sample::Number(self.as_number(id).ok_or(Miss::Opaque)?),
            Form::Text => Sample::Text(node.label.to_string()),
            Form::Member | Form::Instance => Sample::Object(id),
            Form::Sequence => Sample::Sized(node.parts.len()),
            Form::Mapping => Sample::Sized(node.parts.len() / 2),
            Form::Truthy => Sample::of(part(0)?.is_true()),
            Form::IsNone => Sample::of(part(0)? == Sample::None),
            Form::Less => Sample::of(part(0)?.number()? < part(1)?.number()?),
            Form::Equal => Sample::of(part(0)? == part(1)?),
            Form::Contains => Sample::of(self.has(node.parts[0], node.parts[1], given, &sampled)?),
            Form::Length => Sample::Number(part(0)?.size()? as f64),
            Form::Arithmetic(op) => {
                Sample::Number(apply(op, part(0)?.number()?, part(1)?.number()?).ok_or(Miss::Invalid)?)
            }
            Form::Joined if node.label.is_empty() => Sample::Text(
                (0..node.parts.len()).map(|index| Ok(part(index)?.text()?.to_owned())).collect::<Worked<_>>()?,
            ),
            Form::Item | Form::Element if node.parts.is_empty() => sampled()?,
            Form::Item if self.form(node.parts[0]) == Form::Method && self.kind(id) == Type::Text => {
                match (part(0)?, part(1)?.number()?) {
                    (Sample::Texts(texts), index) => {
                        let index = if index < 0.0 { index + texts.len() as f64 } else { index };
                        Sample::Text(texts.get(index as usize).ok_or(Miss::Invalid)?.clone())
                    }
                    _ => return Err(Miss::Opaque),
                }
            }
            Form::Item if self.is_free(id) && !self.can_hold(node.parts[0], node.parts[1], given)? => {
                return Err(Miss::Invalid);
            }
            Form::Made if node.label.is_empty() => Sample::Sized(part(0)?.size()?),
            Form::Made if input()?.size()? > part(0)?.size()? => return Err(Miss::Invalid),
            Form::Function if node.label == "sum" && part(0)?.size()? == 0 => Sample::Number(0.0),
            Form::Function if node.label != "sum" => self.function(id, &part)?,
            Form::Method => self.method(id, &part, given)?,
            _ => input()?,
        })
    }

    /// Whether these samples leave room in the container for an item with this key.
    fn can_hold(&self, container: Id, key: Id, given: Given) -> Worked<bool> {
        let is_denied = given.iter().any(|(test, sample)| {
            self.form(*test) == Form::Contains && self.node(*test).parts[..] == [container, key] && !sample.is_true()
        });
        let needed = self.as_number(key).map_or(1.0, |index| if index < 0.0 { -index } else { index + 1.0 });
        Ok(!is_denied && self.work_out(container, given)?.size()? as f64 >= needed)
    }

    fn has(&self, container: Id, key: Id, given: Given, sampled: &dyn Fn() -> Worked) -> Worked<bool> {
        let parts = &self.node(container).parts;
        match self.form(container) {
            _ if self.form(key) == Form::Element && self.node(key).parts.first() == Some(&container) => Ok(true),
            form @ (Form::Sequence | Form::Mapping) => {
                let key = self.work_out(key, given)?;
                let mut keys = parts.iter().step_by(if form == Form::Mapping { 2 } else { 1 });
                keys.try_fold(false, |found, &known| Ok(found || self.same(&self.work_out(known, given)?, &key)))
            }
            // Whatever else has been put in, a key of the caller's choosing need not have been.
            Form::Grown if self.label(container) == "shared" && self.is_free(key) => {
                self.has(parts[0], key, given, sampled)
            }
            Form::Stored => Ok(self.work_out(parts[1], given)? == self.work_out(key, given)?
                || self.has(parts[0], key, given, sampled)?),
            Form::Function if self.label(container) == "merged" => {
                Ok(self.has(parts[0], key, given, sampled)? || self.has(parts[1], key, given, sampled)?)
            }
            _ => match self.work_out(container, given)? {
                Sample::Text(text) => Ok(text.contains(self.work_out(key, given)?.text()?)),
                Sample::Texts(texts) => {
                    Ok(texts.iter().any(|text| Ok(Sample::Text(text.clone())) == self.work_out(key, given)))
                }
                _ if !self.is_free(container) => Err(Miss::Opaque),
                sample => Ok(sample.size()? > 0 && sampled()?.is_true()),
            },
        }
    }

    fn same(&self, one: &Sample, other: &Sample) -> bool {
        match (one, other) {
            (&Sample::Object(one), &Sample::Object(other)) if self.form(one) == Form::Member => {
                self.label(one) == self.label(other)
            }
            _ => one == other,
        }
    }

    fn function(&self, id: Id, part: &dyn Fn(usize) -> Worked) -> Worked {
        let (name, parts) = (self.label(id), &self.node(id).parts);
        let parsed = || match part(0)? {
            Sample::Text(text) if name == "float" || !text.contains('.') => {
                text.trim().parse::<f64>().map_err(|_| Miss::Invalid)
            }
            other => other.number(),
        };
        Ok(Sample::Number(match name {
            "abs" => part(0)?.number()?.abs(),
            "float" => parsed()?,
            "int" => parsed()?.trunc(),
            "round" => part(0)?.number()?.round_ties_even(),
            "math.floor" => part(0)?.number()?.floor(),
            "math.ceil" => part(0)?.number()?.ceil(),
            "math.sqrt" => Some(part(0)?.number()?.sqrt()).filter(|root| !root.is_nan()).ok_or(Miss::Invalid)?,
            "max" | "min" => (1..parts.len()).try_fold(part(0)?.number()?, |best, index| {
                part(index)?.number().map(|next| if name == "max" { best.max(next) } else { best.min(next) })
            })?,
            "copy" => return Ok(Sample::Sized(part(0)?.size()?)),
            "set" => {
                return part(0)
                    .and_then(|items| items.size())
                    .and_then(|size| if size > 1 { Err(Miss::Invalid) } else { Ok(Sample::Sized(size)) });
            }
            "open" => return Ok(Sample::Sized(1)),
            "found" | "match" => return Ok(Sample::Object(id)),
            "isinstance" => {
                let names: &[&str] = match part(0)? {
                    Sample::Number(number) if number.fract() == 0.0 => &["int"],
                    Sample::Number(_) => &["float"],
                    Sample::Text(_) => &["str"],
                    Sample::None => &[],
                    _ => &["list", "dict"],
                };
                let classes: Option<Vec<_>> =
                    parts[1..].iter().map(|&class| self.label(class).strip_prefix("builtins.")).collect();
                f64::from(classes.ok_or(Miss::Opaque)?.iter().any(|class| names.contains(class)))
            }
            "re.match" | "re.search" | "re.fullmatch" => {
                match (self.as_text(parts[0]).ok_or(Miss::Opaque)?, part(1)?.text()?) {
                    (pattern, "") if needs_something(pattern) => 0.0,
                    (pattern, "~") if refuses_tilde(pattern) => 0.0,
                    _ => return Err(Miss::Invalid),
                }
            }
            _ => return Err(Miss::Opaque),
        }))
    }

    fn method(&self, id: Id, part: &dyn Fn(usize) -> Worked, given: Given) -> Worked {
        let (name, count, receiver) = (self.label(id), self.node(id).parts.len(), part(0)?);
        let texts = |pieces: &mut dyn Iterator<Item = &str>| Sample::Texts(pieces.map(str::to_owned).collect());
        match name {
            "keys" | "values" | "items" => return Ok(Sample::Sized(receiver.size()?)),
            "slice" => return self.sliced(&receiver, self.node(id).parts[1], given),
            _ => {}
        }
        let (text, argument) = (receiver.text()?, if count > 1 { part(1)? } else { Sample::None });
        let is_all = |test: fn(char) -> bool| Sample::of(!text.is_empty() && text.chars().all(test));
        Ok(match (name, count) {
            _ if !text.is_ascii() => return Err(Miss::Opaque),
            ("strip", 1) => Sample::Text(text.trim().to_owned()),
            ("rstrip", 1) => Sample::Text(text.trim_end().to_owned()),
            ("lstrip", 1) => Sample::Text(text.trim_start().to_owned()),
            ("lower" | "casefold", 1) => Sample::Text(text.to_ascii_lowercase()),
            ("upper", 1) => Sample::Text(text.to_ascii_uppercase()),
            ("split", 1) => texts(&mut text.split_whitespace()),
            ("splitlines", 1) => texts(&mut text.lines()),
            ("split" | "rsplit", 2) => texts(&mut text.split(argument.text()?)),
            ("split", 3) if part(2)?.number()? >= 0.0 => {
                texts(&mut text.splitn((part(2)?.number()? as usize).saturating_add(1), argument.text()?))
            }
            ("rsplit", 3) if !text.contains(argument.text()?) => Sample::Texts(vec![text.to_owned()]),
            ("startswith", 2) => Sample::of(text.starts_with(argument.text()?)),
            ("endswith", 2) => Sample::of(text.ends_with(argument.text()?)),
            ("count", 2) => Sample::Number(text.matches(argument.text()?).count() as f64),
            ("isdigit" | "isdecimal", 1) => is_all(|letter| letter.is_ascii_digit()),
            ("isalpha", 1) => is_all(|letter| letter.is_ascii_alphabetic()),
            ("isalnum", 1) => is_all(|letter| letter.is_ascii_alphanumeric()),
            _ => return Err(Miss::Opaque),
        })
    }

    fn sliced(&self, whole: &Sample, slice: Id, given: Given) -> Worked {
        let size = whole.size()? as f64;
        let bound = |index: usize, default: f64| match self.work_out(self.node(slice).parts[index], given)? {
            Sample::None => Ok(default as usize),
            _ if index == 2 => Err(Miss::Opaque),
            bound => bound.number().map(|at| (if at < 0.0 { at + size } else { at }).clamp(0.0, size) as usize),
        };
        let (start, end, _) = (bound(0, 0.0)?, bound(1, size)?, bound(2, 1.0)?);
        Ok(match whole {
            Sample::Text(text) => Sample::Text(text.chars().take(end).skip(start).collect()),
            _ => Sample::Sized(end.saturating_sub(start)),
        })
    }
}
