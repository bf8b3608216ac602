//! Code as a record: `[shop/tax.py:10-20]` or `[shop.tax.add_tax]`.

mod facts;
mod passages;
mod resolve;

pub use resolve::resolve;

use super::Record;
use crate::api::Entry;

pub struct Code {
    /// The citation as written, and the cited lines. A dotted name has no lines.
    pub record: Record,
    pub first_line: u32,
    /// The lines start inside a docstring.
    pub in_docstring: bool,
    /// The public objects that it defines, in order.
    pub entries: Vec<Entry>,
    /// For each entry, what the API says of it, as sentences. The first introduces it.
    pub facts: Vec<Vec<String>>,
}
