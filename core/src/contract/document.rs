//! One contract file, generated or not.

use std::cell::OnceCell;

use super::markdown::{self, Block, Kind};
use crate::files::{decode_text, path};
use crate::report::Location;
use crate::{Error, Result};

pub const FILE_NAME: &str = "INTERFACE.md";
pub const MARKER: &str = "<!-- greenproof contract v";
/// Goes up when an earlier reader would misread the format.
pub const VERSION: u32 = 1;

const MAX_BYTES: usize = 64 << 20;
const MAX_QUOTED_BYTES: usize = 400;

pub struct Contract {
    pub path: String,
    /// With `\n` line endings.
    pub text: String,
    pub blocks: Vec<Block>,
    /// None if it was not generated.
    pub marker: Option<Marker>,
    pub saved_as: SavedAs,
    line_starts: OnceCell<Vec<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Package,
    Module,
}

/// The comment by which a generated file says what it is.
#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    pub form: Form,
    /// Empty for a folder that is not a package.
    pub name: String,
    pub has_details: bool,
}

/// How a file was saved, so that it can be saved the same way.
#[derive(Debug, Clone, Copy, Default)]
pub struct SavedAs {
    has_bom: bool,
    has_crlf: bool,
}

impl SavedAs {
    /// The text, with `\n` line endings.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<(String, Self)> {
        let text = decode_text(path, bytes)?;
        let has_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        Ok((text, Self { has_bom: encoding_rs::Encoding::for_bom(bytes).is_some(), has_crlf }))
    }

    pub fn restore(self, text: String) -> String {
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        if self.has_bom { format!("\u{feff}{text}") } else { text }
    }
}

impl Contract {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::limit(format!("{path} is larger than {} MiB", MAX_BYTES >> 20)));
        }
        let (text, saved_as) = SavedAs::decode(path, bytes)?;
        Ok(Self { saved_as, ..Self::from_text(path, text)? })
    }

    pub fn from_text(path: &str, text: String) -> Result<Self> {
        let blocks = markdown::outline(&text);
        let marker = marker_block(&text, &blocks).map(|block| Marker::parse(path, &text[block.range.clone()]));
        let (marker, saved_as) = (marker.transpose()?, SavedAs::default());
        Ok(Self { path: path.to_owned(), text, blocks, marker, saved_as, line_starts: OnceCell::new() })
    }

    pub fn folder(&self) -> &str {
        path::parent(&self.path)
    }

    pub fn marker_block(&self) -> Option<&Block> {
        marker_block(&self.text, &self.blocks)
    }

    /// Where a merge left its first conflict.
    pub fn conflict(&self) -> Option<usize> {
        let mut marks = memchr::memmem::find_iter(self.text.as_bytes(), "<<<<<<< ");
        marks.find(|&at| self.line_start(at) == at).filter(|&at| self.text[at..].contains("\n>>>>>>> "))
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Just past the line on which the last visible character before `offset` stands.
    pub fn line_end(&self, offset: usize) -> usize {
        let last = self.text[..offset].trim_end().len();
        self.text[last..].find('\n').map_or(self.text.len(), |at| last + at + 1)
    }

    /// The line of a block, or else the first.
    pub fn locate_block(&self, block: Option<usize>) -> Location {
        let start = |block: &Block| block.code.as_ref().map_or(block.range.start, |code| code.in_file.start);
        self.locate(block.map_or(0, |block| start(&self.blocks[block])))
    }

    pub fn locate(&self, offset: usize) -> Location {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let code = self.text[starts[line - 1]..].lines().next().unwrap_or_default();
        Location::line(&self.path, line as u32, &code[..code.floor_char_boundary(MAX_QUOTED_BYTES)])
    }
}

fn marker_block<'b>(text: &str, blocks: &'b [Block]) -> Option<&'b Block> {
    blocks.iter().find(|block| block.kind == Kind::Html && text[block.range.clone()].trim_start().starts_with(MARKER))
}

impl Marker {
    /// `<!-- greenproof contract v1: package shop, details -->`
    fn parse(path: &str, comment: &str) -> Result<Self> {
        // One that is not closed runs on over whatever follows it.
        let fields = comment.trim_start().trim_start_matches(MARKER).split_once("-->").map(|(fields, _)| fields);
        let fields = fields.filter(|fields| !fields.contains("\n\n")).unwrap_or_default();
        let mut words: Vec<_> = fields.split([':', ',', ' ', '\t', '\n']).filter(|word| !word.is_empty()).collect();
        let has_details = fields.contains(',') && words.pop_if(|word| *word == "details").is_some();
        let version = words.first().and_then(|version| version.parse::<u32>().ok());
        let name = words.get(2).copied().unwrap_or_default().to_owned();
        match (version, words.get(1).copied()) {
            (Some(VERSION), Some("package")) => Ok(Self { form: Form::Package, name, has_details }),
            (Some(VERSION), Some("module")) => Ok(Self { form: Form::Module, name, has_details }),
            (Some(version), _) if version > VERSION => Err(Error::input(format!(
                "{path} is in contract format {version}, and this Greenproof reads format {VERSION}; upgrade it"
            ))),
            _ => Err(Error::input(format!(
                "{path} has a damaged `greenproof contract` comment; restore it, or delete it and write with `--adopt`"
            ))),
        }
    }
}

/// The file of the module that `shop/tax.INTERFACE.md` is for.
pub fn module_file(contract: &str) -> Option<String> {
    let stem = contract.strip_suffix(FILE_NAME)?.strip_suffix('.')?;
    (!path::file_name(stem).is_empty()).then(|| format!("{stem}.py"))
}

pub fn is_contract_path(file: &str) -> bool {
    file.ends_with(FILE_NAME) && (path::file_name(file) == FILE_NAME || module_file(file).is_some())
}
