//! The supplied records, by id. A record is read only when something cites it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;

use rustc_hash::FxHashMap;

use super::Record;
use super::code::Code;
use super::source::Source;
use super::terms::{SHORT_SHA, Stems, normalize};
use crate::{Error, Result};

/// A record's index takes several times its size, and has to fit in a 32-bit address space.
pub const MAX_RECORD_BYTES: usize = 16 << 20;

pub type SourceId = usize;

pub struct Library<'a> {
    /// Records that share an id are chunks of one source.
    sources: Vec<(Vec<&'a Record>, OnceCell<Source<'a>>)>,
    /// The last sources are these.
    code: &'a [Code],
    bytes: usize,
    exact: FxHashMap<&'a str, SourceId>,
    /// None where several ids have the same loose spelling.
    loose: BTreeMap<String, Option<SourceId>>,
}

impl<'a> Library<'a> {
    pub fn new(records: &'a [Record], code: &'a [Code]) -> Result<Self> {
        let mut library =
            Self { sources: Vec::new(), code, bytes: 0, exact: FxHashMap::default(), loose: BTreeMap::new() };
        for (index, record) in records.iter().chain(code.iter().map(|code| &code.record)).enumerate() {
            let id = record.id.trim();
            if id.is_empty() {
                return Err(Error::input(format!("record {} has an empty id; give it one to cite it by", index + 1)));
            }
            if record.text.len() > MAX_RECORD_BYTES {
                let limit = MAX_RECORD_BYTES >> 20;
                return Err(Error::limit(format!("record {id} is larger than {limit} MiB; split it")));
            }
            let source = *library.exact.entry(id).or_insert(library.sources.len());
            if source == library.sources.len() {
                library.sources.push(Default::default());
                library.loose.entry(loosely(id)).and_modify(|other| *other = None).or_insert(Some(source));
            }
            library.sources[source].0.push(record);
            library.bytes += record.text.len();
        }
        Ok(library)
    }

    pub fn len(&self) -> usize {
        self.sources.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn all(&self) -> Vec<SourceId> {
        (0..self.sources.len()).collect()
    }

    pub fn id(&self, source: SourceId) -> &'a str {
        &self.sources[source].0[0].id
    }

    pub fn source(&self, source: SourceId, stems: &mut Stems) -> &Source<'a> {
        let (records, read) = &self.sources[source];
        let code = (source + self.code.len()).checked_sub(self.sources.len()).map(|at| &self.code[at]);
        read.get_or_init(|| Source::new(records, code, stems))
    }

    /// The one record that a citation names: exactly, but for case or `#`, or by a longer or shorter SHA.
    pub fn resolve(&self, citation: &str) -> Option<SourceId> {
        if let Some(&source) = self.exact.get(citation) {
            return Some(source);
        }
        let key = loosely(citation);
        if let Some(&source) = self.loose.get(&key) {
            return source;
        }
        // All digits is more likely another number than a shorter SHA.
        let is_hex = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_sha = |text: &str| is_hex(text) && !text.bytes().all(|byte| byte.is_ascii_digit());
        if key.len() < SHORT_SHA || !is_hex(&key) {
            return None;
        }
        let later = self.loose.range::<str, _>((Bound::Excluded(key.as_str()), Bound::Unbounded));
        let longer = later.take(2).filter(|(id, _)| id.starts_with(&key) && is_sha(id)).map(|(_, source)| source);
        let shorter = (SHORT_SHA..key.len()).filter(|_| is_sha(&key)).filter_map(|end| self.loose.get(&key[..end]));
        let mut matches = longer.chain(shorter);
        *matches.next().filter(|_| matches.next().is_none())?
    }
}

fn loosely(id: &str) -> String {
    normalize(id).trim_matches(['[', ']']).trim_start_matches('#').to_lowercase()
}
