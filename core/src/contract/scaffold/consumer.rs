//! Scaffolds for testing a module's users against mocks that accept only what the real thing does.

use super::provider::{Sight, sight};
use crate::api::{EntryKind, ModuleSummary};
use crate::contract::code::Code;
use crate::project::ModuleId;
use crate::python::string_repr;

/// One skipped test for each function and class that the module defines. None if it has neither.
pub fn scaffolds(code: &Code, module: ModuleId, summary: &ModuleSummary) -> Option<String> {
    let (offers, mut tests) = (code.offers(module), String::new());
    for (name, offer) in offers.by_name.iter().filter(|(name, _)| !name.contains('.')) {
        let is_own = offer.entry.path == summary.path || !is_public_file(code, &offer.entry.path);
        if !is_own
            || !matches!(offer.entry.kind, EntryKind::Function | EntryKind::Class)
            || sight(code, module, name, offer) == Sight::Nothing
        {
            continue;
        }
        tests += &format!(
            "\n\n@pytest.mark.skip(reason='a scaffold: fill it in, then remove this mark')\n\
             def test_consumer_of_{name}(provider):\n    \
             # {}\n    \
             fake = mock.create_autospec(provider(MODULE).find({}))\n    \
             # Give `fake` to the code under test, or patch it in where that code reads the name, and run it.\n    \
             fake.assert_called()\n",
            offer.declaration(),
            string_repr(name),
        );
    }
    let users = match summary.imported_by.as_slice() {
        [] => String::new(),
        users => format!(
            "\n\nImported by:\n{}",
            users.iter().map(|user| format!("- {}\n", user.escape_debug())).collect::<String>()
        ),
    };
    let name = &summary.module;
    (!tests.is_empty()).then(|| {
        format!(
            "\"\"\"Code that uses `{name}`, against mocks with its real signatures.{users}\"\"\"\n\n\
             from unittest import mock\n\nimport pytest\n\nMODULE = {}\n{tests}",
            string_repr(name)
        )
    })
}

fn is_public_file(code: &Code, file: &str) -> bool {
    let sources = code.project.sources;
    sources.layout.at_path(file).is_some_and(|module| sources.is_public(module))
}
