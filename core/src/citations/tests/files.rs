use crate::citations::{ClaimId, Record, read_batch, read_records};

#[test]
fn every_form_gives_the_same_records() {
    for text in [
        r#"[{"id": 2, "text": "é"}, {"id": "1", "text": "b", "score": 0.3}]"#,
        "{\"id\": 2, \"text\": \"é\"}\r\n\r\n{\"id\": 1, \"text\": \"b\"}\r\n",
        r#"{"records": [{"id": 2, "text": "é"}, {"id": 1, "text": "b"}]}"#,
        r#"{"2": "é", "1": {"text": "b"}}"#,
    ] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes().to_vec(), format!("\u{feff}{text}").into_bytes(), utf16] {
            assert_eq!(read_records("r", &bytes).unwrap(), [Record::new("2", "é"), Record::new("1", "b")], "{text}");
        }
    }
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, expected) in [
        ("{\"id\": 1, \"text\": \"a\"}\n{\"id\": 2,}", "line 2"),
        (r#"[{"id": 1, "text": "a"}, {"id": 2, "body": "b"}]"#, "record 2: missing field `text`"),
        (r#"[{"id": null, "text": "a"}]"#, "an id must be"),
        ("\n", "is empty"),
        (r#"["a"]"#, "record 1: not an object"),
        (&"[".repeat(100_000), "recursion limit"),
    ] {
        let message = read_records("r.json", text.as_bytes()).unwrap_err().message;
        assert!(message.starts_with("r.json") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_row_keeps_the_type_of_its_id() {
    let rows = read_batch("b", br#"{"id": 1, "claim": "a", "records": []} {"id": "1", "claim": "a", "records": []}"#);
    let ids: Vec<_> = rows.unwrap().into_iter().map(|row| row.id).collect();
    assert_eq!(ids, [ClaimId::Number(1), ClaimId::Text("1".to_owned())]);
}
