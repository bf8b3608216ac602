//! The import graph around a change.

use greenproof_core::check::Subject;
use greenproof_core::{fixture, graph};

/// The modules, then the imports, each with what the change did to it.
fn drawn(subject: &Subject, also: &[&str]) -> Vec<String> {
    let also: Vec<_> = also.iter().map(|path| (*path).to_owned()).collect();
    let graph = graph::around(subject, &also).unwrap();
    let name = |index: usize| &graph.modules[index].module;
    let modules = graph.modules.iter().map(|module| (module.module.clone(), module.change));
    let imports = graph.imports.iter().map(|edge| (format!("{} > {}", name(edge.from), name(edge.to)), edge.change));
    let describe = |(text, change): (String, Option<_>)| change.map_or(text.clone(), |done| format!("{text} {done:?}"));
    modules.chain(imports).map(describe).collect()
}

const SHOP: &str = "
    #- shop/__init__.py
    #- shop/tax.py
    import os
    from . import old
    #- shop/old.py
    #- shop/cart.py
    from .tax import add_tax
    #- shop/till.py
    import shop.cart  # tax
    #+ shop/tax.py
    from shop import new
    #+ shop/new.py
    #x shop/old.py
";

#[test]
fn a_change_is_drawn_with_its_importers_and_both_sides_of_its_imports() {
    let expected = [
        "shop.new Created",
        "shop.old Deleted",
        "shop.tax Updated",
        "shop.cart",
        "shop.tax > shop.new Created",
        "shop.tax > shop.old Deleted",
        "shop.cart > shop.tax",
    ];
    assert_eq!(drawn(&Subject::Change(fixture::change(SHOP)), &[]), expected);
}

#[test]
fn without_a_change_the_named_files_are_the_centre() {
    let drawn = drawn(&Subject::Tree(fixture::tree(SHOP)), &["shop/till.py", "README.md"]);
    assert_eq!(drawn, ["shop.till", "shop.cart", "shop.till > shop.cart"]);
}

#[test]
fn a_hub_is_cut_short_and_says_so() {
    let users: String = (0..40).map(|index| format!("#- user{index}.py\nimport hub\n")).collect();
    let change = fixture::change(&format!("#- hub.py\n{users}#+ hub.py\nx = 1\n"));
    let graph = graph::around(&Subject::Change(change), &["user39.py".to_owned()]).unwrap();
    assert_eq!((graph.modules.len(), graph.imports.len(), graph.truncated), (30, 29, true));
    assert_eq!(graph.modules[0].path, "user39.py");
}
