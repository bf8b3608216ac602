//! Typed values, and when a record's value backs a claim's.

use smol_str::SmolStr;

/// The fewest digits that git prints of a commit's name.
pub const SHORT_SHA: usize = 7;
/// Only in an index: a date that was written without its year.
const YEAR_UNSTATED: Option<u16> = Some(0);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    /// A stem.
    Word(SmolStr),
    /// In plain decimal digits.
    Number(SmolStr, Unit),
    /// Without a leading `v`, or zeros after the second part.
    Version(SmolStr),
    Date {
        year: Option<u16>,
        month: u8,
        day: Option<u8>,
    },
    Time {
        hour: u8,
        minute: u8,
        second: Option<u8>,
    },
    Sha(SmolStr),
    Issue(SmolStr),
    /// A name from code, a path or an address. It is looked for as written.
    Identifier,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unit {
    Unstated,
    Named(&'static str),
    /// Only in an index: the number, whatever its unit.
    Any,
}

/// Details of one kind compete for a place in a statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Version,
    Date,
    Time,
    Commit,
    Issue,
    Amount,
}

impl Value {
    /// `or` is the other reading of the same text.
    pub fn kind(&self, or: Option<&Self>) -> Option<Kind> {
        let is_year = |digits: &str| digits.len() == 4 && ("1500"..="2100").contains(&digits);
        Some(match (self, or) {
            (Self::Version(_), _) | (_, Some(Self::Version(_))) => Kind::Version,
            (Self::Issue(_), _) | (_, Some(Self::Issue(_))) => Kind::Issue,
            (Self::Number(digits, Unit::Unstated), _) if is_year(digits) => Kind::Date,
            (Self::Number(..), _) => Kind::Amount,
            (Self::Date { .. }, _) => Kind::Date,
            (Self::Time { .. }, _) => Kind::Time,
            (Self::Sha(_), _) => Kind::Commit,
            (Self::Word(_) | Self::Identifier, _) => return None,
        })
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Word(_) => "name",
            Self::Number(..) => "number",
            Self::Version(_) => "version",
            Self::Date { .. } => "date",
            Self::Time { .. } => "time",
            Self::Sha(_) => "commit",
            Self::Issue(_) => "issue",
            Self::Identifier => "identifier",
        }
    }

    /// All that a record states by holding this value. A claim may be vaguer than its record, never more precise.
    pub fn implications(self, state: &mut impl FnMut(Self)) {
        match &self {
            Self::Number(number, _) => state(Self::Number(number.clone(), Unit::Any)),
            &Self::Date { year, month, day } => {
                state(Self::Date { year, month, day: None });
                state(Self::Date { year: None, month, day });
                state(Self::Date { year: None, month, day: None });
                match year {
                    Some(year) => state(Self::Number(year.to_string().into(), Unit::Any)),
                    None => {
                        [day, None].into_iter().for_each(|day| state(Self::Date { year: YEAR_UNSTATED, month, day }))
                    }
                }
            }
            &Self::Time { hour, minute, .. } => state(Self::Time { hour, minute, second: None }),
            // 12345678 may be a SHA, but is more likely a number, and then 1234567 is another.
            Self::Sha(sha) if sha.bytes().all(|byte| byte.is_ascii_digit()) => {}
            Self::Sha(sha) => (SHORT_SHA..sha.len()).for_each(|length| state(Self::Sha(sha[..length].into()))),
            Self::Identifier => return,
            Self::Word(_) | Self::Version(_) | Self::Issue(_) => {}
        }
        state(self);
    }

    /// What a record must state, one or another, to back a claim of this value.
    pub fn backed_by(self) -> Vec<Self> {
        match &self {
            Self::Number(number, Unit::Unstated) => vec![Self::Number(number.clone(), Unit::Any)],
            // Tables and code give the unit elsewhere.
            Self::Number(number, _) => vec![Self::Number(number.clone(), Unit::Unstated), self],
            // The claim must then find its year elsewhere in the record.
            &Self::Date { year: Some(_), month, day } => vec![self, Self::Date { year: YEAR_UNSTATED, month, day }],
            _ => vec![self],
        }
    }
}
