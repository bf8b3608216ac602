//! A textarea over an invisible copy of its text. The copy sets its height and carries line numbers and marks,
//! so they follow wrapped lines with no scrolling to keep in step.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlTextAreaElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::severity_name;
use crate::report::Severity;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub text: AttrValue,
    /// Lines to colour. The first mark of a line wins.
    pub marks: Vec<(u32, Severity)>,
    /// A line to move the caret to.
    pub reveal: Option<u32>,
    pub on_edit: Callback<String>,
    pub on_revealed: Callback<()>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let textarea = use_node_ref();
    let lines = use_node_ref();
    {
        let (textarea, lines, on_revealed) = (textarea.clone(), lines.clone(), props.on_revealed.clone());
        use_effect_with(props.reveal, move |&line| {
            if let (Some(line), Some(textarea), Some(lines)) = (line, textarea.cast(), lines.cast()) {
                reveal(&textarea, &lines, line);
                on_revealed.emit(());
            }
        });
    }

    let oninput =
        props.on_edit.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    html! {
        <div class="editor">
            <div class="sheet">
                <div ref={lines} class="lines" aria-hidden="true">
                    <Lines text={&props.text} marks={props.marks.clone()} />
                </div>
                <textarea
                    ref={textarea}
                    aria-label={&props.label}
                    value={&props.text}
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    autocorrect="off"
                    {oninput}
                />
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct LinesProps {
    text: AttrValue,
    marks: Vec<(u32, Severity)>,
}

/// A component of its own, so that it is drawn only when its text or marks change.
#[component]
fn Lines(props: &LinesProps) -> Html {
    let line = |(number, text): (u32, &str)| {
        let mark = props.marks.iter().find(|(line, _)| *line == number);
        html! { <div class={mark.map(|&(_, severity)| severity_name(severity))}>{ text }</div> }
    };
    (1..).zip(props.text.split('\n')).map(line).collect()
}

fn reveal(textarea: &HtmlTextAreaElement, lines: &Element, line: u32) {
    let index = line.saturating_sub(1);
    let text = textarea.value();
    let offset = text.split_inclusive('\n').take(index as usize).flat_map(str::encode_utf16).count() as u32;
    textarea.set_selection_range(offset, offset).ok();
    textarea.focus().ok();
    if let Some(line) = lines.child_nodes().item(index) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Center);
        line.unchecked_into::<Element>().scroll_into_view_with_scroll_into_view_options(&options);
    }
}
