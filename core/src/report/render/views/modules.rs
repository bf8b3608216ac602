//! What reaches each module, after an audit: the counts, and the modules that the product does not reach.

use crate::report::plural;
use crate::report::render::page::{BOLD, DIM, PLAIN, Page};
use crate::wiring::{ModuleReach, Reach};

/// More modules than this are folded.
const SHOWN: usize = 20;

pub fn write(page: &mut Page, modules: &[ModuleReach]) {
    let mut product: Vec<_> = modules.iter().filter(|module| !module.is_test).collect();
    if product.is_empty() {
        return;
    }
    product.sort_by_key(|module| std::cmp::Reverse(module.reach));
    let kinds = product.chunk_by(|one, other| one.reach == other.reach).rev();
    let counts: Vec<_> = kinds.map(|kind| format!("{} {}", kind.len(), label(kind[0].reach))).collect();
    page.gap();
    page.line(&[(BOLD, &plural(product.len(), "module")), (PLAIN, &format!(" outside tests: {}", counts.join(", ")))]);

    let is_verbose = page.options.verbose;
    product.retain(|module| is_verbose || module.reach >= Reach::TestOnly);
    let shown = if is_verbose { product.len() } else { product.len().min(SHOWN) };
    for module in &product[..shown] {
        let reason = module.reason.as_ref().map(|reason| format!("  {reason}")).unwrap_or_default();
        page.line(&[(PLAIN, &format!("  {:9}  {}", label(module.reach), module.path)), (DIM, &reason)]);
    }
    if shown < product.len() {
        page.line(&[(PLAIN, &format!("  {} more", product.len() - shown)), (DIM, "; --verbose shows them")]);
    }
}

fn label(reach: Reach) -> &'static str {
    match reach {
        Reach::Reached => "reached",
        Reach::Unchecked => "unchecked",
        Reach::TestOnly => "test-only",
        Reach::Dead => "dead",
    }
}
