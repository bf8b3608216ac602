//! The first line of a generated test, by which it is known whether anyone has edited the rest.

const PREFIX: &str = "# greenproof contract tests v1, checksum ";

pub fn stamped(body: &str) -> String {
    format!("{PREFIX}{:016x}. Once edited, this file is never overwritten.\n{body}", checksum(body))
}

pub fn is_stamped(text: &str) -> bool {
    text.starts_with(PREFIX)
}

pub fn is_unedited(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(_, body)| stamped(body) == text)
}

/// FNV-1a, which is the same on every platform and in every release.
fn checksum(body: &str) -> u64 {
    body.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
