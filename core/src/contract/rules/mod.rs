pub mod drift;
pub mod missing;

use super::document::Contract;

const WRITE: &str = "greenproof contract write";

/// The next step, when `contract` is at fault.
fn remedy(contract: &Contract) -> String {
    match contract.marker {
        Some(_) => format!("if the code is right, run `{WRITE}`"),
        None => format!("edit {}, or have it generated with `{WRITE} --adopt`", contract.path),
    }
}
