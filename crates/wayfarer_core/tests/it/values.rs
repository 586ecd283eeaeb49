use wayfarer_core::Value;

#[test]
fn a_decimal_is_shown_without_binary_noise() {
    let tenths = |count| (0..count).fold(0.0, |sum, _| sum + 0.1);
    for (number, shown) in [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (100.1 - 100.0, "0.1"),
        (1.1 * 1.1, "1.21"),
        (-0.7 - 0.1, "-0.8"),
        (0.3 - 0.1 - 0.2, "0"),
        (1_234_567.1 + 0.2, "1234567.3"),
        (tenths(10), "1"),
        (tenths(1000), "100"),
        (0.1_f32.into(), "0.1"),
    ] {
        assert_eq!(Value::Decimal(number).to_string(), shown);
    }
}

#[test]
fn a_decimal_keeps_the_digits_that_mean_something() {
    for number in [1e-12, 2.5, 1.0 / 3.0, 123_456_789_012.345, 1e300, f64::NAN] {
        assert_eq!(Value::Decimal(number).to_string(), number.to_string());
    }
}
