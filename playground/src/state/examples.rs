//! What each pane opens on, from the repository's `examples` folder.

use super::{Documents, Pane};
use crate::request::Record;

macro_rules! example {
    ($folder:literal: $($path:literal),+) => {
        [$(($path, include_str!(concat!("../../../examples/", $folder, "/", $path)))),+]
    };
}

macro_rules! change {
    ($side:literal) => {
        example!($side: "billing/tax.py", "billing/invoice.py", "billing/__init__.py", "shop/checkout.py",
            "shop/returns.py", "shop/_bank.py", "shop/__init__.py", "tests/test_checkout.py")
    };
}

pub fn documents(pane: Pane) -> Documents {
    let (before, after) = (change!("change/before"), change!("change/after"));
    match pane {
        Pane::Before => Documents::new(before),
        Pane::After => Documents::new(after),
        Pane::Code => Documents::new(after.into_iter().filter(|(path, _)| path.starts_with("billing/"))),
        Pane::Contracts => Documents::new(example!("contract": "billing/INTERFACE.md")),
        Pane::Answer => Documents::new(example!("citations": "answer.md")),
        Pane::Records => {
            let json = include_str!("../../../examples/citations/records.json");
            let records: Vec<Record> = serde_json::from_str(json).expect("the example's records are valid");
            Documents::new(records.into_iter().map(|record| (record.id, record.text)))
        }
    }
}
