//! Which file each public module's contract belongs in.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::WriteOptions;
use crate::api;
use crate::contract::audit::Audit;
use crate::contract::document::{Contract, FILE_NAME, Form, Marker, module_file};
use crate::contract::generated::sections;
use crate::contract::shelf::Unit;
use crate::files::path;
use crate::project::{ModuleId, Project};

/// A contract that is to be generated.
pub struct Home {
    pub existing: Option<Rc<Contract>>,
    pub marker: Marker,
    /// Each with the name that the contract gives it.
    pub modules: BTreeMap<String, ModuleId>,
    /// The units of the modules that it speaks of today.
    units: BTreeSet<Unit>,
}

pub struct Homes {
    pub by_path: BTreeMap<String, Home>,
    /// Modules whose place is taken by a file that may not be overwritten.
    pub homeless: Vec<(ModuleId, Rc<Contract>)>,
}

pub fn homes(audit: &Audit, options: &WriteOptions) -> Homes {
    let project = audit.code.project;
    let mut homes = Homes { by_path: BTreeMap::new(), homeless: Vec::new() };
    let mut housed = FxHashSet::default();
    for contract in &audit.contracts {
        let home = match &contract.marker {
            Some(marker) => Some(Home::generated(project, contract, marker)),
            None => Home::adopted(audit, contract).filter(|_| options.adopt == Some(true)),
        };
        let Some(mut home) = home else { continue };
        if options.per_module.is_some_and(|per_module| per_module != (home.marker.form == Form::Module)) {
            home.modules.clear();
        }
        housed.extend(home.modules.values().copied());
        homes.by_path.insert(contract.path.clone(), home);
    }
    let is_adopting = options.adopt == Some(true);
    let was_generated: FxHashSet<Unit> = homes.by_path.values().flat_map(|home| home.units.iter().cloned()).collect();
    let is_spoken_for = |module: ModuleId| {
        let is_by_hand = |verdict: &crate::contract::verdict::Verdict| {
            verdict.module == Some(module) && verdict.contract.marker.is_none()
        };
        let is_unreadable = audit.unreadable.iter().any(|file| audit.shelf.may_cover(&file.path, module));
        is_unreadable
            || !is_adopting
                && (audit.verdicts.iter().any(is_by_hand)
                    || audit.covers(module) && !was_generated.contains(&Unit::of(project, module)))
    };
    for module in
        api::public_modules(project).into_iter().filter(|&module| !housed.contains(&module) && !is_spoken_for(module))
    {
        homes.house(audit, module, options);
    }
    for home in homes.by_path.values_mut() {
        home.marker.has_details = options.details.unwrap_or(home.marker.has_details);
    }
    homes
}

impl Homes {
    fn house(&mut self, audit: &Audit, module: ModuleId, options: &WriteOptions) {
        let project = audit.code.project;
        let (info, unit) = (project.info(module), Unit::of(project, module));
        let of_unit = |form| {
            self.by_path
                .iter()
                .filter(|(_, home)| home.units.contains(&unit))
                .filter(move |(_, home)| home.marker.form == form)
        };
        let is_above = |file: &str, home: &Home| {
            home.marker.name.is_empty() || path::relative_to(&info.path, path::parent(file)).is_some()
        };
        let nearest =
            of_unit(Form::Package).filter(|(file, home)| is_above(file, home)).max_by_key(|(file, _)| file.len());
        let sibling = of_unit(Form::Module).next();
        let has_details = nearest.or(sibling).is_some_and(|(_, home)| home.marker.has_details);
        let (file, form, name) = match options.per_module.unwrap_or(nearest.is_none() && sibling.is_some()) {
            true => (format!("{}.{FILE_NAME}", info.path.trim_end_matches(".py")), Form::Module, info.name.to_string()),
            false => {
                let file = nearest.map_or_else(|| path::join(&unit.folder, FILE_NAME), |(file, _)| file.clone());
                (file, Form::Package, unit.name.clone())
            }
        };
        let is_empty = || !audit.code.is_broken(module) && audit.code.offers(module).by_name.is_empty();
        let existing = audit.shelf.get(&file).and_then(Result::ok);
        match existing.as_ref().filter(|_| !self.by_path.contains_key(&file)) {
            _ if form == Form::Module && is_empty() => {}
            Some(foreign) if options.adopt != Some(true) => {
                self.homeless.extend((!is_empty()).then(|| (module, Rc::clone(foreign))))
            }
            _ => {
                let marker = Marker { form, name: name.clone(), has_details };
                let home = self.by_path.entry(file.clone()).or_insert(Home {
                    existing,
                    marker,
                    modules: BTreeMap::new(),
                    units: BTreeSet::new(),
                });
                // No section was found under the marker's name, so nothing says that the name is right.
                if home.units.is_empty() && home.modules.is_empty() && home.marker.form == form {
                    home.marker.name = name;
                }
                home.modules.insert(home.name_of(project, &file, module), module);
            }
        }
    }
}

impl Home {
    fn generated(project: &Project, contract: &Rc<Contract>, marker: &Marker) -> Self {
        let sections = sections(contract);
        let found: Vec<_> =
            sections.iter().filter_map(|section| Some((section, section.module(project, contract, marker)?))).collect();
        let mut marker = marker.clone();
        if let Some((section, module)) = found.iter().find(|(section, module)| section.is_misnamed(project, *module)) {
            let (actual, inner) =
                (&project.info(*module).name, section.name.strip_prefix(&marker.name).unwrap_or_default());
            marker.name = actual.strip_suffix(inner).unwrap_or(actual).to_owned();
        }
        let mut home =
            Self { existing: Some(Rc::clone(contract)), marker, modules: BTreeMap::new(), units: BTreeSet::new() };
        home.units = found.iter().map(|&(_, module)| Unit::of(project, module)).collect();
        home.modules =
            found.iter().map(|&(_, module)| (home.name_of(project, &contract.path, module), module)).collect();
        home
    }

    /// None for a file that is not about this code.
    fn adopted(audit: &Audit, contract: &Rc<Contract>) -> Option<Self> {
        let (project, layout) = (audit.code.project, &audit.code.project.sources.layout);
        let own = audit.verdicts.iter().filter(|verdict| Rc::ptr_eq(&verdict.contract, contract));
        let modules: Vec<_> =
            own.filter_map(|verdict| verdict.module).filter(|&module| project.sources.is_public(module)).collect();
        let first = project.info(*modules.first()?);
        let (form, name) = match module_file(&contract.path) {
            Some(_) => (Form::Module, first.name.to_string()),
            None => {
                let folder =
                    layout.all().map(|module| project.info(module)).find(|info| info.location == contract.folder());
                let is_package =
                    |info: &&crate::project::ModuleInfo| first.name.starts_with(&*info.name) && info.root == first.root;
                (Form::Package, folder.filter(is_package).map(|info| info.name.to_string()).unwrap_or_default())
            }
        };
        let units = modules.iter().map(|&module| Unit::of(project, module)).collect();
        let mut home = Self {
            existing: Some(Rc::clone(contract)),
            marker: Marker { form, name, has_details: false },
            modules: BTreeMap::new(),
            units,
        };
        home.modules = modules.iter().map(|&module| (home.name_of(project, &contract.path, module), module)).collect();
        Some(home)
    }

    /// The contract may have been written with another folder as DIR, and its names go on as they began.
    fn name_of(&self, project: &Project, file: &str, module: ModuleId) -> String {
        let (info, package) = (project.info(module), &self.marker.name);
        match path::relative_to(&info.location, path::parent(file)) {
            _ if package.is_empty() => info.name.to_string(),
            Some(inner) if self.marker.form == Form::Package && !inner.is_empty() => {
                format!("{package}.{}", inner.replace('/', "."))
            }
            _ => package.clone(),
        }
    }
}
