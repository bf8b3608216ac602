//! `stale-mock`.

mod interception;
mod patches;
mod reach;
mod reads;
mod specs;

use rustc_hash::FxHashSet;

use self::patches::Patch;
pub(super) use self::reads::ReadIndex;
use super::Analysis;
use crate::change::Comparison;
use crate::project::mentions::Words;
use crate::project::{ModuleId, Place, Project, Role};
use crate::python::in_word;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "stale-mock",
    severity: Severity::Error,
    summary: "A mock's target is gone, or the code under test no longer goes through it.",
    explanation: "\
A patch replaces one binding: one name in one module. When the code under test comes to read the same object through \
another binding, as after `import gateway` becomes `from gateway import charge`, or after a move behind a re-export, \
the patch still applies, the test stays green, and the real code runs. This is reported with the target that would \
intercept. So is a target that is gone, and a member that a spec or autospec mock uses and its class no longer has.

Covers `patch`, `patch.object`, `patch.multiple`, pytest-mock's `mocker` and `monkeypatch`, with targets written out \
or built from constants. Silent on `create=True`, `raising=False` and built-ins.",
    red: "
        #- shop/gateway.py
        def charge(cents): ...
        #- shop/checkout.py
        from shop import gateway
        def pay(cents):
            gateway.charge(cents)
        #- tests/test_checkout.py
        from unittest.mock import patch
        from shop.checkout import pay
        def test_pay():
            with patch('shop.gateway.charge'):
                pay(100)
        #+ shop/checkout.py
        from shop.gateway import charge
        def pay(cents):
            charge(cents)",
    green: "
        #- shop/gateway.py
        def charge(cents): ...
        #- shop/checkout.py
        from shop import gateway
        def pay(cents):
            gateway.charge(cents)
        #- tests/test_checkout.py
        from unittest.mock import patch
        from shop.checkout import pay
        def test_pay():
            with patch('shop.gateway.charge'):
                pay(100)
        #+ shop/checkout.py
        import shop.gateway as payments
        def pay(cents):
            payments.charge(cents)",
};

/// The mocks of one module. They are judged together, since one patch may cover what another misses.
pub(super) struct Survey<'s> {
    patches: Vec<Patch<'s>>,
    has_specs: bool,
}

impl<'s> Survey<'s> {
    pub fn of(project: &Project<'s>, module: ModuleId) -> Option<Self> {
        let source = project.module(module);
        let has_specs = source.mentions("Mock(")
            || source.mentions("autospec")
            || (source.mentions("spec") && source.mentions("mock"));
        let has_fixtures = project.sources.role(module) == Role::Test && source.mentions("return_value");
        (has_specs || has_fixtures || source.mentions("patch") || source.mentions("mocker"))
            .then(|| Self { patches: Vec::new(), has_specs: has_specs || has_fixtures })
    }

    pub fn visit(&mut self, analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>) {
        patches::collect(analysis, place, &mut self.patches);
        if self.has_specs {
            specs::check(analysis, place);
        }
    }

    pub fn finish(self, analysis: &mut Analysis<'_, 's>) {
        self.patches.iter().for_each(|patch| interception::check(analysis, patch, &self.patches));
    }
}

/// Every word on the lines that the change added to the product or took from it.
pub(super) fn names_in_play(comparison: &Comparison) -> Words {
    let mut words = Words::default();
    for edit in comparison.edits().iter().filter(|edit| comparison.role(edit) != Role::Test) {
        let texts: Vec<_> = comparison.sides(edit).map(|(project, module)| project.module(module).text()).collect();
        let lines = |side: usize| texts.get(side).map_or_else(FxHashSet::default, |text| text.lines().collect());
        for line in lines(0).symmetric_difference(&lines(1)) {
            words.extend(line.split(|c: char| c.is_ascii() && !in_word(c as u8)));
        }
        words.extend(&edit.names);
    }
    words
}

/// Whether a test's text has one of the words where a patch's target would.
pub(super) fn may_patch(text: &str, words: &Words) -> bool {
    let has = |word| crate::project::mentions::contains(text, word);
    let by_keyword = has("patch.multiple");
    (has("patch") || has("mocker"))
        && words.any(text, |at, word| {
            let after = &text[at + word.len()..];
            (after.starts_with(['"', '\'']) && text[..at].ends_with(['"', '\'', '.']))
                || (by_keyword && after.starts_with('='))
        })
}
