//! What the check knows of words: synonyms, opposites, and the small words that give a sentence its structure.

mod cues;
mod senses;

pub use cues::{Cue, cue_at, may_retract};
pub use senses::{Meaning, Trait, meaning, phrases_after};
