use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::change::Change;
use crate::files::Tree;

const EDIT: &str = "--- a/shop/tax.py\n+++ b/shop/tax.py\n@@ -1,2 +1,2 @@\n # tax\n-RATE = 1\n+RATE = 2\n";
const TAX: (&str, &str) = ("shop/tax.py", "# tax\nRATE = 2\n");
const TAX_BEFORE: &str = "shop/tax.py: # tax\nRATE = 1\n";

fn tree(files: &[(&str, impl AsRef<[u8]>)]) -> Tree {
    let files: BTreeMap<_, _> = files.iter().map(|(path, text)| (path.to_string(), text.as_ref().to_vec())).collect();
    Tree::new("api", files.keys().cloned().collect(), files)
}

/// Each changed file as it was before, or the error.
fn undone(files: &[(&str, &str)], patch: impl AsRef<[u8]>) -> String {
    let change = match Change::from_patch(tree(files), "x.diff", patch.as_ref()) {
        Ok(change) => change,
        Err(error) => return error.message,
    };
    let text = |path| change.before.read_text(path).unwrap_or_else(|_| "absent\n".into());
    change.paths.iter().map(|path| format!("{path}: {}", text(path))).collect()
}

#[track_caller]
fn refused(files: &[(&str, &str)], patch: &str, cause: &str) {
    let result = undone(files, patch);
    assert!(result.contains(cause), "{result}");
}

#[test]
fn finds_the_prefix() {
    for (old, new) in [("a/", "b/"), ("", ""), ("./", "./"), ("/tmp/v1/", "/tmp/v2/"), ("../old/", "./")] {
        let patch = EDIT.replace("a/", old).replace("b/", new);
        assert_eq!(undone(&[TAX], patch), TAX_BEFORE, "{old} {new}");
    }
    assert_eq!(undone(&[TAX], EDIT.replace("a/shop/tax.py", "shop/tax.py.orig").replace("b/", "")), TAX_BEFORE);
}

#[test]
fn keeps_to_its_folder_of_a_monorepo() {
    let file = |path: &str| format!("diff --git a/{path} b/{path}\n{}", EDIT.replace("shop/tax.py", path));
    let patch = file("services/api/shop/tax.py") + &file("services/web/shop/tax.py") + &file("setup.py");
    assert_eq!(undone(&[TAX, ("setup.py", "other\n")], patch), TAX_BEFORE);
}

#[test]
fn reads_a_diff_as_windows_saves_it() {
    let patch = format!("diff --git a/shop/tax.py b/shop/tax.py\n{EDIT}").replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{patch}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [patch.clone().into_bytes(), format!("\u{feff}{patch}").into(), utf16, patch.trim_end().into()] {
        assert_eq!(undone(&[TAX], saved), TAX_BEFORE);
    }
    assert_eq!(undone(&[("shop/tax.py", "# tax\r\nRATE = 2\r\n")], EDIT), "shop/tax.py: # tax\r\nRATE = 1\r\n");
}

#[test]
fn keeps_bytes_that_are_not_utf8() {
    let patch = b"--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-s = '\xe9'\n+s = '\xe8'\n";
    let change = Change::from_patch(tree(&[("m.py", b"s = '\xe8'\n")]), "x.diff", patch).unwrap();
    assert_eq!(change.before.read("m.py").unwrap(), b"s = '\xe9'\n");
}

#[test]
fn reads_missing_files_of_diff_n_as_absent() {
    let patch =
        "--- a/new.py\t1970\n+++ b/new.py\n@@ -0,0 +1 @@\n+n\n--- a/old.py\n+++ b/old.py\t1970\n@@ -1 +0,0 @@\n-o\n";
    assert_eq!(undone(&[("new.py", "n\n")], patch), "new.py: absent\nold.py: o\n");
}

#[test]
fn refuses_a_patch_that_is_not_applied() {
    refused(&[("shop/tax.py", "# tax\nRATE = 1\n")], EDIT, "shop/tax.py does not match");
    refused(&[("shop/cart.py", "")], EDIT, "shop/tax.py is missing");
    refused(&[("m.py", "x\n")], "--- a/m.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n", "m.py is still there");
    refused(&[("m.py", "x\ny\n")], "--- /dev/null\n+++ b/m.py\n@@ -0,0 +1 @@\n+x\n", "has more than");
    for hunk in ["@@ -1,2 +1 @@\n x\n-y\n", "@@ -1,2 +1 @@\n-x\n y\n", "@@ -2 +1,0 @@\n-y\n"] {
        refused(&[("m.py", "x\ny\n")], &format!("--- a/m.py\n+++ b/m.py\n{hunk}"), "does not match");
    }
}

#[test]
fn refuses_what_it_would_read_only_in_part() {
    refused(&[TAX], "", "not a usable diff");
    refused(&[TAX], &format!("{EDIT}-LOST = 1\n"), "line 7");
    refused(&[TAX], &format!("{EDIT}junk\n@@ -9 +9 @@\n-a\n+b\n"), "line 8");
    refused(&[TAX], &format!("Only in a/shop: gone.py\n{EDIT}"), "diff -ruN");
    refused(&[TAX], "--- a/shop/tax.py\n+++ b/shop/tax.py\n@@@ -1 -1 +1 @@@\n", "line 3");
    refused(&[TAX], "--- a/shop/tax.py\n+++ b/shop/tax.py\n", "no hunk");
}

proptest! {
    #[test]
    fn undoes_any_edit(before in "([abc]\n){1,12}d?", after in "([abc]\n){1,12}d?", context in 1..4usize) {
        prop_assume!(before != after);
        let mut options = diffy::DiffOptions::new();
        options.set_context_len(context).set_original_filename("a/m.py").set_modified_filename("b/m.py");
        let patch = options.create_patch(&before, &after).to_string();
        prop_assert_eq!(undone(&[("m.py", &after)], patch), format!("m.py: {before}"));
    }

    #[test]
    fn survives_damage(at in 0..EDIT.len(), cut in 0..9usize, junk in "[-+@ ,/\\\\\n0-9\"é]{0,6}") {
        let damaged = [&EDIT[..at], &junk, EDIT.get(at + cut..).unwrap_or("")].concat();
        prop_assert!(!undone(&[TAX], damaged).contains("RATE = 2\nRATE"));
    }
}
