//! The words in which reviewers claim each hazard, and those that show a comment to be about something else.

use super::Hazard;

/// For each hazard, the ways to say it. `|` parts them, `&` joins phrases that must share a sentence, and `/` parts the
/// spellings of one phrase. A phrase matches whole words, and `*` at its end lets the last one go on.
pub const PHRASES: [(Hazard, &str); 10] = [
    (
        Hazard::SqlInjection,
        "sqli/cwe 89/b608/s608\
        |sql/query/queries/statement/where clause/order by & injection/inject/injectable/or 1 1/drop table\
        |sql/query & unsanit*/unescaped/not parameteri*/without parameteri*/not escaped/without escaping/attacker*\
        /untrusted\
        |input/user supplied/user controlled/user provided & sql/query & interpolat*/concatenat*/f string\
        /formatted/spliced\
        |sql & interpolat*/concatenat*/f string/string formatting/spliced/pasted",
    ),
    (
        Hazard::ShellInjection,
        "cwe 78/cwe 77/b602/b605/s602/s605/shell metachar*/command injection\
        /shell injection/cmdi\
        |shell/subprocess/os system/popen/command/commands & inject*/arbitrary/rm rf/attacker*/untrusted/unsanit*\
        /unquoted/unescaped/without escaping/without quoting/not escaped/not quoted/rce/remote code",
    ),
    (
        Hazard::MissingAwait,
        "unawaited/un awaited/never awaited/not awaited/not being awaited/isn t awaited\
        /aren t awaited/without await*/no await/missing await/missing an await/lacks await/lacks an await\
        /await is missing/needs await/needs an await/be awaited/forgot to await/forgotten await/nothing awaits\
        /never awaits/not await/doesn t await\
        |forgot/forgets/missing/omitted/dropped & await\
        |coroutine* & never run*/never execut*/only creates/coroutine object/discarded/always truthy\
        /never scheduled",
    ),
    (
        Hazard::UnclosedResource,
        "resourcewarning/cwe 404/cwe 772/cwe 775/unclosed/never closed/not closed\
        /isn t closed/aren t closed/t be closed/not be closed/not get closed/never gets closed/never closes\
        /not close/t close/not being closed/not always closed/not properly closed/not explicitly closed\
        /without closing/without being closed/left open/stays open/remains open/stay open/remain open\
        /never released/not released\
        |leak* & resource*/handle*/descriptor*/fd/fds/file/socket*/connection*/cursor*\
        |skip*/miss*/bypass*/never & close",
    ),
    (
        Hazard::UnitMismatch,
        "unit mismatch/unit error/unit bug/unit confusion/unit conversion/wrong unit*\
        /mixed units/mixes units/units mismatch/units don t/units do not/different units/mismatched units\
        |basis point*/bps/percent*/pct & 100x/100 times/factor of/too large/too small/too big/as if/treated as\
        /10 000/10000/not converted\
        |millisecond*/ms/microsecond*/nanosecond*/minutes/hours & seconds/1000x/1000 times/factor of/not converted\
        /without convert*\
        |cents & dollars/euros/100x/100 times\
        |kilobytes/megabytes/kb/mb & bytes",
    ),
    (
        Hazard::DivisionByZero,
        "zerodivision*/zero division/cwe 369/div 0/by zero/by 0/divisionbyzero\
        /zero divisor/zero denominator\
        |divid*/divis*/denominator/modulo/modulus & zero/0/empty & CRASH\
        |divid*/divis*/denominator & be zero/be 0/being zero/being 0/unchecked/unguarded/without check*/no check\
        /no guard/zero check\
        |divid* & by it/by that/by this/which is/which can/which may & zero/0\
        |denominator/divisor & is zero/is 0/becomes zero/becomes 0",
    ),
    (
        Hazard::MissingKey,
        "keyerror*/key error/missing key*/unknown key/key exists\
        |key/keys & missing/absent/not in/t in/not set/t set/no such/unknown/not contain/t contain/lacks & CRASH\
        /none\
        |key/keys & not exist/t exist/not present/t present/not defined/t defined/never defined/undefined\
        /being defined/be missing/be absent/missing from\
        |subscript/dict/dictionary/payload/lookup & missing/absent/not present/t present/omitted/omits & CRASH",
    ),
    (
        Hazard::IndexOutOfRange,
        "indexerror*/index error/cwe 129/out of bounds/past the end\
        |first element/last element/first item/last item & without check*/assumes\
        |index*/indices/subscript* & out of range/beyond the end/without check*/unchecked\
        |index*/indices/subscript*/first element/last element & empty/too short/fewer than/beyond/overrun* & CRASH\
        |no/missing/without/lacks & bounds check*/length check",
    ),
    (
        Hazard::NoneDereference,
        "nonetype/cwe 476/npe/null pointer/null reference/null safety/possibly none\
        /potentially none/potential none/possible none/may be none/can be none/could be none/might be none\
        /may be null/can be null/could be null/might be null\
        |none/null/nullable/optional & deref*/attributeerror/typeerror/CRASH/unchecked/without check*/not checked\
        /never checked/no check/without a check/no guard/unguarded\
        |calling/called/calls/accessing/indexing & on none/on a none/on null\
        |no/missing/without/lacks/needs & null check/none check/none guard/null guard/check for none",
    ),
    (
        Hazard::UnhandledException,
        "unhandled/uncaught/not caught/t caught/never caught/not handled/t handled\
        /never handled/cwe 248/no error handling/no exception handling/missing error handling\
        /missing exception handling/without error handling/without exception handling/no try/without a try\
        /without try/not wrapped/t wrapped/nothing catches/nothing handles/not catch/t catch/only catches\
        |error/errors/exception*/raise*/throw* & propagat*/escape*/bubble*/crash*/not handle/t handle/take down\
        /takes down/kill*/abort*",
    ),
];
/// What `CRASH` stands for in a phrase.
pub const CRASH: &str = "crash*/raise*/raising/throw*/blow*/fail*/explode*/exception*/abort*/traceback\
        /500/errors out";

/// A comment with one of these is about something else, whatever failure it mentions.
pub const OTHER_CONCERNS: &str = "race/races/racy/toctou/concurren*/another thread/other thread*/thread safe*\
        /another task/another process/between the check/redundant/unnecessary/unneeded/not needed/no longer needed\
        /dead code/unreachable/docstring*/documentation/documented/typo/rename*/readab*/misleading/nit/nitpick\
        /style/add a test/add tests/no test/no tests/test coverage/untested/not tested/missing test*/test for\
        /tests for/performance/n 1 quer*/log message/error message/looks good/lgtm/good catch/nice/correctly\
        /no risk/is safe/are safe/is fine/not vulnerable/cannot happen/can t happen/false positive/too broad\
        /overly broad/duplicat*";
/// The same for claims of a crash: these complain of what the code does instead of crashing.
pub const NOT_A_CRASH: &str = "swallow*/silent*/mask*/hide*/hiding/indistinguishable/ambiguous/should return\
        /should raise/should throw/instead of returning/instead of raising/skew*/overflow*/underflow*/nan/inf\
        /infinity/cache key/sort key";
/// These are about a wrong result, unless a crash is named as well.
pub const WRONG_RESULT: &str = "wrong/incorrect*/inaccurate/truncat*/precision/rounds/rounding/stale/skips\
        /ignore*/integer division/floor division/treated as/falsy";
pub const NOT_A_UNIT: &str = "too short/too low/too aggressive/hard coded/hardcoded/configurable/magic number*\
        /truncat*/precision/rounding/rounds";
/// With the name of an exception, these claim that it is not handled.
pub const RAISES: &str = "raise*/throw*/propagat*/escape*/bubble*/crash*/cause*/fail*/blow*";
/// These errors are mended, not caught.
pub const NOT_FOR_A_HANDLER: &str = "should/instead/nameerror/importerror/typeerror/attributeerror/syntaxerror\
    /unboundlocalerror/modulenotfounderror";
pub const NOT_A_SHELL: &str = "argument injection/option injection/flag injection/as an option/as a flag\
        /leading dash/path traversal";
pub const FURTHER_POINTS: &str = "also/additionally/moreover/furthermore/separately/in addition/secondly/besides\
        /on top of that";
pub const ADVICE: &str = "use/consider/prefer/add/wrap/switch/replace/please/suggest*/recommend*/fix\
        /try using/either/instead";
