//! Weights are read, ordered, rounded and written as decimals are on paper.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Scale, Weight};

fn weight(text: &str) -> Weight {
    text.parse().unwrap()
}

#[test]
fn every_spelling_displays_as_a_plain_decimal() {
    let spellings = [
        ("007.250", "7.25"),
        ("+.5", "0.5"),
        ("5.", "5"),
        ("-0.0", "0"),
        ("0e9999", "0"),
        ("1.5E3", "1500"),
        ("25e-4", "0.0025"),
        ("Infinity", "inf"),
        ("100000000000000000000000", "100000000000000000000000"),
        ("0.30000000000000000000000001", "0.3000000000000000001"),
    ];
    for (text, shown) in spellings {
        assert_eq!(weight(text).to_string(), shown);
    }
    assert_eq!(Weight::INFINITY.to_f64(), f64::INFINITY);
}

#[test]
fn what_is_no_weight_is_refused_with_its_flaw() {
    let flaws = [
        (&[""][..], "missing"),
        (&["-1", "-inf", "-1e-9"], "negative"),
        (&["NaN", ".", "e5", "1e", "1.2.3", "1,5", "--1", " 1", "0x10"], "not a number"),
        (&["1e999", "1e-999"], "out of range"),
    ];
    for (texts, flaw) in flaws {
        for text in texts {
            let message = text.parse::<Weight>().unwrap_err().to_string();
            assert!(message.contains(flaw), "{text}: {message}");
        }
    }
}

#[test]
fn halves_round_up_on_the_decimal_as_written() {
    // As floats, 1.005 is below its half, and the last is at it.
    let texts = ["1.005", "2.675", "0.004", "0.005", "1e-300", "1.00499999999999999999999"];
    assert_eq!(texts.map(|text| weight(text).units(2)), [101, 268, 0, 1, 0, 100].map(Some));
    assert_eq!(weight("2e17").units(2), None);
}

#[test]
fn sums_are_exact_up_to_nineteen_digits() {
    let sum = |a, b| weight(a).checked_add(weight(b)).unwrap().to_string();
    assert_eq!([sum("0.1", "0.2"), sum("0", "7"), sum("9.5", "0.5")], ["0.3", "7", "10"]);
    assert_eq!([sum("1e-18", "1"), sum("1e-300", "1")], ["1.000000000000000001", "1"]);
    assert_eq!(sum("inf", "1"), "inf");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn floats_keep_their_value_and_their_order(a in 0.0..f64::MAX, b in 0.0..2.0, power in -30..30) {
        let floats = [a, b, b * 10f64.powi(power), 0.0];
        let weights = floats.map(|float| Weight::try_from(float).unwrap());
        prop_assert_eq!(weights.map(Weight::to_f64), floats);
        for (one, other) in [(0, 1), (1, 2), (2, 3)] {
            prop_assert_eq!(weights[one].cmp(&weights[other]), floats[one].total_cmp(&floats[other]));
        }
    }

    #[test]
    fn a_cost_gives_the_float_nearest_to_its_decimal(units in 0..1u64 << 53, decimals in 0..=18u32) {
        let scale = Scale { decimals, free_bits: 3 };
        let nearest: f64 = format!("{units}e-{decimals}").parse()?;
        prop_assert_eq!(scale.to_f64(scale.cost(units)), nearest);
        prop_assert_eq!(scale.weight(scale.cost(units)).to_string().parse(), Ok(nearest));
    }
}
