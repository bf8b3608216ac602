//! What a clause is there for: to advise, to say what follows, or to make one more claim.

use super::Clause;

const LABELS: &str = "fix|suggestion|suggested|recommendation|recommended|solution|remediation|proposed|how";
const TAGS: &str = "p0|p1|p2|p3|nit|bug|issue|critical|high|medium|low|major|minor|warning|error|possible|potential|\
    problem|description|impact|:";
const IMPERATIVES: &str = "consider|please|add|remove|delete|drop|use|replace|rename|change|move|wrap|guard|check|\
    ensure|make|prefer|try|pass|define|declare|import|fix|update|either|initialize|initialise|validate|verify|handle|\
    see|restore|provide|supply|include|align|rewrite|implement|call|await|adding|removing|deleting|switch|avoid|keep|prefix|clean|correct|close|put|convert|apply|did|maybe|perhaps|otherwise|or";
const ADVICE: &str = "
    should|consider|recommend-|suggest-|ought
    you|we could|can|may|might|need|want|meant
    did you mean
    better|safer to
    needs? to be
    , use|add|remove|replace|please|try";

const ADDITIONS: &str = "
    also|additionally|moreover|furthermore|besides|separately|secondly|worse|independently|likewise|similarly
    in addition
    on top of
    as well
    apart|aside from
    another|second|other issue|problem|bug|concern|thing|point
    two|three|several|multiple issues|problems|bugs|things|concerns";

/// Faults that no proof here speaks of.
const OTHER_TOPICS: &str = "
    race|races|racy|deadlock-|concurren-|thread|threads|threadsafe|atomic-|toctou|reentran-
    off by one
    n 1 quer-
    performance|slow|slower|inefficient-|quadratic|hardcoded|secret|secrets|plaintext|xss|csrf|ssrf|traversal
    hard coded
    mutable default
    timezone|timezones|naive|precision|rounding|rounded|rounds|truncat-|overflow-|stale|inverted|swapped|reversed
    infinite loop|recursion
    wrong|incorrect order|type|value|result|variable|field|column|sign|operator|formula|id|user|key
    authentic-|authoriz-|authoris-|circular|deprecated|swallow-|shadow-";

const CONSEQUENCES: &str = "
    nameerror|typeerror|attributeerror|importerror|modulenotfounderror|syntaxerror|indentationerror|unboundlocalerror
    fail-|crash-|rais-|throw-|break|breaks|broken|error|errors|exception|runtime|blow-|abort-|prevent-
    remov-|delet-|drop-|clutter-|confus-|mislead-|lint-|flake8|ruff|pylint|leftover|dead|clean-|readab-|maintain-
    typo|import|imports|imported|signature|parameter|parameters|argument|arguments|accepts|takes|defines|defined
    definition|scope|referenced|declared
    never run|runs|execute-|happen-|reach-
    no effect
    come|comes from
    parse-|compile-|load|loaded|syntax|colon|parenthes-|bracket-|indent-|diff|pr
    always|already returns|raises|exits|covers|handles|matches
    refactor-|oversight|unnecessary|redundant|noise|intended|intentional|mistake|meant|blocker|merging|tests|ci";

/// What code does when its logic is wrong.
const MISDEEDS: &str =
    "skip-|loses|lost|losing|twice|duplicat-|wrongly|incorrectly|corrupt-|overwrit-|mutat-|leak-|hang-";

impl Clause {
    /// Where the clause turns from what is to what should be. Its length if it never does.
    pub fn advice_start(&self) -> usize {
        let first = self.words.iter().take_while(|word| word.is(TAGS)).count();
        let is_order = self.fits_at(first, IMPERATIVES)
            && !self.fits_at(first + 1, "of|is|are|:|error|errors|statement|fails|and")
            && !self.fits_at(first + 1, "§ is|are|does|has|was|will|fails|raises");
        if is_order || self.fits_at(0, &format!("{LABELS} * :")) {
            return 0;
        }
        self.find_any(ADVICE).map_or(self.words.len(), |found| found.start)
    }

    pub fn is_advice(&self) -> bool {
        let start = self.advice_start();
        start < self.words.len() && start <= 4
    }

    /// Whether it says that it is one more point.
    pub fn announces_addition(&self) -> bool {
        self.find_any(ADDITIONS).is_some()
    }

    pub fn raises_other_topic(&self) -> bool {
        self.find_any(OTHER_TOPICS).is_some_and(|found| found.start < self.advice_start())
    }

    /// Whether it reads as the cause or the effect of a plain fact.
    pub fn explains_fact(&self) -> bool {
        self.find_any(CONSEQUENCES).is_some()
    }

    pub fn tells_of_misdeed(&self) -> bool {
        self.has(MISDEEDS)
    }

    /// Such as `Bug` or `Potential issue`.
    pub fn is_label(&self) -> bool {
        self.words.iter().filter(|word| !word.is(TAGS)).count() <= 3
            && self.words.iter().all(|word| word.code().is_none() && !word.is("is|are|it"))
    }
}
