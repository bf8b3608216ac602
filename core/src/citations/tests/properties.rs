use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{check, judge};

const FRAGMENTS: &str = "[1]¦[9]¦[1, 9]¦[¦]¦(¦)¦](u)¦[1]: u¦【1】¦\\¦`¦```¦\n¦\n\n¦\r\n¦\r¦\t¦    ¦ ¦ ¦ ¦.¦. ¦。¦!¦:¦\"¦“¦”¦'¦- ¦> ¦# ¦\
    |¦\n|a|b|\n|-|-|\n¦*¦_¦<b>¦<!--¦&amp;¦log¦log¦Log¦e.g¦May¦1¦2021-03-09¦v1.2¦,¦-¦--x¦#¦/¦http://¦é¦e\u{301}¦İ¦한글¦漢¦😀¦\u{a0}¦\0";

fn noise() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..30).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gets_a_report_that_quotes_its_inputs(answer in noise(), other in noise()) {
        let record = format!("{other}\n\n{answer}");
        let report = check(&answer, &[("1", &record)]);
        for verdict in &report.detail.verdicts {
            prop_assert!(answer.replace("\r\n", "\n").contains(&verdict.sentence));
            prop_assert!(!verdict.supported || !verdict.evidence.is_empty());
            for quote in &verdict.evidence {
                prop_assert!(record.replace("\r\n", "\n").contains(&quote.text));
            }
        }
    }

    #[test]
    fn numbers_are_equal_when_their_values_are(a in 0u64..3000, step in 0u64..3, scale in 0u32..6) {
        let (a, b) = (a * 10u64.pow(scale), (a + step) * 10u64.pow(scale));
        let digits = b.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let verdict = judge(&format!("It ran {a} jobs."), &format!("It ran {} jobs.", groups.join(",")));
        prop_assert_eq!(verdict.supported, a == b);
    }

    #[test]
    fn versions_are_equal_when_their_parts_are(a in [0u8..3, 9..12, 0..2], b in [0u8..3, 9..12, 0..2]) {
        let short = if b[2] == 0 { format!("{}.{}", b[0], b[1]) } else { format!("{}.{}.{}", b[0], b[1], b[2]) };
        let verdict = judge(&format!("It broke in v{}.{}.{}.", a[0], a[1], a[2]), &format!("It broke in {short}."));
        prop_assert_eq!(verdict.supported, a == b);
    }
}
