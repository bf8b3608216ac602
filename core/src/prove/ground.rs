//! Where in the user's project a fault is planted.

use crate::files::{Tree, path};
use crate::project::{Form, ModuleId, Role, Sources};
use crate::python::is_identifier;
use crate::settings::Settings;

/// One module may be too dynamic for a gate to prove anything in, so a few are tried.
const ATTEMPTS: usize = 3;

/// To exclude these hides none of the project's own work.
const FOREIGN_FOLDERS: [&str; 9] =
    ["vendor", "vendored", "third_party", "thirdparty", "extern", "external", "generated", "gen", "migrations"];

pub struct Ground<'a> {
    pub sources: &'a Sources,
    pub settings: &'a Settings,
    /// The project's own modules, best for planting first.
    pub product: Vec<ModuleId>,
    pub tests: Vec<ModuleId>,
}

/// The modules to plant in.
pub struct Plots {
    pub modules: Vec<ModuleId>,
    /// The percentage of lines that the gate is kept from, if that is most. The modules are then among those.
    pub hidden: Option<u64>,
}

impl<'a> Ground<'a> {
    pub fn survey(sources: &'a Sources, settings: &'a Settings) -> Option<Self> {
        let with = |wanted: &dyn Fn(ModuleId) -> bool| -> Vec<ModuleId> {
            let mut modules: Vec<ModuleId> = sources.layout.files().filter(|&module| wanted(module)).collect();
            modules.sort_by_cached_key(|&module| awkwardness(sources, module));
            modules
        };
        let is_own = |module| !is_foreign(&sources.info(module).path);
        let is_test = |module| sources.role(module) == Role::Test;
        let choices: [&dyn Fn(ModuleId) -> bool; 3] =
            [&|module| sources.role(module) == Role::Product && is_own(module), &|module| !is_test(module), &|_| true];
        let product = choices.into_iter().map(with).find(|modules| !modules.is_empty())?;
        let tests = with(&|module| is_test(module) && is_own(module) && holds_tests(&sources.info(module).path));
        Some(Self { sources, settings, product, tests })
    }

    pub fn tree(&self) -> &'a Tree {
        &self.sources.tree
    }

    pub fn path(&self, module: ModuleId) -> &'a str {
        &self.sources.info(module).path
    }

    /// A fault goes where most of the code is: to plant it in the one file that is still checked would prove little.
    pub fn plots(&self, among: &[ModuleId], is_hidden: &dyn Fn(ModuleId) -> bool) -> Plots {
        let lines = |module: &ModuleId| u64::from(self.sources.module(*module).line_count());
        let all: u64 = among.iter().map(lines).sum();
        let hidden: u64 = among.iter().filter(|&&module| is_hidden(module)).map(lines).sum();
        let is_blind = hidden * 2 > all || (!among.is_empty() && among.iter().all(|&module| is_hidden(module)));
        let side = among.iter().copied().filter(|&module| is_hidden(module) == is_blind);
        let sound = side.filter(|&module| self.sources.module(module).syntax_error().is_none());
        let hidden = is_blind.then(|| (hidden * 100).checked_div(all).unwrap_or(100));
        Plots { modules: sound.take(if is_blind { 1 } else { ATTEMPTS }).collect(), hidden }
    }

    /// The file's own bytes, whatever their encoding, and then `code`, which is ASCII.
    pub fn extended(&self, file: &str, code: &str) -> Vec<u8> {
        let mut bytes =
            if self.tree().contains(file) { self.tree().read(file).unwrap_or_default() } else { Vec::new() };
        bytes.extend(b"\n\n\n".iter().chain(code.as_bytes()));
        bytes
    }

    /// The folder that holds the module, and the dotted prefix of the names in it.
    pub fn home(&self, module: ModuleId) -> (&'a str, String) {
        let info = self.sources.info(module);
        let package = if info.form == Form::Package {
            Some(&*info.name)
        } else {
            info.name.rsplit_once('.').map(|(outer, _)| outer)
        };
        (path::parent(&info.path), package.map_or(String::new(), |name| format!("{name}.")))
    }
}

fn is_foreign(file: &str) -> bool {
    file.split('/').any(|part| FOREIGN_FOLDERS.contains(&part.trim_start_matches('_'))) || file.contains("_pb2")
}

fn holds_tests(file: &str) -> bool {
    let name = path::file_name(file);
    name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py")
}

/// Lower is better: an importable, public, plain module with code of its own, near the top.
fn awkwardness(sources: &Sources, module: ModuleId) -> impl Ord + use<> {
    let (info, text) = (sources.info(module), sources.module(module));
    let has = |words: &[&str]| words.iter().any(|word| text.mentions(word));
    (
        !info.name.split('.').all(is_identifier),
        !has(&["def "]),
        info.name.split('.').any(|part| part.starts_with('_')),
        has(&["import *", "globals()", "__getattr__", "sys.modules", "pytestmark", "importorskip"]),
        has(&["__all__"]),
        info.form == Form::Package,
        info.name.matches('.').count().max(1),
        !info.name.contains('.'),
    )
}
