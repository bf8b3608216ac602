//! Which plain facts a message asserts, and of what.

use std::ops::Range;

use super::{Assertion, Fact};
use crate::findings::prose::{Clause, Message, Word};

/// How a fact is worded. Patterns are as for `Clause::find`, one on each line.
struct Wording {
    fact: Fact,
    /// The subject comes before these.
    after_subject: &'static str,
    /// The subject is in these, or follows them.
    before_subject: &'static str,
    /// The words that may follow a phrase. Any other narrows it, as in "not used for billing".
    endings: &'static str,
    /// A message that has one of these is about something else.
    unless: &'static str,
}

const ENDINGS: &str = ",|:|(|and|or|nor|so|but|which|anywhere|here|because|since|as|leading|causing|resulting|\
    making|at|in|within|inside|above|below|either|now|anymore|any|again|afterward-|later|elsewhere|thereafter|due";
const NOUNS: &str = "the|a|an|of|for|on|:|new|local|loop|private|helper|function|method|class|variable|variables|var|\
    parameter|parameters|param|argument|arguments|arg|import|imports|imported|module|modules|name|names|named|called|\
    constant|attribute|field|member|property|statement|symbol|reference|to|keyword|global|identifier|assignment";
const LINKS: &str = "is|are|was|were|be|seems|seem|appears|appear|to|looks|remains|goes|gets|may|might|could|will|can|\
    now|also|both|but|and|that|which|it|has|have|does|do|here|then|itself|,";
const DEEDS: &str = "used|called|referenced|assigned|defined|declared|imported|set|computed|calculated|created|accepted|\
    added|accessed|invoked|passed|initialized|initialised|unpacked|bound|instantiated|read|value|below|above|\
    modified|copied|fetched|line|this|in|as|at|top|file|annotation|type|hint|body|signature";

/// Beside these, "undefined" means that something has no sensible value.
const WITHOUT_VALUE: &str = "zero|0|negative|nan|none|nonetype|null|divi-|zerodivisionerror|typeerror|indexerror|key";

static WORDINGS: [Wording; 6] = [
    Wording {
        fact: Fact::DoesNotParse,
        after_subject:
            "
            syntaxerror|indentationerror|taberror
            syntax|indentation error|errors
            invalid|illegal python? syntax
            not valid|legal python
            invalid python
            syntactically invalid|incorrect|wrong
            not|fails|fail to? be? parse|parsed|compile|compiled
            missing|unclosed|unmatched|unbalanced|unterminated a|the? closing|trailing? colon|parenthes-|paren|bracket-",
        before_subject: "",
        endings: "",
        unless: "sql|query|regex|regexp|regular|json|yaml|toml|xml|html|shell|bash|template|jinja|graphql|css|url|\
            eval|exec|literal_eval|input|date|dates|valueerror|markdown|docstring|sphinx|precedence|cron|header|csv",
    },
    Wording {
        fact: Fact::WrongArguments,
        after_subject: "
            unexpected|unknown|invalid|unsupported|unrecognized|unrecognised|nonexistent keyword|kwarg|kwargs
            unexpected|unknown|unrecognized|unrecognised|extra positional? argument-|parameter-
            not accept|take|support|have|define|declare|recognize|know * argument-|param-|keyword-|kwarg-
            not accept|take a|an|the|any? §
            no * parameter-|param|keyword-|kwarg-
            takes|accepts no * argument-
            not a|an|one * parameter-|argument-|keyword-|kwarg-
            not accepted|recognized|recognised by
            too many|few * argument-|arg|args|parameter-|positional-
            argument|arguments too many|few
            wrong|incorrect|mismatched number|count of * argument-|args|parameter-
            argument|parameter count
            wrong|incorrect|mismatched argument-|arity
            missing|omits|omitted|without|lacks|forgets * required|mandatory
            required|mandatory * missing|omitted
            required|mandatory * not passed|provided|supplied|given
            missing|omits|omitted|without * argument-|arg|args|parameter-
            takes|expects|requires|accepts|needs * argument-|args|parameter-|positional
            requires|needs * § * not|omit-|only
            called|invoked with * argument-|args
            signature mismatch
            not match * signature
            multiple values for
            keyword|positional only",
        before_subject: "",
        endings: "",
        unless: "override|overrides|overriding|overridden|docstring|documented|hint|hints|annotation|annotations|\
            placeholder-|injection|sql",
    },
    Wording {
        fact: Fact::NoSuchMember,
        after_subject: "
            not exist
            no longer exists|defined|exported
            not a|an * method|attribute|member|field|property|function
            not|never exported
            not defined|declared|available|present|found on",
        before_subject: "
            has|have|defines|exposes|provides|exports|is no such?
            no such
            not have|define|expose|provide|export
            nonexistent|undefined|unknown method|attribute|member|field|property
            non existent
            not import name",
        endings: "on|from|under",
        unless: "none|nonetype|null|keyerror|key|column|table|directory|folder|environment|notimplementederror|stub",
    },
    Wording {
        fact: Fact::NotImported,
        after_subject: "
            not|never to? be? imported|defined|declared|bound
            neither imported|defined
            not seem|appear to be imported|defined
            no longer imported
            is|are|be|remains undefined|unbound|unresolved|unimported
            not in scope
            out of scope
            without an|a|the? corresponding|matching? import-|defining
            before assignment|definition
            before it is defined|assigned|imported|bound
            import is|was? missing|removed
            missing from the? imports
            no corresponding|matching? import
            nameerror|unboundlocalerror",
        before_subject: "
            missing|lacks|forgot|forgotten|forgets to|an|the? import|imports
            missing § import|imports
            import for|of § is missing
            no import|definition of|for
            not see * import|imported|definition
            not|never import|imports|defines
            undefined|unresolved|unbound name|variable|symbol|reference|function|:|§
            ensure|sure|verify that? § is|are imported|defined
            nameerror : name",
        endings: "before|when|if|on|unless|for|outside|by|after|it|them|is",
        unless: "keyerror|behavior|behaviour|environment|circular|cycle|cyclic",
    },
    Wording {
        fact: Fact::Unused,
        after_subject: "
            is|are|be|seems|appears|looks|remains|goes|now|but|left unused|unreferenced
            not|never to? be? used|read|referenced|called|invoked|accessed|utilized|utilised
            not seem|appear to be used|referenced|called
            no longer used|referenced|called
            no callers|references|usages|readers
            nothing|nobody calls|uses|reads|references it
            never uses|reads it
            dead store",
        before_subject: "
            unused|unreferenced
            nothing|nobody calls|uses|reads|references
            never|not use|uses|read|reads",
        endings: "",
        unless: "only|except|apart|beyond|correctly|properly|validated|logged|awaited|await|coroutine|overwritten",
    },
    Wording {
        fact: Fact::Unreachable,
        after_subject: "
            unreachable code|statement|branch|block|line|return|clause?
            dead code|branch
            never|not be? reached|reachable
            never be|gets|get|is? executed|run|runs|execute|executes|entered|taken|hit",
        before_subject: "",
        endings: "after|following|given",
        unless: "server|host|network|endpoint|service|database|url|await|awaited|coroutine|async|unreferenced|unused",
    },
];

/// `category` stands in where the message asserts nothing by itself.
pub fn assertions<'m>(message: &'m Message, category: Option<&'m Message>) -> Vec<Assertion<'m>> {
    let in_clause = |clause: &'m Clause| WORDINGS.iter().filter_map(move |wording| wording.read(message, clause));
    let mut found: Vec<_> = message.clauses.iter().flat_map(in_clause).collect();
    if found.is_empty() && message.clauses.iter().all(Clause::is_label) {
        found.extend(category.iter().flat_map(|category| &category.clauses).flat_map(in_clause));
    }
    // A title such as "Unused import" says no more than the sentence that names the import.
    let named: Vec<Fact> =
        found.iter().filter(|one| !one.subjects.is_empty() && !one.is_effect).map(|one| one.fact).collect();
    let is_absence = |fact| matches!(fact, Fact::NotImported | Fact::NoSuchMember);
    let is_named = |fact| named.iter().any(|&other| other == fact || (is_absence(other) && is_absence(fact)));
    let has_cause = found.iter().any(|one| is_absence(one.fact) && !one.subjects.is_empty() && !one.is_effect);
    found.retain(|one| if one.is_effect { !has_cause } else { !one.subjects.is_empty() || !is_named(one.fact) });
    found
}

impl Wording {
    fn read<'m>(&self, message: &'m Message, clause: &'m Clause) -> Option<Assertion<'m>> {
        let words = &clause.words;
        let is_whole = |found: &Range<usize>| {
            words.get(found.end).is_none_or(|next| next.is(ENDINGS) || next.is(self.endings)) || self.takes_any_ending()
        };
        let trailing = clause.find_any(self.after_subject).filter(is_whole);
        let leading = clause.find_any(self.before_subject);
        let start = trailing.as_ref().or(leading.as_ref())?.start;
        if message.has(self.unless) || self.is_supposed(message, &words[..start]) {
            return None;
        }
        let is_effect = leading.is_none() && words[start].is("nameerror|unboundlocalerror");
        let mut assertion =
            Assertion { fact: self.fact, message, clause, subjects: Vec::new(), owner: None, is_effect };
        if !self.takes_subject() {
            return Some(assertion);
        }
        let mut end = words.len();
        if let Some(found) = &leading {
            (assertion.subjects, end) = following(words, found);
            let has_owner =
                self.fact == Fact::NoSuchMember || clause.fits_at(found.start, "not|never import|imports|defines");
            assertion.owner = preceding(&words[..found.start]).pop().filter(|_| has_owner);
            // "Never uses `x` to sort" and "has no `x` check" say less than that `x` is unused or absent.
            let may_be_narrowed = self.fact != Fact::NotImported && !clause.fits_at(found.start, "unused|unreferenced");
            if may_be_narrowed && !is_whole(&(end..end)) {
                return None;
            }
        }
        if let Some(found) = trailing.as_ref().filter(|_| assertion.subjects.is_empty()) {
            (assertion.subjects, end) = (preceding(&words[..found.start]), found.end);
            assertion.owner = None;
        }
        assertion.owner = place_after(&words[end.min(words.len())..]).or(assertion.owner);
        // "Has no docstring" and "does not use a lock" name nothing in the code.
        let only_points = trailing.is_some() || clause.has("unused|undefined|import|imports");
        (only_points || !assertion.subjects.is_empty()).then_some(assertion)
    }

    /// Whether the words before a phrase only suppose it, as "if `x` is not defined" does.
    fn is_supposed(&self, message: &Message, before: &[Word]) -> bool {
        let supposes =
            |words: &[Word]| words.iter().any(|word| word.is("if|when|once|unless|whether|would|avoid-|prevent-"));
        let own_part = before.rsplit(|word| word.is(",")).next().unwrap_or_default();
        // These are proven for every path, so a condition that the reviewer sets on them does not matter.
        match self.fact {
            Fact::NotImported if message.has("nameerror|unboundlocalerror|unbound|import-") => false,
            Fact::NotImported => supposes(own_part) || message.has(WITHOUT_VALUE),
            Fact::NoSuchMember => supposes(own_part) && !message.has("attributeerror"),
            _ => supposes(before),
        }
    }

    fn takes_subject(&self) -> bool {
        !self.before_subject.is_empty()
    }

    fn takes_any_ending(&self) -> bool {
        matches!(self.fact, Fact::DoesNotParse | Fact::WrongArguments)
    }
}

/// The subjects that end just before a verb: `a`, `a and b`, or a bare word such as "json".
fn preceding(words: &[Word]) -> Vec<&str> {
    let is_skipped = |word: &Word| {
        word.is(LINKS)
            || word.is(DEEDS)
            || word.is(NOUNS)
            || word.is("object|instance|raises|raise|causes|cause")
            || word.text.starts_with(|c: char| c.is_ascii_digit())
    };
    let Some(mut last) = words.iter().rposition(|word| !is_skipped(word)) else { return Vec::new() };
    // In "`x` in `f` is unused" and "`x` is used in `f` but undefined", the subject is `x`.
    let is_place = |at: usize| words[..at].iter().rev().find(|word| !word.is("the|function|method|class"));
    if is_place(last).is_some_and(|word| word.is("in|of|from|inside|by|on|to"))
        && let Some(earlier) = words[..last].iter().rposition(|word| word.code().is_some())
        && words[earlier + 1..last].iter().all(|word| is_skipped(word) || word.is("from|inside|by"))
    {
        last = earlier;
    }
    if words[last].code().is_none() {
        let is_name = !words[last].is("these|they|those|code|result|one|there|we|you|i|nothing");
        return is_name.then_some(words[last].raw.as_str()).into_iter().collect();
    }
    let listed = words[..=last].iter().rev().take_while(|word| word.code().is_some() || word.is(",|and|or|nor"));
    let mut subjects: Vec<_> = listed.filter_map(Word::code).collect();
    subjects.reverse();
    // In "in `f`, `x` is unused", a comma alone makes no list.
    let is_list = words[..last].last().is_some_and(|word| word.is("and|or|nor"))
        || words[last..].iter().any(|word| word.is("are|were"));
    subjects.split_off(if is_list { 0 } else { subjects.len() - 1 })
}

/// The subjects in a phrase or after it, and where they end.
fn following<'m>(words: &'m [Word], phrase: &Range<usize>) -> (Vec<&'m str>, usize) {
    let inside = words[phrase.clone()].iter().position(|word| word.code().is_some()).map(|at| phrase.start + at);
    let after = || words[phrase.end..].iter().position(|word| !word.is(NOUNS)).map(|at| phrase.end + at);
    let Some(first) = inside.or_else(after) else { return (Vec::new(), phrase.end) };
    if words[first].code().is_none() {
        let is_alone = words.get(first + 1).is_none_or(|next| next.is(ENDINGS) || next.is(NOUNS));
        let is_name = is_alone && !words[first].is(ENDINGS) && !words[first].is(LINKS) && !words[first].is("this");
        return (is_name.then_some(words[first].raw.as_str()).into_iter().collect(), first + 1);
    }
    let mut end = first + 1;
    while let Some(gap) = words[end..].iter().position(|word| !word.is(",|and|or|nor")).filter(|&gap| gap > 0)
        && words[end + gap].code().is_some()
        && words.get(end + gap + 1).is_none_or(|next| !next.is("is|does|has|will|was"))
    {
        end += gap + 1;
    }
    let subjects = words[first..end].iter().filter_map(Word::code).collect();
    (subjects, end + words[end..].iter().take_while(|word| word.is("parameter|argument|variable|import|method|attribute|function|member|field|property|class|constant|defined")).count())
}

/// `x` in "in `x`" or "on the `x` class"; a bare word too, unless it only points here.
fn place_after(words: &[Word]) -> Option<&str> {
    let rest = &words[words.iter().take_while(|word| word.is("anywhere|else")).count()..];
    let place = rest.split_first().filter(|(first, _)| first.is("in|on|from|of|within|inside|by"))?.1;
    let named = place.iter().find(|word| !word.is("the|a|an|this|its|current|that|whole|entire|rest|of|any"))?;
    let is_here = named.is("function|method|file|module|class|body|scope|code|codebase|repo-|project|script|diff|pr|\
        loop|implementation|test|package|change|object|instance|line|snippet");
    (!is_here).then_some(&named.raw)
}
