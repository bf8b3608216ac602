//! The playground. `state` knows nothing of browsers and is tested natively; `ui` draws it and runs the worker.

pub mod report;
pub mod request;
pub mod state;
#[cfg(target_family = "wasm")]
mod ui;
