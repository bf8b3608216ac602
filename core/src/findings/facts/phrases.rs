//! The ways in which reviewers word each plain fact.

use super::Fact;

/// How a fact is worded. Patterns are as for `Clause::find`, one on each line.
pub struct Wording {
    pub fact: Fact,
    /// The subject comes before these.
    pub after_subject: &'static str,
    /// The subject is in these, or follows them.
    pub before_subject: &'static str,
    /// The words that may follow a phrase. Any other narrows it, as in "not used for billing".
    pub endings: &'static str,
    /// A message that has one of these is about something else.
    pub unless: &'static str,
    /// If set, a message that has none of these is about something else.
    pub only_with: &'static str,
    /// The words may mean other things too, so the fact can confirm them and its absence cannot refute them.
    pub is_loose: bool,
}

const PLAIN: Wording = Wording {
    fact: Fact::Unused,
    after_subject: "",
    before_subject: "",
    endings: "",
    unless: "",
    only_with: "",
    is_loose: false,
};

pub static WORDINGS: [Wording; 10] = [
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
        ..PLAIN
    },
    Wording {
        fact: Fact::WrongArguments,
        after_subject: "
            unexpected|unknown|invalid|unsupported|unrecognized|unrecognised|nonexistent keyword|kwarg|kwargs
            unexpected|unknown|unrecognized|unrecognised|extra positional? argument-|parameter-
            not accept|take|support|have|define|declare|recognize|know * argument-|param-|keyword-|kwarg-|option|flag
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
        ..PLAIN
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
        endings: "on|of|from|under",
        unless: "none|nonetype|null|keyerror|key|column|table|directory|folder|environment|notimplementederror|stub",
        ..PLAIN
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
            not find|see * imports
            no corresponding|matching? import
            nameerror|unboundlocalerror",
        before_subject: "
            missing|lacks|forgot|forgotten|forgets to|an|the? import|imports
            missing § import|imports
            import for|of § is missing
            no import|definition of|for
            not see * import|imported|definition
            not|never import|imports|defines
            undefined|unresolved|unbound name|variable|symbol|reference|function|constant|class|module|:|§
            ensure|sure|verify that? § is|are imported|defined
            nameerror : name",
        endings: "before|when|if|on|unless|for|outside|by|after|it|them|is",
        unless: "keyerror|behavior|behaviour|environment|circular|cycle|cyclic",
        ..PLAIN
    },
    Wording {
        fact: Fact::Unused,
        after_subject: "
            never used|read after assignment|it
            is|are|be|seems|appears|looks|remains|goes|now|but|left unused|unreferenced
            not|never to? be? used|read|referenced|called|invoked|accessed|utilized|utilised
            not seem|appear to be used|referenced|called
            no longer used|referenced|called
            no callers|references|usages|readers
            nothing|nobody * calls|uses|reads|references it
            never uses|reads it
            dead store",
        before_subject: "
            unused|unreferenced
            nothing|nobody * calls|uses|reads|references
            never|not use|uses|read|reads",
        endings: "",
        unless: "only|except|apart|beyond|correctly|properly|validated|logged|awaited|await|coroutine|overwritten",
        ..PLAIN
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
        ..PLAIN
    },
    Wording {
        fact: Fact::NoSuchMember,
        after_subject: "not|never set|assigned|initialized|initialised|implemented",
        before_subject: "not|never implement|implements|set|sets|initiali-",
        endings: "on|by",
        unless: "none|nonetype|null|if|when|before|until|only|unless",
        only_with: "attributeerror",
        ..PLAIN
    },
    Wording { fact: Fact::NoSuchMember, after_subject: "attributeerror", is_loose: true, ..PLAIN },
    Wording { fact: Fact::WrongArguments, after_subject: "typeerror|signature", is_loose: true, ..PLAIN },
    Wording {
        fact: Fact::Unused,
        after_subject: "
            ignored|unnecessary|superfluous|leftover
            no effect",
        before_subject: "ignores",
        is_loose: true,
        ..PLAIN
    },
];
