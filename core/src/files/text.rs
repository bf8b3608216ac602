//! Bytes to text, for files that are not Python source.

use crate::{Error, Result};

/// Decodes UTF-8, or the encoding that a byte order mark names. Line endings are kept.
pub fn decode_text(name: &str, bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(Error::input(format!("{name} is not valid {}; save it as UTF-8", encoding.name()))),
    }
}
