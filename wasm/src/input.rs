//! What a host passes in.

use greenproof_core::change::Change;
use greenproof_core::check::Subject;
use greenproof_core::files::{Slot, Source, Tree};
use greenproof_core::{Error, Result};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** One state of a folder. */
export interface HostTree {
  name: string;
  /** Relative, with `/`, and joined by NUL, because one string crosses faster than many. */
  paths: string;
  /** Throws an error whose message names the file and the cause. The bytes are copied at once. */
  read(path: string): Uint8Array;
  /** What was remembered of a file with the same content: empty if nothing yet, and undefined if nothing can be. */
  recall?(path: string): Uint8Array | undefined;
  remember?(path: string, facts: Uint8Array): void;
  /** While this stays the same, the file's syntax is kept between calls. It must change whenever the content does. */
  version?(path: string): string | undefined;
  /** The process ends after this call, so no memory need be freed. */
  isLastRun?: boolean;
}

export interface HostFile {
  name: string;
  bytes: Uint8Array;
}

/** With neither `before` nor `patch`, there is only the tree. */
export interface HostChange {
  after: HostTree;
  before?: HostTree | undefined;
  patch?: HostFile | undefined;
  /** The only files that may differ, to be compared. By default, all. */
  suspects?: string[];
  /** Further files that are known to differ, and so need not be read. */
  changed?: string[];
  /** The user named no change, and this is what is not committed yet. */
  uncommitted?: boolean;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostTree")]
    pub type HostTree;
    #[wasm_bindgen(method, getter)]
    fn name(this: &HostTree) -> String;
    #[wasm_bindgen(method, getter)]
    fn paths(this: &HostTree) -> String;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_bytes(this: &HostTree, path: &str) -> std::result::Result<Vec<u8>, js_sys::Error>;

    #[wasm_bindgen(method, getter, js_name = recall)]
    fn recaller(this: &HostTree) -> JsValue;
    #[wasm_bindgen(method, js_name = recall)]
    fn recall_bytes(this: &HostTree, path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = remember)]
    fn remember_bytes(this: &HostTree, path: &str, facts: Vec<u8>);

    #[wasm_bindgen(method, getter, js_name = version)]
    fn versioner(this: &HostTree) -> JsValue;
    #[wasm_bindgen(method)]
    fn version(this: &HostTree, path: &str) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = isLastRun)]
    fn last_run(this: &HostTree) -> Option<bool>;

    #[wasm_bindgen(typescript_type = "HostFile")]
    pub type HostFile;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &HostFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &HostFile) -> Vec<u8>;

    #[wasm_bindgen(typescript_type = "HostChange")]
    pub type HostChange;
    #[wasm_bindgen(method, getter)]
    pub fn after(this: &HostChange) -> HostTree;
    #[wasm_bindgen(method, getter)]
    fn before(this: &HostChange) -> Option<HostTree>;
    #[wasm_bindgen(method, getter)]
    fn patch(this: &HostChange) -> Option<HostFile>;
    #[wasm_bindgen(method, getter)]
    fn suspects(this: &HostChange) -> Option<Vec<String>>;
    #[wasm_bindgen(method, getter)]
    fn changed(this: &HostChange) -> Option<Vec<String>>;
    #[wasm_bindgen(method, getter)]
    fn uncommitted(this: &HostChange) -> Option<bool>;
}

impl HostTree {
    pub fn tree(self) -> Tree {
        let paths = self.paths().split_terminator('\0').map(str::to_owned).collect();
        let (has_cache, is_warm) = (self.recaller().is_function(), self.versioner().is_function());
        Tree::new(self.name(), paths, HostSource { has_cache, is_warm, tree: self })
    }
}

struct HostSource {
    tree: HostTree,
    has_cache: bool,
    is_warm: bool,
}

impl Source for HostSource {
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.tree.read_bytes(path).map_err(|error| Error::input(error.message()))
    }

    fn recall(&self, path: &str) -> Option<Vec<u8>> {
        self.has_cache.then(|| self.tree.recall_bytes(path)).flatten()
    }

    fn remember(&self, path: &str, facts: &[u8]) {
        self.tree.remember_bytes(path, facts.to_vec());
    }

    fn is_last_run(&self) -> bool {
        self.tree.last_run() == Some(true)
    }

    fn slot(&self, path: &str) -> Option<Slot> {
        Some(crate::warm::slot(path, self.is_warm.then(|| self.tree.version(path))??))
    }
}

impl HostChange {
    pub fn change(&self) -> Result<Option<Change>> {
        let mut change = match (self.before(), self.patch(), self.suspects()) {
            (None, None, _) => return Ok(None),
            (Some(_), Some(_), _) => return Err(Error::usage("give `before` or `patch`, not both")),
            (None, Some(patch), _) => Change::from_patch(self.after().tree(), &patch.name(), &patch.bytes())?,
            (Some(before), None, None) => Change::between(before.tree(), self.after().tree())?,
            (Some(before), None, Some(suspects)) => Change::among(before.tree(), self.after().tree(), suspects)?,
        };
        change.paths.extend(self.changed().unwrap_or_default());
        change.paths.sort_unstable();
        change.paths.dedup();
        Ok(Some(change))
    }

    pub fn subject(&self) -> Result<Subject> {
        Ok(match self.change()? {
            None => Subject::Tree(self.after().tree()),
            Some(edits) if self.is_uncommitted() => Subject::Uncommitted(edits),
            Some(edits) => Subject::Change(edits),
        })
    }

    pub fn is_uncommitted(&self) -> bool {
        self.uncommitted() == Some(true)
    }
}

/// A plain JavaScript value. Errors call it `name`.
pub fn value<T: DeserializeOwned>(name: &str, value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let cause = JsValue::from(error).unchecked_into::<js_sys::Error>().message();
        Error::usage(format!("`{name}`: {cause}"))
    })
}

pub fn list<T: DeserializeOwned>(name: &str, items: &JsValue) -> Result<Vec<T>> {
    let items = items.dyn_ref::<js_sys::Array>().ok_or_else(|| Error::usage(format!("`{name}` must be an array")))?;
    items.iter().enumerate().map(|(index, item)| value(&format!("{name}[{index}]"), item)).collect()
}
