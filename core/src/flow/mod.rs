//! Code in a normal form, and what is known at each point of it on every path.
//!
//! A `Builder` turns syntax into `Term`s, in which spelling, temporaries and chosen helpers are gone. Two bodies with
//! one `hash` do the same thing, however their branches are nested. `steps` lists a body's statements, each with the
//! conditions that hold when it runs.

mod assertions;
mod builder;
mod fingerprint;
mod idioms;
mod inlining;
mod locals;
mod loops;
mod names;
mod operators;
mod order;
mod passing;
pub mod paths;
mod sight;
mod simplify;
mod statements;
mod steps;
mod term;
mod unbound;
mod variables;

pub use builder::{Builder, Lens};
pub use locals::Renaming;
pub use names::{constant_value, is_set_elsewhere};
pub use simplify::function as simplify;
pub use steps::{Condition, Path, Step, Steps};
pub use term::{Exit, Kind, Origin, Term};
pub use unbound::unbound_reads;
