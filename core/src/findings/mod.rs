//! Which of a reviewer's findings are real: each is derived again from the code.

mod finding;
mod formats;


pub use finding::{Finding, StatedChange};
pub use formats::read;
