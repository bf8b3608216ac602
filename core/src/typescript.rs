//! Keeps the npm package's types equal to the Rust types. `UPDATE=1 cargo test typescript` rewrites them.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

use crate::report::render::{Format, RenderOptions};
use crate::{ErrorKind, api, check, citations, contract, report};

const GENERATED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../wasm/js/generated.ts");

/// The types that cross into JavaScript. Those that they mention follow by themselves.
fn declare_roots(all: &mut Declarations) {
    all.visit::<ErrorKind>();
    all.visit::<Format>();
    all.visit::<RenderOptions>();
    all.visit::<report::Outcome>();
    all.visit::<check::CheckOptions>();
    all.visit::<check::CheckDetail>();
    all.visit::<crate::graph::ModuleGraph>();
    all.visit::<api::Api>();
    all.visit::<contract::WriteOptions>();
    all.visit::<contract::FileChanges>();
    all.visit::<contract::VerifyOptions>();
    all.visit::<contract::VerifyDetail>();
    all.visit::<contract::TestsOptions>();
    all.visit::<contract::TestsDetail>();
    all.visit::<crate::init::InitOptions>();
    all.visit::<crate::init::InitDetail>();
    all.visit::<crate::init::baseline::BaselineDetail>();
    all.visit::<crate::rules::ExplainDetail>();
    all.visit::<crate::findings::FindingsOptions>();
    all.visit::<crate::findings::FindingsDetail>();
    all.visit::<crate::fixes::FixesOptions>();
    all.visit::<crate::fixes::FixesDetail>();
    all.visit::<crate::findings::TrapsOptions>();
    all.visit::<crate::findings::TrapsDetail>();
    all.visit::<citations::BatchRow>();
    all.visit::<citations::CiteDetail>();
    all.visit::<crate::mutation::MutationOptions>();
    all.visit::<crate::mutation::MutationDetail>();
    all.visit::<crate::prove::ProveDetail>();
}

#[derive(Default)]
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_built_in = T::output_path().is_none();
        if is_built_in || !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        let name = T::ident(&self.config);
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        assert!(self.by_name.insert(name.clone(), declaration).is_none(), "two types are named {name}; rename one");
        T::visit_dependencies(self);
    }
}

#[test]
fn generated_types_are_current() {
    let mut all = Declarations::default();
    declare_roots(&mut all);
    let declarations: Vec<String> = all.by_name.into_values().collect();
    let text = format!("// Generated from the Rust types by core/src/typescript.rs.\n\n{}", declarations.join("\n"));
    let current: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(GENERATED, &current).unwrap();
    }
    let committed = std::fs::read_to_string(GENERATED).unwrap().replace("\r\n", "\n");
    assert!(committed == current, "wasm/js/generated.ts is stale: run `UPDATE=1 cargo test typescript`");
}
