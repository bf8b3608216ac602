//! What the grammar allows in a `case` pattern, and CPython does not.

use std::mem::take;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::problem::{Parsed, invalid};
use crate::scan::{Bracket, Tok};
use crate::{Op, unparse};

/// The whole pattern, or a pair of brackets in it.
#[derive(Default)]
struct Group<'a> {
    /// The index of the bracket, or of `case`.
    opening: usize,
    has_comma: bool,
    stars: usize,
    keys: FxHashSet<String>,
    /// Of the finished items.
    bound: Vec<&'a str>,
    item: Item<'a>,
}

#[derive(Default)]
struct Item<'a> {
    /// The index of the token before it.
    after: usize,
    /// By the alternative under way, and by the one before it.
    bound: Vec<&'a str>,
    bound_before: Option<Vec<&'a str>>,
    matches_anything: bool,
}

impl<'a> Lowering<'a> {
    /// Whether the pattern matches anything. A `case` comes before the tokens, and at least a `:` after them.
    pub(super) fn check_pattern(&self, tokens: Range<usize>) -> Parsed<bool> {
        let (mut group, mut outer) = (Group::default(), Vec::new());
        for index in tokens.clone() {
            if let Some(fault) = self.fault_of_token(index, &group) {
                return invalid(self.tokens[index].span, fault);
            }
            match self.tokens[index].kind {
                Tok::Open(_) => {
                    let item = Item { after: index, ..Item::default() };
                    outer.push(std::mem::replace(&mut group, Group { opening: index, item, ..Group::default() }));
                }
                Tok::Close(_) => {
                    let mut inner = std::mem::replace(&mut group, outer.pop().unwrap_or_default());
                    group.item.matches_anything = self.close_group(&mut inner, index)?;
                    group.item.bound.append(&mut inner.bound);
                }
                _ => self.read_token(index, &mut group)?,
            }
        }
        let matches_anything = self.close_group(&mut group, tokens.end)?;
        group.bound.sort_unstable();
        match group.bound.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => invalid(self.tokens[1].span, format!("this pattern binds `{}` twice", pair[0])),
            None => Ok(matches_anything),
        }
    }

    fn fault_of_token(&self, index: usize, group: &Group) -> Option<&'static str> {
        let [before, kind, after] = [index - 1, index, index + 1].map(|at| self.tokens[at].kind);
        let is_imaginary = |index| self.word(index).ends_with(['j', 'J']);
        let is_formatted = || self.word(index).split(['"', '\'']).next().is_some_and(|at| at.contains(['f', 'F']));
        let ends_mapping = self.token(index + 1 + usize::from(after == Tok::Comma)) == Some(Tok::Close(Bracket::Curly));
        let has_keyword = !group.keys.is_empty() && self.tokens[group.opening].kind == Tok::Open(Bracket::Round);
        Some(match (before, kind) {
            (_, Tok::Close(_)) => return None,
            (_, Tok::FormatStart | Tok::Str) if kind == Tok::FormatStart || is_formatted() => {
                "a pattern cannot be an f-string"
            }
            (Tok::Comma, _) if has_keyword && after != Tok::Equal => "a positional pattern cannot follow a keyword",
            (Tok::As | Tok::Op(Op::Pow), _) if self.word(index) == "_" => "`_` cannot be a target",
            (Tok::Op(Op::Pow), _) if !ends_mapping => "`**` must come last in its pattern",
            (Tok::Number, Tok::Op(Op::Add | Op::Sub)) if is_imaginary(index - 1) || !is_imaginary(index + 1) => {
                "the only sum in a pattern is a complex number"
            }
            (_, Tok::Op(Op::BitOr)) if group.item.matches_anything => {
                "a bare name matches anything, so the later alternatives cannot be reached"
            }
            (_, Tok::Unpack) if group.stars > 0 => "only one name in a sequence pattern can be starred",
            (Tok::Open(Bracket::Curly) | Tok::Comma, Tok::Name) if after == Tok::Colon && group.opening > 0 => {
                "a key in a pattern must be a literal or a dotted name"
            }
            _ => return None,
        })
    }

    fn read_token(&self, index: usize, group: &mut Group<'a>) -> Parsed<()> {
        let [before, kind, after] = [index - 1, index, index + 1].map(|at| self.tokens[at].kind);
        match kind {
            Tok::Unpack => group.stars += 1,
            Tok::Op(Op::BitOr) => group.item.bound_before = Some(self.close_alternative(&mut group.item, index)?),
            Tok::As => group.item.bound = self.close_alternative(&mut group.item, index)?,
            Tok::Comma => {
                group.bound.extend(self.close_alternative(&mut group.item, index)?);
                (group.has_comma, group.item) = (true, Item { after: index, ..Item::default() });
            }
            Tok::Equal | Tok::Colon => {
                let key = self.key(group.item.after + 1..index)?;
                if key.is_some_and(|key| !group.keys.insert(key)) {
                    return invalid(self.tokens[index - 1].span, "this pattern has the same key twice");
                }
            }
            Tok::Name if before != Tok::Dot && !matches!(after, Tok::Dot | Tok::Equal | Tok::Open(_)) => {
                group.item.bound.extend(Some(self.word(index)).filter(|&name| name != "_"));
                group.item.matches_anything |= !matches!(before, Tok::As | Tok::Unpack);
            }
            _ => {}
        }
        Ok(())
    }

    /// The names that it binds.
    fn close_alternative(&self, item: &mut Item<'a>, end: usize) -> Parsed<Vec<&'a str>> {
        item.bound.sort_unstable();
        if item.bound_before.take().is_some_and(|before| before != item.bound) {
            return invalid(self.tokens[end - 1].span, "the alternatives of a pattern must bind the same names");
        }
        Ok(take(&mut item.bound))
    }

    /// Whether it matches anything, as only a lone item can, bare or in parentheses.
    fn close_group(&self, group: &mut Group<'a>, end: usize) -> Parsed<bool> {
        group.bound.extend(self.close_alternative(&mut group.item, end)?);
        let is_lone = match self.tokens[group.opening].kind {
            Tok::Case => !group.has_comma,
            Tok::Open(Bracket::Round) => !group.has_comma && !self.tokens[group.opening - 1].kind.is_atom(),
            _ => false,
        };
        if is_lone && group.stars > 0 {
            return invalid(self.tokens[end - 1].span, "a starred name needs a sequence around it");
        }
        Ok(is_lone && group.item.matches_anything)
    }

    /// One spelling for keys that are equal. A dotted name's value is not known.
    fn key(&self, tokens: Range<usize>) -> Parsed<Option<String>> {
        let is_negative = self.token(tokens.start) == Some(Tok::Op(Op::Sub));
        let last = tokens.end - 1;
        if tokens.len() != 1 + usize::from(is_negative) || self.tokens[last].kind == Tok::Dotted {
            return Ok(None);
        }
        let spelled = unparse(&self.atom(last)?);
        Ok(Some(match spelled.trim_end_matches(".0") {
            "0" | "0j" | "False" => "0".to_owned(),
            "True" => "1".to_owned(),
            plain => format!("{}{plain}", if is_negative { "-" } else { "" }),
        }))
    }
}
