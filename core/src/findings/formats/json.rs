//! Finds the findings in a JSON document, and takes some out again.

use serde_json::Value;

use super::{Entry, Fate, LABEL, Parsed, Review, ReviewFormat, sarif, shapes};

/// Where the formats keep their findings. `plan` is in a report of our own.
const LISTS: [(&str, ReviewFormat); 8] = [
    ("", ReviewFormat::Native),
    ("/findings", ReviewFormat::Native),
    ("/plan", ReviewFormat::Native),
    ("/diagnostics", ReviewFormat::Rdjson),
    ("/comments", ReviewFormat::Github),
    ("/review/key_issues_to_review", ReviewFormat::PrAgent),
    ("/key_issues_to_review", ReviewFormat::PrAgent),
    ("/code_suggestions", ReviewFormat::PrAgent),
];

pub struct Document {
    root: Value,
    /// The file had one value on each line, and `root` is an array of them.
    is_lines: bool,
    slots: Vec<Slot>,
}

/// An item of one of the document's arrays.
pub struct Slot {
    /// A JSON pointer to the array.
    pub list: String,
    pub index: usize,
    /// The entry whose fate it shares: its own or, for a reply, its thread's.
    pub entry: usize,
    /// Pointers within the item to the texts that take a label.
    pub labelled: &'static [&'static str],
}

/// Where JSON starts in the text: at its top, or in a fence as a model's reply has it.
pub fn embedded(text: &str) -> Option<usize> {
    let opens = |text: &str| {
        let inner = text.trim_start().trim_start_matches(['[', ' ', '\t', '\r', '\n']);
        inner.starts_with('{')
            || (text.trim_start().starts_with('[') && (inner.is_empty() || inner.starts_with([']', '"'])))
    };
    let mut fenced = text.match_indices("```").filter_map(|(at, _)| Some(at + text[at..].find('\n')?));
    let has_findings = |&start: &usize| {
        let is_first = text[..start].trim_start().lines().count() == 1;
        opens(&text[start..]) && (is_first || read(text, start).is_ok_and(|review| !review.entries.is_empty()))
    };
    // A comment makes it JSON with a fault, and not prose.
    let is_comment = |line: &&str| {
        line.trim().is_empty() || line.starts_with("//") || line.starts_with("/*") || line.starts_with("# ")
    };
    let comments: usize = text.split_inclusive('\n').take_while(is_comment).map(str::len).sum();
    if opens(&text[comments..]) { Some(0) } else { fenced.by_ref().take(200).find(has_findings) }
}

pub fn read(text: &str, start: usize) -> Parsed<Review> {
    let (root, is_lines) = parse(text, start)?;
    let mut document = Document { root, is_lines, slots: Vec::new() };
    let mut entries = Vec::new();
    let format = if document.root.get("runs").is_some() {
        sarif::read(&document.root, &mut entries, &mut document.slots)?;
        ReviewFormat::Sarif
    } else {
        read_lists(&document.root, &mut entries, &mut document.slots)?
    };
    Ok(Review { format, entries, document: super::Document::Json(document) })
}

/// Prose may follow. Several values are JSON Lines, or the pages that `gh api --paginate` prints.
fn parse(text: &str, start: usize) -> Parsed<(Value, bool)> {
    let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
    let mut values = Vec::new();
    while values.is_empty() || text[start + stream.byte_offset()..].trim_start().starts_with(['{', '[', ',', ']', '}'])
    {
        match stream.next() {
            Some(Ok(value)) => values.push(value),
            Some(Err(error)) => {
                let cause = error.to_string();
                let line = error.line() + text[..start].matches('\n').count();
                return Err(format!("not valid JSON at line {line}: {}", cause.split(" at line").next().unwrap_or("")));
            }
            None => break,
        }
    }
    match &mut values[..] {
        [only] if list_of(only).is_some() || shapes::of(only).is_none_or(|shape| !shape.has_path(only)) => {
            match only.take() {
                Value::Array(pages) if pages.iter().all(Value::is_array) => Ok((joined(pages), false)),
                root => Ok((root, false)),
            }
        }
        pages if pages.iter().all(Value::is_array) => Ok((joined(values), false)),
        _ => Ok((Value::Array(values), true)),
    }
}

fn joined(mut pages: Vec<Value>) -> Value {
    pages.iter_mut().filter_map(Value::as_array_mut).flat_map(std::mem::take).collect()
}

fn list_of(root: &Value) -> Option<(&'static str, ReviewFormat)> {
    LISTS.into_iter().find(|(list, _)| root.pointer(list).is_some_and(Value::is_array))
}

fn read_lists(root: &Value, entries: &mut Vec<Entry>, slots: &mut Vec<Slot>) -> Parsed<ReviewFormat> {
    // Protocol Buffers leave out an empty list.
    if root.pointer("/source/name").is_some() && root["diagnostics"].is_null() {
        return Ok(ReviewFormat::Rdjson);
    }
    let Some((first, mut format)) = list_of(root) else {
        return Err("no list of findings is in this JSON; expected an array of {id, path, line, message}, or SARIF, \
            rdjson, GitHub review comments, or the findings of Codex, Claude, CCA-Audit or PR-Agent"
            .to_owned());
    };
    // PR-Agent's review and its suggestions may be in one file.
    let lists =
        LISTS.iter().filter(|(list, kind)| *list == first || (*kind == format && format == ReviewFormat::PrAgent));
    for list in lists.map(|(list, _)| *list).collect::<Vec<_>>() {
        let mut replies = Vec::new();
        for (index, item) in root.pointer(list).and_then(Value::as_array).into_iter().flatten().enumerate() {
            let unknown = || "it has no message; expected {id, path, line, message}".to_owned();
            let in_item = |cause| format!("finding {}: {cause}", index + 1);
            let shape = shapes::of(item).ok_or_else(unknown).map_err(in_item)?;
            format = shape.format;
            let slot = |entry| Slot { list: list.to_owned(), index, entry, labelled: &shape.message[..1] };
            match item["in_reply_to_id"].as_u64() {
                Some(thread) => replies.push((thread.to_string(), Slot { labelled: &[], ..slot(0) })),
                None => {
                    slots.push(slot(entries.len()));
                    entries.push(shape.read(item).map_err(in_item)?);
                }
            }
        }
        for (thread, slot) in replies {
            let entry = entries.iter().position(|entry| entry.finding.id == thread);
            slots.extend(entry.map(|entry| Slot { entry, ..slot }));
        }
    }
    entries.extend(shapes::security_concerns(root));
    Ok(format)
}

impl Document {
    pub fn filtered(&self, fates: &[Fate]) -> String {
        let mut root = self.root.clone();
        let mut slots: Vec<&Slot> = self.slots.iter().collect();
        slots.sort_unstable_by_key(|slot| std::cmp::Reverse(slot.index));
        for slot in slots {
            let Some(items) = root.pointer_mut(&slot.list).and_then(Value::as_array_mut) else { continue };
            match fates[slot.entry] {
                Fate::Kept => {}
                Fate::Removed => drop(items.remove(slot.index)),
                Fate::Labelled => slot.labelled.iter().for_each(|text| label(&mut items[slot.index], text)),
            }
        }
        match root.as_array().filter(|_| self.is_lines) {
            Some(items) => items.iter().map(|item| format!("{item}\n")).collect(),
            None => format!("{root:#}\n"),
        }
    }
}

fn label(item: &mut Value, pointer: &str) {
    if let Some(Value::String(text)) = item.pointer_mut(pointer)
        && !text.starts_with(LABEL)
    {
        *text = format!("{LABEL} {text}");
    }
}
