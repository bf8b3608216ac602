//! A definition as Python declares it, then its uses by kind.

use super::View;
use super::contract_show::declaration;
use crate::api::Entry;
use crate::python::last_name;
use crate::report::render::brief::{allowance, more, quoted};
use crate::report::render::escape::markdown_block;
use crate::report::render::page::{BOLD, DIM, PLAIN, Page};
use crate::report::render::{RenderOptions, place};
use crate::symbol::{SymbolDetail, SymbolUse, UseKind};

const DOC_LINES_SHOWN: usize = 12;
const MEMBERS_SHOWN: usize = 40;
const USES_SHOWN: usize = 25;
const LESSER_USES_SHOWN: usize = 8;

impl View for SymbolDetail {
    fn command() -> &'static str {
        "symbol"
    }

    fn text(&self, page: &mut Page) {
        write_list(page, "candidates", self.candidates.clone(), MEMBERS_SHOWN);
        if let [definition, members @ ..] = &self.entries[..] {
            write_definition(page, definition);
            write_list(page, "members", members.iter().map(declaration).collect(), MEMBERS_SHOWN);
        }
        for uses in self.uses.chunk_by(|one, other| one.kind == other.kind) {
            let (title, shown) = match uses[0].kind {
                UseKind::Call => ("calls", USES_SHOWN),
                UseKind::Reference => ("other references", USES_SHOWN),
                UseKind::Import => ("imports", LESSER_USES_SHOWN),
                UseKind::Possible => ("possible uses, on a receiver whose class is not certain", LESSER_USES_SHOWN),
            };
            let mut lines: Vec<String> = uses.iter().map(use_line).collect();
            lines.dedup();
            write_list(page, title, lines, shown);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let options = RenderOptions::default();
        let mut page = Page::new(&options);
        self.text(&mut page);
        vec![markdown_block("text", &page.finish())]
    }
}

fn write_definition(page: &mut Page, entry: &Entry) {
    page.gap();
    page.line(&[(BOLD, &entry.symbol), (DIM, &format!("  {}:{}", entry.path, entry.line))]);
    for overload in &entry.overloads {
        page.line(&[(PLAIN, "  @overload "), (PLAIN, overload)]);
    }
    page.line(&[(PLAIN, "  "), (PLAIN, &declaration(entry))]);
    if !entry.raises.is_empty() {
        page.line(&[(PLAIN, "  raises "), (PLAIN, &entry.raises.join(", "))]);
    }
    let doc = entry.doc.iter().flat_map(|doc| doc.lines()).filter(|line| !line.trim().is_empty());
    write_list(page, "docstring", doc.map(str::to_owned).collect(), DOC_LINES_SHOWN);
}

fn use_line(found: &SymbolUse) -> String {
    format!("{} in {}{}", place(&found.location), last_name(&found.within), quoted(&found.location))
}

fn write_list(page: &mut Page, title: &str, lines: Vec<String>, usual: usize) {
    if lines.is_empty() {
        return;
    }
    let shown = allowance(usual, page.options);
    page.gap();
    page.line(&[(BOLD, title), (PLAIN, ":")]);
    for line in lines.iter().take(shown) {
        page.line(&[(PLAIN, "  "), (PLAIN, line)]);
    }
    if lines.len() > shown {
        page.line(&[(DIM, &format!("  {} more; {}", lines.len() - shown, more(page.options)))]);
    }
}
