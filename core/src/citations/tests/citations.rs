use super::check;

const IDS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "#569",
    "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678",
    "README.rst",
    "archive:host@2019-09-15",
    "Release notes, 2nd ed.",
    "redis",
];

/// The cited ids, and the dropped ones after a `-`.
fn read(sentence: &str) -> String {
    let records: Vec<_> = IDS.iter().map(|&id| (id, "text")).collect();
    let verdict = check(sentence, &records).detail.verdicts.remove(0);
    let dropped = verdict.dropped.iter().map(|id| format!("-{id}"));
    verdict.citations.iter().cloned().chain(dropped).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_id_can_be_cited() {
    for id in IDS {
        assert_eq!(read(&format!("It works [{id}].")), *id);
    }
}

#[test]
fn forms() {
    for (citation, expected) in [
        ("[1, 2]", "1 2"),
        ("[1;2]", "1 2"),
        ("[1][2]", "1 2"),
        ("[1 and 2]", "1 2"),
        ("[1-3]", "1 2 3"),
        ("[^1]", "1"),
        ("[[1]]", "1"),
        ("\\[1\\]", "1"),
        ("<sup>[1]</sup>", "1"),
        ("【1†source】", "1"),
        ("[Source 2]", "2"),
        ("[569]", "#569"),
        ("[readme.rst]", "README.rst"),
        ("[a1b2c3d]", IDS[5]),
        ("[#56]", "-#56"),
        ("[a1b2c3e]", "-a1b2c3e"),
        ("[1, 9, NEWS.md]", "1 -9 -NEWS.md"),
    ] {
        assert_eq!(read(&format!("It works {citation}.")), expected, "{citation}");
    }
}

#[test]
fn attached_to_a_word() {
    assert_eq!(read("It works[1]."), "1");
    assert_eq!(read("It works[9]."), "-9");
    assert_eq!(read("Version 2.4.1[1] works."), "1");
    assert_eq!(read("It works[#569] well."), "#569");
}

#[test]
fn brackets_that_are_not_citations() {
    for sentence in [
        "It reads `a[0]` and `[1]`.",
        "It reads a[0].",
        "It reads sys.argv[1].",
        "It reads grid[1][2] first.",
        "It reads items[1] first.",
        "Install queue[redis] with pip.",
        "See [1](https://example.org) and ![2](x.png).",
        "See [README.rst](README.rst).",
        "It work [sic] well [1, but slowly].",
        "- [x] It works.",
        "```\nx = [1]\n```",
    ] {
        assert_eq!(read(sentence), "", "{sentence}");
    }
}

#[test]
fn a_link_definition_does_not_hide_a_citation() {
    assert_eq!(read("It works [1][2].\n\n[1]: https://example.org\n[2]: https://example.com"), "1 2");
}

#[test]
fn an_ambiguous_sha_names_no_record() {
    let report = check("It works [abc1234].", &[("abc1234d", "It works."), ("abc1234e", "It works.")]);
    assert_eq!(report.detail.verdicts[0].dropped, ["abc1234"]);
}
