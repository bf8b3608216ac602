//! What a module is for: the product, its tests, or the tooling around them.

use super::roots::{is_package, is_project};
use super::{Form, ModuleId, Sources};
use crate::files::path;
use crate::python::is_identifier;

const TEST_FOLDERS: [&str; 5] = ["tests", "unittests", "unit_tests", "integration_tests", "functional_tests"];
/// These hold tests only outside a package, or when tests are in them: `django.test` is API.
const MAYBE_TEST_FOLDERS: [&str; 2] = ["test", "testing"];
const SAMPLE_FOLDERS: [&str; 11] =
    ["docs", "doc", "docs_src", "examples", "example", "samples", "demo", "demos", "benchmarks", "benchmark", "bench"];
const TOOL_FOLDERS: [&str; 9] = ["scripts", "script", "tools", "bin", "ci", "build", "dist", "notebooks", "release"];
const TOOL_FILES: [&str; 8] =
    ["setup.py", "noxfile.py", "manage.py", "fabfile.py", "versioneer.py", "hatch_build.py", "dodo.py", "runtests.py"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Product,
    Test,
    /// Run directly or by a tool, not imported by users.
    Script,
}

/// Whether modules under this root are out of sight for the rest of the repository.
pub(super) fn is_side_root(root: &str) -> bool {
    let lists = [&TEST_FOLDERS[..], &MAYBE_TEST_FOLDERS, &SAMPLE_FOLDERS, &TOOL_FOLDERS];
    root.split('/').any(|folder| folder.starts_with('.') || lists.iter().any(|list| list.contains(&folder)))
}

fn is_test_file(name: &str) -> bool {
    name.ends_with(".py") && (name.starts_with("test_") || name.ends_with("_test.py") || name.ends_with("_tests.py"))
}

impl Sources {
    pub fn role(&self, module: ModuleId) -> Role {
        *self.roles[module.index()].get_or_init(|| match module {
            _ if self.is_test(module) => Role::Test,
            _ if self.is_script(module) => Role::Script,
            _ => Role::Product,
        })
    }

    /// Whether users are meant to import it.
    pub fn is_public(&self, module: ModuleId) -> bool {
        let info = self.info(module);
        info.name.split('.').all(|part| is_identifier(part) && !part.starts_with('_'))
            && self.layout.named(&info.name).contains(&module)
            && self.role(module) == Role::Product
            && !self.is_excluded(module)
    }

    fn is_test(&self, module: ModuleId) -> bool {
        let file = &self.info(module).path;
        let name = path::file_name(file);
        let uses_test_framework =
            || ["unittest", "pytest", "TestCase"].iter().any(|word| self.module(module).mentions(word));
        is_test_file(name)
            || name == "conftest.py"
            || (matches!(name, "tests.py" | "test.py")
                && uses_test_framework()
                && self.module(module).mentions("def test"))
            || path::ancestors(file).any(|folder| match path::file_name(folder).trim_start_matches('_') {
                name if MAYBE_TEST_FOLDERS.contains(&name) => {
                    let inside = self.tree.starting_with(&format!("{folder}/"));
                    (name == "test" && !is_package(&self.tree, path::parent(folder)))
                        || inside.iter().any(|file| path::parent(file) == folder && is_test_file(path::file_name(file)))
                }
                // behave's.
                "features" => {
                    (path::parent(file) == path::join(folder, "steps") || *file == path::join(folder, "environment.py"))
                        && self.tree.starting_with(&format!("{folder}/")).iter().any(|file| file.ends_with(".feature"))
                }
                name => TEST_FOLDERS.contains(&name),
            })
    }

    fn is_script(&self, module: ModuleId) -> bool {
        let (tree, info) = (&self.tree, self.info(module));
        let (folder, name) = (path::parent(&info.path), path::file_name(&info.path));
        let beside_src = || {
            let src = path::join(&info.root, "src");
            is_project(tree, &info.root) && self.layout.files().any(|other| self.info(other).root == src)
        };
        name == "__main__.py"
            || (info.form == Form::File && !is_package(tree, folder) && TOOL_FILES.contains(&name))
            || path::ancestors(&info.path).any(|folder| {
                let (name, parent) = (path::file_name(folder), path::parent(folder));
                let is_sample = SAMPLE_FOLDERS.contains(&name);
                let is_outermost = || !path::ancestors(folder).any(|outer| is_package(tree, outer));
                name.starts_with('.')
                    || (is_sample || TOOL_FOLDERS.contains(&name))
                        && is_outermost()
                        && (!is_package(tree, folder) || is_sample && is_project(tree, parent))
            })
            || (!tree.starting_with(&path::join(&info.root, "src/")).is_empty()
                && !tree.contains(&path::join(&info.root, "manage.py"))
                && beside_src())
    }
}
