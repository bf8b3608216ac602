//! One file for each kind of difference.

pub mod behaviour_changed;
pub mod constant_change;
pub mod default_drift;
pub mod exception_swallowed;
pub mod guard_bypassed;
pub mod guard_removed;
pub mod operation_dropped;
pub mod operator_change;
pub mod sign_flip;
pub mod test_weakened;

use crate::report::Rule;

pub static ALL: [&Rule; 10] = [
    &sign_flip::RULE,
    &operator_change::RULE,
    &default_drift::RULE,
    &constant_change::RULE,
    &guard_removed::RULE,
    &guard_bypassed::RULE,
    &operation_dropped::RULE,
    &exception_swallowed::RULE,
    &test_weakened::RULE,
    &behaviour_changed::RULE,
];
