use super::check;

/// `¦` marks each place where a sentence ends.
#[track_caller]
fn splits(marked: &str) {
    let expected: Vec<_> = marked.split('¦').map(str::trim).collect();
    assert_eq!(sentences(&marked.replace('¦', "")), expected);
}

fn sentences(answer: &str) -> Vec<String> {
    check(answer, &[("1", "x"), ("2", "y")]).detail.verdicts.into_iter().map(|verdict| verdict.sentence).collect()
}

#[test]
fn dots_inside_versions_names_and_addresses() {
    splits("It shipped in 2.4.1.¦ 3.0 followed.¦ See setup.py or https://example.org/a.b?c=1.¦ Done!");
    splits("It broke.¦ pytest found it.¦ Why?¦ Nobody knows.");
}

#[test]
fn abbreviations() {
    splits("Use a broker, e.g. Redis, i.e. a server.¦ Dr. Lee and J. R. Smith agree, cf. Fig. 2.");
    splits(
        "The U.S. Army wrote it in C.¦ The port came on Jan. 5 at 9 a.m. sharp.¦ The answer is no.¦ See issue no. 5 too.",
    );
    splits("It reads JSON, YAML, etc. from disk.¦ It writes TOML, INI, etc.¦ Nothing else took 5 ms.¦ Redis did.");
    splits("Es erschien am 3. März, z.B. für Linux.¦ Danach nicht mehr.");
    splits("It waits... and waits.¦ It is written in C [1].¦ Rust came later.");
}

#[test]
fn code_links_and_quotations_are_not_cut() {
    splits("Run `echo Done. Bye!` first.¦ Read [Part 1. Basics](http://example.org).");
    splits("He wrote \"It broke. We fixed it.\" [1]¦ She said \"Stop.\"¦ A 5\" disk failed.¦ So did a 3\" one.");
}

#[test]
fn citations_stay_with_their_sentence() {
    splits("It broke. [1]¦ It was fixed.[1][2]¦ It held. [1], [2]¦ It shipped [2].¦ It ended. [1].");
    splits("It broke [1].¦ [2] says why.");
    splits("It broke [1].¦It was fixed [2].");
    splits("It broke.\n[1]¦\nIt was fixed. Source: [2]");
}

#[test]
fn lines_lists_and_tables() {
    splits("One sentence that is\nWrapped [1].¦\nA line [1]¦\nAnother line [2]");
    assert_eq!(
        sentences("- First [1]\n  - Inner\n- Last. Really.\n\n1. One\n2) Two"),
        ["First [1]", "Inner", "Last.", "Really.", "One", "Two"]
    );
    assert_eq!(sentences("| Name | Speed |\n|--|--|\n| a. B | 1 [1] |\n"), ["| a. B | 1 [1] |"]);
}

#[test]
fn other_scripts() {
    splits("问题已修复[1]。¦版本是3.0.3。[2]¦真的吗？¦是的");
    splits("「壊れた。直した。」と書いた。¦次の版で直った。");
    splits("3.0.3에서 수정했습니다[1].¦ 다시 등록할 필요는 없습니다.");
    splits("यह ठीक है।¦ वह नहीं है।");
}
