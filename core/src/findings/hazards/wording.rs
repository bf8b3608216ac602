//! What a reviewer's words claim, and which code they name.

use super::{Claim, Hazard};
use crate::project::mentions::occurrences;
use crate::python::in_word;

/// For each hazard, the ways to say it. `|` parts them, `&` joins phrases that must share a sentence, and `/` parts the
/// spellings of one phrase. A phrase matches whole words, and `*` at its end lets the last one go on.
const PHRASES: [(Hazard, &str); 10] = [
    (
        Hazard::SqlInjection,
        "sqli/cwe 89/b608/s608|sql/query/queries/statement/where clause/order by & inject*/or 1 1/drop table\
        |sql/query & unsanit*/unescaped/not parameteri*/without parameteri*/not escaped/without escaping/attacker*/untrusted\
        |sql & interpolat*/concatenat*/f string/string formatting/spliced/pasted",
    ),
    (
        Hazard::ShellInjection,
        "cwe 78/cwe 77/b602/b605/s602/s605/shell metachar*/command injection/shell injection/cmdi\
        |shell/subprocess/os system/popen/command/commands & inject*/arbitrary/rm rf/attacker*/untrusted/unsanit*/unquoted/unescaped/rce/remote code",
    ),
    (
        Hazard::MissingAwait,
        "unawaited/un awaited/never awaited/not awaited/not being awaited/isn t awaited/aren t awaited/without await*/no await/missing await/missing an await/lacks await/lacks an await/await is missing/needs await/needs an await/be awaited/forgot to await/forgotten await/nothing awaits/never awaits/not await/doesn t await\
        |forgot/forgets/missing/omitted/dropped & await|coroutine* & never run*/never execut*/discarded/always truthy/never scheduled",
    ),
    (
        Hazard::UnclosedResource,
        "resourcewarning/cwe 404/cwe 772/cwe 775/unclosed/never closed/not closed/isn t closed/aren t closed/t be closed/not be closed/not get closed/never gets closed/never closes/not close/t close/not being closed/not always closed/not properly closed/not explicitly closed/without closing/without being closed/left open/stays open/remains open/stay open/remain open/never released/not released\
        |leak* & resource*/handle*/descriptor*/fd/fds/file/socket*/connection*/cursor*|skip*/miss*/bypass*/never & close",
    ),
    (
        Hazard::UnitMismatch,
        "unit mismatch/unit error/unit bug/unit confusion/unit conversion/wrong unit*/mixed units/mixes units/units mismatch/units don t/units do not/different units/mismatched units\
        |basis point*/bps/percent*/pct & 100x/100 times/factor of/too large/too small/too big/as if/treated as/10 000/10000/instead of/not converted\
        |millisecond*/ms/microsecond*/nanosecond*/minutes/hours & seconds/1000x/1000 times/factor of/not converted/without convert*\
        |cents & dollars/euros/100x/100 times|kilobytes/megabytes/kb/mb & bytes",
    ),
    (
        Hazard::DivisionByZero,
        "zerodivision*/zero division/cwe 369/div by zero/div 0/by zero/by 0/divisionbyzero\
        |divid*/divis*/denominator/modulo/modulus & zero/0/empty|divid*/divisor/denominator & unchecked/unguarded/without check*/no check/no guard",
    ),
    (
        Hazard::MissingKey,
        "keyerror*/key error/missing key*\
        |key/keys & missing/absent/not exist/t exist/not present/t present/not defined/t defined/never defined/undefined/not in/t in/not set/t set/being defined/no such/unknown/exists/not contain/t contain/lacks",
    ),
    (
        Hazard::IndexOutOfRange,
        "indexerror*/index error/cwe 129/out of bounds/bounds check*/past the end\
        |index*/indices/subscript* & out of range/empty/too short/fewer than/beyond/length check/overrun*",
    ),
    (
        Hazard::NoneDereference,
        "nonetype/cwe 476/npe/null deref*/none deref*/null pointer/null reference/nullable/null check/none check/null safety/none guard/null guard/possibly none/potentially none/potential none/possible none/on none/for none/against none/defaults to none/be none/be null/deref*\
        |none/null/optional & attributeerror/typeerror/crash*/raise*/throw*/blow*/fail*/unchecked/without check*/not checked/never checked/no check/no guard/unguarded/explode*",
    ),
    (
        Hazard::UnhandledException,
        "unhandled/uncaught/not caught/t caught/never caught/not handled/t handled/never handled/cwe 248/no error handling/no exception handling/missing error handling/missing exception handling/without error handling/without exception handling/no try/without a try/without try/not wrapped/t wrapped/nothing catches/nothing handles/not catch/t catch/only catches/not covered by\
        |error/errors/exception*/raise*/throw* & propagat*/escape*/bubble*/crash*/not handle/t handle/take down/takes down/kill*/abort*",
    ),
];

/// A comment with one of these is about something else, whatever failure it mentions.
const OTHER_CONCERNS: &str = "race/races/racy/toctou/concurren*/another thread/other thread*/thread safe*/another task/another process/between the check\
    /redundant/unnecessary/unneeded/not needed/no longer needed/dead code/unreachable/docstring*/documentation/documented/typo/rename*/readab*/misleading/nit/nitpick/style\
    /add a test/add tests/no test/no tests/test coverage/untested/not tested/missing test*/test for/tests for/performance/n 1 quer*/log message/error message\
    /looks good/lgtm/good catch/nice/correctly/no risk/is safe/are safe/is fine/not vulnerable/cannot happen/can t happen/false positive/too broad/overly broad/duplicat*";
/// The same for claims of a crash: these complain of what the code does instead of crashing.
const NOT_A_CRASH: &str = "swallow*/silent*/mask*/hide*/hiding/wrong result*/wrong value/wrong answer/incorrect*/inaccurate/skew*/indistinguishable/ambiguous/should return/truncat*/precision/rounds/rounding/stale/nan/inf/infinity/overflow*/underflow*";
const NOT_A_SHELL: &str =
    "argument injection/option injection/flag injection/as an option/as a flag/leading dash/path traversal";
const FURTHER_POINTS: &str =
    "also/additionally/moreover/furthermore/separately/in addition/secondly/besides/on top of that";
const ADVICE: &str =
    "use/consider/prefer/add/wrap/switch/replace/please/suggest*/recommend*/fix/try using/either/instead";

pub struct Wording {
    /// As written, without fenced blocks, and with one kind of quotation mark.
    prose: String,
    /// In lower case, with a space around every word. The category comes first.
    sentences: Vec<String>,
}

/// How the message mentions a piece of code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    Absent,
    /// As the start of something longer, as `user` in `user.name`.
    Prefix,
    Whole,
}

impl Wording {
    pub fn of(claim: &Claim) -> Self {
        let prose = claim.message.split("```").step_by(2).collect::<Vec<_>>().join("\n").replace(['"', '’'], "'");
        let parted = prose.replace(". ", "\n").replace("; ", "\n").replace("? ", "\n").replace("! ", "\n");
        let sentences = claim.category.into_iter().chain(parted.lines()).map(spaced).collect();
        Self { prose, sentences }
    }

    /// All that it claims, the most specific first.
    pub fn hazards(&self) -> Vec<Hazard> {
        let among = |sentences: &[&String]| {
            let is_said = |ways: &str| {
                ways.split('|')
                    .any(|way| sentences.iter().any(|sentence| way.split(" & ").all(|phrase| has(sentence, phrase))))
            };
            PHRASES.iter().filter(|(_, ways)| is_said(ways)).map(|&(hazard, _)| hazard).collect::<Vec<_>>()
        };
        let mut hazards = among(&self.statements().collect::<Vec<_>>());
        if hazards.iter().all(|&hazard| hazard == Hazard::UnhandledException) {
            hazards = among(&[&self.statements().map(String::as_str).collect()]);
        }
        if hazards.is_empty() {
            hazards = among(&self.sentences.iter().collect::<Vec<_>>());
        }
        if hazards.is_empty() && self.says("raise*/throw*/propagat*/escape*/bubble*/crash*/cause*/fail*/blow*") && !self.exceptions().is_empty() && !self.says("should/instead/nameerror/importerror/typeerror/attributeerror/syntaxerror/unboundlocalerror/modulenotfounderror") {
            hazards.push(Hazard::UnhandledException);
        }
        hazards.retain(|hazard| match hazard {
            _ if self.says(OTHER_CONCERNS) => false,
            Hazard::SqlInjection | Hazard::MissingAwait | Hazard::UnitMismatch => true,
            Hazard::UnclosedResource => !self.says("secret*/password*/credential*/sensitive/information/memory leak"),
            Hazard::ShellInjection => !self.says(NOT_A_SHELL),
            _ => !self.says(NOT_A_CRASH),
        });
        hazards
    }

    /// The sentences that are not advice.
    fn statements(&self) -> impl Iterator<Item = &String> {
        let is_advice = |sentence: &str| ADVICE.split('/').any(|start| matches_at(sentence, 0, start));
        self.sentences.iter().filter(move |sentence| !is_advice(sentence))
    }

    /// Whether it has one of the phrases, which `/` parts. Code between backticks does not count.
    pub fn says(&self, phrases: &str) -> bool {
        let outside_code = self
            .prose
            .split('`')
            .enumerate()
            .filter(|(index, part)| index % 2 == 0 || part.ends_with("Error") || *part == "None");
        has(&spaced(&outside_code.map(|(_, part)| part).collect::<Vec<_>>().join(" ")), phrases)
    }

    pub fn has_more_to_say(&self) -> bool {
        self.statements().any(|sentence| has(sentence, FURTHER_POINTS))
    }

    pub fn mention(&self, code: &str) -> Mention {
        let code = code.replace('"', "'");
        let is_word = code.bytes().all(in_word);
        let mentions = self.prose.match_indices(&code).filter(|_| !code.is_empty()).map(|(at, _)| {
            let (before, after) = (&self.prose[..at], &self.prose[at + code.len()..]);
            let goes_on = after.starts_with('[')
                || after
                    .strip_prefix('.')
                    .is_some_and(|rest| rest.starts_with(|next: char| next.is_alphabetic() || next == '_'));
            match after.bytes().next().is_some_and(in_word)
                || before.bytes().last().is_some_and(|last| in_word(last) || last == b'.')
            {
                true => Mention::Absent,
                // The article is no variable.
                false if is_word && code == "a" && !before.ends_with('`') => Mention::Absent,
                false if goes_on => Mention::Prefix,
                false => Mention::Whole,
            }
        });
        mentions.max().unwrap_or(Mention::Absent)
    }

    /// Whether the word is anywhere in the message, after a dot too.
    pub fn has_word(&self, word: &str) -> bool {
        !word.is_empty() && occurrences(&self.prose, word).next().is_some()
    }

    /// Whether the code is named as what fails, as in "`user.name` raises", rather than as what has a bad value.
    pub fn blames(&self, code: &str) -> bool {
        let code = code.replace('"', "'");
        let mut mentions = self.prose.match_indices(&code).peekable();
        mentions.peek().is_some()
            && mentions.all(|(at, _)| {
                let after =
                    spaced(&self.prose[at + code.len()..]).split(' ').take(4).collect::<Vec<_>>().join(" ") + " ";
                let before = self.prose[..at].split_whitespace().rfind(|word| *word != "`").unwrap_or_default();
                (has(&after, "raise*/throw*/crash*/fail*/blow*/accessed") && !has(&after, "none/null"))
                    || has(&spaced(before), "access*/reading/reads")
            })
    }

    /// The exceptions that it says can be raised, as they are written. Those that it says are caught are left out.
    pub fn exceptions(&self) -> Vec<&str> {
        let words: Vec<_> = self
            .prose
            .split(|letter: char| !(letter.is_alphanumeric() || letter == '_' || letter == '.'))
            .map(|word| word.trim_matches('.'))
            .filter(|word| !word.is_empty())
            .collect();
        let mut named = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let class = word.rsplit('.').next().unwrap_or_default();
            let is_exception = class.starts_with(char::is_uppercase)
                && [
                    "Error",
                    "Exception",
                    "Timeout",
                    "Expired",
                    "NotFound",
                    "NotExist",
                    "Denied",
                    "StopIteration",
                    "InvalidOperation",
                ]
                .iter()
                .any(|end| class.ends_with(end))
                && !matches!(class, "Error" | "Exception");
            let before = spaced(&words[index.saturating_sub(3)..index].join(" "));
            let after = spaced(&words[index + 1..words.len().min(index + 3)].join(" "));
            let is_caught = (has(&before, "catches/except/handles/only/covers/catching")
                && !has(&before, "not/nothing/never/t/raise*/throw*"))
                || has(&after, "is caught/is handled/handler");
            if is_exception && !is_caught && !named.contains(&word) {
                named.push(word);
            }
        }
        named
    }

    /// The factors in phrases such as "100x" and "1,000 times".
    pub fn factors(&self) -> Vec<f64> {
        let prose = self.prose.replace('×', "x ").replace([',', '_'], "");
        let words: Vec<_> =
            prose.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let factor = |index: usize| {
            let is_marked = words.get(index + 1).is_some_and(|next| matches!(*next, "times" | "x"))
                || (index >= 2 && words[index - 2..index] == ["factor", "of"]);
            words[index].strip_suffix('x').or(is_marked.then_some(words[index]))?.parse().ok()
        };
        (0..words.len()).filter_map(factor).collect()
    }
}

fn spaced(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |spaced, word| spaced + &word.to_lowercase() + " ")
}

fn has(sentence: &str, phrases: &str) -> bool {
    phrases.split('/').any(|phrase| {
        sentence
            .match_indices(phrase.trim_end_matches('*'))
            .any(|(at, _)| at > 0 && matches_at(sentence, at - 1, phrase))
    })
}

/// `space` is the offset of the space before the phrase.
fn matches_at(sentence: &str, space: usize, phrase: &str) -> bool {
    let rest =
        sentence.get(space..).and_then(|rest| rest.strip_prefix(' ')?.strip_prefix(phrase.trim_end_matches('*')));
    rest.is_some_and(|rest| phrase.ends_with('*') || rest.starts_with(' '))
}
