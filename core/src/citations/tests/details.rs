use super::{stands, withheld};

/// A claim, the record's spellings that back it, and its lookalikes that do not.
#[track_caller]
fn compare(claim: &str, same: &[&str], different: &[&str]) {
    let sentence = |detail: &str| format!("The log shows {detail} here.");
    same.iter().for_each(|detail| stands(&sentence(claim), &sentence(detail)));
    different.iter().for_each(|detail| withheld(&sentence(claim), &sentence(detail), "not in [1]"));
}

#[test]
fn versions() {
    compare("1.2", &["v1.2", "1.2.0", "`1.2`", "pkg-1.2"], &["1.2.1", "11.2", "1.20", "1.2rc1", "0.1.2"]);
    compare("`v2.4.1`", &["2.4.1", "V2.4.1"], &["2.4.10", "2.4", "2.1.4"]);
    compare("3.10", &["python3.10"], &["3.1"]);
    compare("1.0.0-beta.2", &["1.0b2"], &["1.0.0", "1.0b3"]);
    compare("version 3", &["v3", "3.0.0"], &["3.1"]);
}

#[test]
fn dates_and_times() {
    let same = ["2021-03-09", "9 March 2021", "9th of March, 2021", "Mar. 9, 2021", "Tue Mar 9 10:12:44 2021"];
    compare("March 9, 2021", &same, &["2021-09-03", "2022-03-09", "March 2021", "03/09/2021"]);
    let same =
        ["2021-03-09T10:00:00Z", "2021년 3월 9일", "2021年3月9日", "9. März 2021", "09.03.2021", "9 de marzo de 2021"];
    compare("2021-03-09", &same, &["2021-03-19"]);
    compare("March 2021", &["2021-03-09"], &["2021-04-09"]);
    compare("2021", &["2021-03-09"], &["2020-03-09", "#2021"]);
    compare("03/09/2021", &["03/09/2021"], &["09/03/2021"]);
    compare("3:15 pm", &["15:15", "2021-03-09T15:15:02Z"], &["03:15"]);
    stands("Python 3 may break it.", "It may break on Python 3.");
}

#[test]
fn commits_and_issues() {
    let full = "7c1e9ab44d02f6b8a3e5c7d19f0b2a6e8d4c3f51";
    compare("7c1e9ab", &[full, "7C1E9AB", "https://example.org/commit/7c1e9ab44d"], &["7c1e9ac", "07c1e9ab"]);
    compare("7c1e9ab55e13", &[], &[full, "7c1e9ab"]);
    compare("1234567", &["1234567abcdef"], &["12345678"]);
    compare("#41", &["(#41)", "issue 41", "GH-41", "https://example.org/a/issues/41"], &["#412", "41 jobs"]);
}

#[test]
fn numbers() {
    compare("1240", &["1,240", "1240.0", "1.24k", "１２４０"], &["12400", "240", "1,240,000", "-1240"]);
    compare("five", &["5", "5 ms", "5th"], &["fifty", "twenty-five", "2.5", "0.5"]);
    compare("48 ms", &["48ms", "48 milliseconds", "48", "48 to 50 ms"], &["48 seconds", "48 to 50 s", "480 ms"]);
    compare("35%", &["35 percent"], &["35 MB", "3.5%"]);
    compare("1.5 million", &["1,500,000", "150만"], &["1.5 billion", "1.5"]);
    compare("0.5 s", &[".5 s", "0,5 s", "0.50 seconds"], &["5 s"]);
    stands("The old one was removed.", "Removed the old backend.");
}

#[test]
fn identifiers_and_code() {
    compare(
        "`max_retries`",
        &["max_retries=3", "`job.max_retries`"],
        &["max_retries_total", "MAX_RETRIES", "max retries"],
    );
    compare("Queue.push()", &["`Queue.push(job)`"], &["Queue.pushd", "Stack.push"]);
    compare("--burst", &["`--burst`"], &["--burst-size", "burst"]);
    compare("docker-compose.yml", &["`docker-compose.yml`"], &["podman-compose.yml"]);
    stands("It is _really quite_ fast.", "It is really quite fast.");
    compare("`-v`", &["-v"], &["-V"]);
    compare("`delay = 1`", &["delay=1"], &["delay=1.5", "delay=10", "delay>1"]);
    compare("UTF-8", &["utf-8"], &["UTF-16 with 8 workers"]);
    compare("https://example.org/a", &["<https://example.org/a>"], &["https://example.org/b"]);
}

#[test]
fn quotations() {
    let same = ["no plans for a port", "**No** plans,\nfor a port"];
    compare("\"no plans for a port\"", &same, &["plans for a port, no", "no real plans for a port"]);
    compare("“no plans … a port”", &["no plans at all for a port"], &["no plans at all"]);
    compare("'no plans'", &["no plans"], &["no plan"]);
    stands("The users' jobs don't share the workers' state.", "Jobs of users do not share state with workers.");
}

#[test]
fn names() {
    withheld(
        "Results are stored in Memcached by default.",
        "Results are stored in Redis by default.",
        "name Memcached",
    );
    stands("It runs on GitHub with Postgresql.", "It runs on GitHub-hosted PostgreSQL.");
    stands("Results are stored in Redis.", "redis stores the results");
}

#[test]
fn other_words() {
    stands("The helpers were rewritten and renamed.", "We rewrote the helper, renaming it.");
    withheld("Version 2.4.1 added encrypted payloads.", "2.4.1 fixed a crash.", "lack: added, encrypted, payloads");
    withheld("It is so.", "It is so.", "no detail or content word");
}

#[test]
fn words_scattered_over_a_long_record_are_not_enough() {
    let record = "Intro.\n\nJobs wait. Payloads vary. We encrypt nothing. Keys sort. Logs rotate. Tests run nightly.";
    withheld("Job payloads are encrypted with keys rotated nightly.", record, "3 of its 6 words");
}

#[test]
fn other_languages() {
    for (record, same, unrelated) in [
        (
            "3.0.3에서 인코딩을 변경하여 문제를 수정했습니다.",
            "인코딩 변경으로 3.0.3에서 문제가 수정되었습니다.",
            "3.0.3에서 결제 기능을 삭제했습니다.",
        ),
        ("我们在2.1版本中修复了内存泄漏。", "内存泄漏在2.1版本中被修复。", "2.1版本增加了加密支付功能。"),
        (
            "バージョン2.1でメモリリークを修正しました。",
            "メモリリークは2.1で修正された。",
            "2.1で暗号化機能を追加しました。",
        ),
        (
            "В версии 2.1 исправили утечку памяти.",
            "Утечка памяти исправлена в 2.1.",
            "В версии 2.1 добавили шифрование.",
        ),
        (
            "Der Fehler im Planer wurde in 2.1 behoben.",
            "In 2.1 ist der Fehler behoben.",
            "Der Export wurde in 2.1 entfernt.",
        ),
        ("แก้ไขหน่วยความจำรั่วในรุ่น 2.1", "รุ่น 2.1 แก้ไขหน่วยความจำรั่ว", "รุ่น 2.1 เพิ่มการเข้ารหัสข้อมูล"),
    ] {
        stands(same, record);
        withheld(unrelated, record, "lack");
        withheld(&same.replace(['1', '3'], "7"), record, "not in [1]");
    }
    stands("Le cafe\u{301} ferme.", "Le café ferme.");
}
