//! What can be told of a file without reading it, from a filter of its words that the host kept from an earlier run.

use super::{ModuleId, Sources};
use crate::python::WordFilter;

const STAR_IMPORT: &str = "*";

impl Sources {
    /// False only if the file has none of these whole words.
    pub fn may_have_any<'w>(&self, module: ModuleId, words: impl IntoIterator<Item = &'w str>) -> bool {
        self.kept_filter(module).is_none_or(|filter| words.into_iter().any(|word| filter.may_have(word)))
    }

    /// As `Module::star_imports`.
    pub fn star_imports(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        let may_have_one = self.kept_filter(module).is_none_or(|filter| filter.may_have_mark(STAR_IMPORT));
        may_have_one.then(|| self.module(module).star_imports()).into_iter().flatten()
    }

    fn kept_filter(&self, module: ModuleId) -> Option<&WordFilter> {
        let (host, path) = (self.tree.source(), &self.info(module).path);
        let build = || {
            let source = self.module(module);
            let filter = WordFilter::of(source.text(), source.star_imports().next().map(|_| STAR_IMPORT).as_slice());
            host.remember(path, &filter.to_bytes());
            filter
        };
        let recall = || Some(WordFilter::from_bytes(&host.recall(path)?).unwrap_or_else(build));
        self.files[module.index()].filter.get_or_init(recall).as_ref()
    }
}
