//! What is kept of a hand-written contract when a generated one takes its place.

use super::splice::Splices;
use crate::contract::document::Contract;
use crate::contract::handwritten::statements;
use crate::contract::markdown::Kind;
use crate::report::render::escape::markdown_code;

/// Its prose, as a quotation so that none of it is read as an entry. Each signature gives way to its bare name.
pub fn kept_prose(contract: &Contract) -> Option<String> {
    let mut splices = Splices::default();
    let mut has_prose = false;
    let statements = statements(contract);
    // From the end, so that it is known whether anything is kept below a block.
    let mut holds_prose = vec![false; contract.blocks.len()];
    for (index, block) in contract.blocks.iter().enumerate().rev() {
        let statement = statements[index].as_ref().filter(|statement| statement.is_certain);
        let is_prose = match statement {
            Some(statement) => !statement.description.trim().is_empty(),
            None => !matches!(block.kind, Kind::Heading(_)),
        };
        if !is_prose && !holds_prose[index] {
            splices.remove(contract.own_lines(block));
            continue;
        }
        has_prose = true;
        if let Some(parent) = block.parent {
            holds_prose[parent] = true;
        }
        if let Some((statement, code)) = statement
            .zip(block.code.as_ref())
            .filter(|(statement, code)| statement.text == &block.text[code.in_text.clone()])
        {
            splices.replace(code.in_file.clone(), markdown_code(statement.name()));
        }
    }
    let quoted = |line: &str| if line.is_empty() { ">\n".to_owned() } else { format!("> {line}\n") };
    has_prose.then(|| splices.apply(&contract.text).lines().map(quoted).collect())
}
