//! Files of records and of batch rows.

use std::fmt;

use serde::de::{DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::{BatchRow, Record};
use crate::files::decode_text;
use crate::{Error, Result};

/// Far above any prompt's worth of records, and small enough to parse in a 32-bit address space.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// Reads a JSON array of records, JSON Lines, `{"records": [...]}` or an object of id to text.
pub fn read_records(name: &str, bytes: &[u8]) -> Result<Vec<Record>> {
    let text = decode(name, bytes)?;
    let mut values = parse(name, &text)?;
    if values.is_empty() {
        return Err(Error::input(format!("{name} is empty; if there really are no records, write []")));
    }
    if let [Value::Object(object)] = values.as_mut_slice() {
        if let Some(list @ Value::Array(_)) = object.remove("records") {
            values = vec![list];
        } else if !object.contains_key("id") && !object.contains_key("text") {
            let entries = serde_json::Deserializer::from_str(&text).deserialize_map(Entries);
            values = entries.map_err(|error| malformed(name, &error))?;
        }
    }
    convert(name, values, "record", r#"{"id": "1", "text": "..."}"#)
}

/// Reads JSON Lines, or a JSON array, of `{id, claim, records}`.
pub fn read_batch(name: &str, bytes: &[u8]) -> Result<Vec<BatchRow>> {
    let values = parse(name, &decode(name, bytes)?)?;
    convert(name, values, "row", r#"{"id": "a", "claim": "...", "records": [{"id": "1", "text": "..."}]}"#)
}

fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::limit(format!("{name} is larger than {} MiB; split it", MAX_FILE_BYTES >> 20)));
    }
    decode_text(name, bytes)
}

fn parse(name: &str, text: &str) -> Result<Vec<Value>> {
    let values = serde_json::Deserializer::from_str(text).into_iter();
    values.map(|value| value.map_err(|error| malformed(name, &error))).collect()
}

fn malformed(name: &str, error: &serde_json::Error) -> Error {
    Error::input(format!("{name} is not valid JSON or JSON Lines: {error}"))
}

fn convert<T: DeserializeOwned>(name: &str, mut values: Vec<Value>, noun: &str, example: &str) -> Result<Vec<T>> {
    if let [Value::Array(items)] = values.as_mut_slice() {
        values = std::mem::take(items);
    }
    let convert_one = |(index, value): (usize, Value)| {
        let item = match value {
            Value::Object(_) => serde_json::from_value(value).map_err(|error| error.to_string()),
            _ => Err("not an object".to_owned()),
        };
        item.map_err(|cause| {
            Error::input(format!("{name}, {noun} {}: {cause}; a {noun} looks like {example}", index + 1))
        })
    };
    values.into_iter().enumerate().map(convert_one).collect()
}

/// Turns an object keyed by id into records. Unlike `Value`, it keeps their order and any repeated key.
struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of id to text")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self::Value, A::Error> {
        let mut records = Vec::new();
        while let Some((id, value)) = map.next_entry::<String, Value>()? {
            let mut record = match value {
                Value::Object(fields) => fields,
                text => [("text".to_owned(), text)].into_iter().collect(),
            };
            record.insert("id".to_owned(), id.into());
            records.push(record.into());
        }
        Ok(records)
    }
}
