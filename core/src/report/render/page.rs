//! Terminal text under construction. Whatever is written through it is made visible first.

use anstyle::{AnsiColor, Style};

use super::{RenderOptions, escape};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::BrightRed.on_default().bold();
pub const GREEN: Style = AnsiColor::BrightGreen.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

pub struct Page<'a> {
    pub options: &'a RenderOptions,
    text: String,
}

impl<'a> Page<'a> {
    pub(super) fn new(options: &'a RenderOptions) -> Self {
        Self { options, text: String::new() }
    }

    pub fn line(&mut self, spans: &[(Style, &str)]) {
        for &(style, text) in spans {
            let style = if self.options.color { style } else { PLAIN };
            self.text.push_str(&format!("{style}{}{style:#}", escape::visible(text)));
        }
        self.text.push('\n');
    }

    /// One empty line, unless the page is empty or already ends with one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(super) fn snippet(&mut self, group: annotate_snippets::Group<'_>) {
        use annotate_snippets::Renderer;
        let renderer = if self.options.color { Renderer::styled() } else { Renderer::plain() };
        self.text.push_str(&renderer.render(&[group]));
        self.text.push_str("\n\n");
    }

    pub(super) fn finish(self) -> String {
        self.text
    }
}
