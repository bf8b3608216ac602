//! Small transformer models as a WebAssembly module of their own, loaded only when asked for.
//!
//! It knows nothing of Greenproof's analyses: text goes in and numbers come out. The arithmetic is rten's.
//! Another task, such as sentence embeddings, is one more file beside `entailment` over `layers` and `weights`.

mod deberta;
mod entailment;
mod layers;
mod weights;

pub use entailment::Entailment;

/// The error names the file at fault.
type Result<T> = std::result::Result<T, String>;
