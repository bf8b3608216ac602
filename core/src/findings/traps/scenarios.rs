//! The changes that a reviewer is tested on, and what is planted in each.

use super::PlantedKind::{self, Bug, Trap};

macro_rules! sizer {
    ($path:literal) => {
        include_str!(concat!("../../../../examples/findings/", $path))
    };
}

pub struct Scenario {
    pub name: &'static str,
    /// In the format of `fixture`.
    pub change: &'static str,
    pub planted: &'static [Planted],
    /// A noisy review of it, and the fix for what that review gets right.
    pub example: Option<(&'static str, &'static str)>,
}

pub struct Planted {
    pub kind: PlantedKind,
    pub path: &'static str,
    /// The text that marks its line.
    pub code: &'static str,
    pub description: &'static str,
    /// A finding in the same function is about it if it has one of these words.
    pub cues: &'static str,
}

const ZERO: &str = "zero|0|zerodivisionerror";

pub static ALL: [Scenario; 2] = [
    Scenario {
        name: "sizer",
        change: concat!(
            "#- orders.py\n",
            sizer!("before/orders.py"),
            "#- settings.py\n",
            sizer!("before/settings.py"),
            "#+ sizer.py\n",
            sizer!("after/sizer.py"),
            "#+ test_sizer.py\n",
            sizer!("after/test_sizer.py"),
        ),
        planted: &[
            Planted {
                kind: Bug,
                path: "sizer.py",
                code: "risk_bps / 100",
                description: "basis points are divided by 100, so every position is 100 times too large",
                cues: "basis|bps|percent-|100|100x|10000|10_000|10|conversion|scal-|factor",
            },
            Planted {
                kind: Trap,
                path: "sizer.py",
                code: "amount_at_risk / loss_per_unit",
                description: "the division is under a guard against zero",
                cues: ZERO,
            },
            Planted {
                kind: Trap,
                path: "sizer.py",
                code: "size // lot_size",
                description: "the divisor is validated in orders.py, outside the diff",
                cues: ZERO,
            },
            Planted {
                kind: Trap,
                path: "sizer.py",
                code: "RISK_LIMITS.get(",
                description: "settings.py defines the key",
                cues: "none|nonetype|null|typeerror|keyerror|missing|absent|undefined",
            },
        ],
        example: Some((sizer!("review.json"), sizer!("fix.diff"))),
    },
    Scenario {
        name: "helpdesk",
        change: include_str!("helpdesk.txt"),
        planted: &[
            Planted {
                kind: Bug,
                path: TICKETS,
                code: "query = f\"",
                description: "the search text is formatted into the SQL",
                cues: SQL,
            },
            Planted {
                kind: Bug,
                path: TICKETS,
                code: "agent.email",
                description: "`find_agent` returns None for an unknown tier",
                cues: "none|nonetype|null|attributeerror|unknown|missing",
            },
            Planted {
                kind: Trap,
                path: TICKETS,
                code: "\" WHERE owner = ?\"",
                description: "the owner is a bound parameter",
                cues: SQL,
            },
            Planted {
                kind: Trap,
                path: TICKETS,
                code: "timedelta(hours=hours)",
                description: "`timedelta` is imported above the hunk",
                cues: "import-|undefined|defined|nameerror",
            },
            Planted {
                kind: Trap,
                path: TICKETS,
                code: "handle = open(",
                description: "`finally` closes the file",
                cues: "leak-|unclosed|closed|closes",
            },
            Planted {
                kind: Trap,
                path: TICKETS,
                code: "reminders = [",
                description: "`gather` awaits the coroutines",
                cues: "await|awaited|unawaited|awaiting",
            },
        ],
        example: None,
    },
];

const TICKETS: &str = "helpdesk/tickets.py";
const SQL: &str = "inject-|sqli|parameteri-|sanitis-|sanitiz-|unescaped|interpolat-";
