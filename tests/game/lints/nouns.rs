//! Words of a phrase that nothing answers to.

use super::*;

fn command(phrases: &str) -> String {
    format!(r#"(name: "a", trigger: Command([{phrases}]), actions: ["say The lantern glows."]),"#)
}

#[test]
fn a_noun_that_nothing_answers_to_is_found() {
    for (phrases, words) in [
        (r#""rub lmap", "polish lmap""#, "did you mean `lamp`?"),
        (r#""rub lamp", "turn latchky""#, "did you mean `latchkey`?"),
        (
            r#""take irn key", "take irron key""#,
            "did you mean `iron`?",
        ),
        (
            r#""take the lantern""#,
            "`lantern`, in the phrase `take the lantern`",
        ),
        (r#""put * on shelf""#, "`shelf`"),
        (
            r#""use elixir", "read elixir", "menu""#,
            "no thing has this name",
        ),
    ] {
        assert_events(&command(phrases), &[("unknown-noun", "Command", words)]);
    }
}

#[test]
fn a_phrase_may_use_words_that_name_no_thing() {
    for phrases in [
        r#""say xyzzy", "pull lever", "lmap""#,
        r#""go home""#,
        r#""take {thing}", "put {thing} in box""#,
        r#""pick fight""#,
        r#""light fire""#,
        r#""examine gull""#,
        r#""take 2 coins""#,
        r#""take all""#,
        r#""look north""#,
        r#""open door""#,
        r#""look under box""#,
        r#""talk to ADA""#,
        r#""take lamp", "take lantern""#,
    ] {
        assert_events(&command(phrases), &[]);
    }
    let mention = r#"(name: "b", actions: ["say A lantérn hangs by a ramp."])"#;
    for phrases in [r#""take lantern""#, r#""climb ramp""#] {
        assert_events(&(command(phrases) + mention), &[]);
    }
}

#[test]
fn synonyms_joined_in_one_phrase_are_found() {
    for (phrases, words) in [
        (r#""rub/polish lamp""#, "`/` is read as a space"),
        (r#""rub lamp", "put lamp in / on box""#, "`put lamp in / on"),
        (r#""rub lamp|take lamp""#, "`|` is read as a space"),
    ] {
        assert_events(&command(phrases), &[("joined-phrases", "Command", words)]);
    }
    assert_events(&command(r#""dial 1/2""#), &[]);
}

#[test]
fn a_phrase_that_acts_on_a_thing_from_anywhere_is_found() {
    let event = |fields: &str, line: &str| {
        format!(
            r#"(name: "e", trigger: Command(["polish iron key"]), {fields} actions: ["{line}"])"#
        )
    };
    assert_events(
        &event("", "win"),
        &[("no-reach", "Command", "`in_reach key`")],
    );
    assert_events(&event("", "say It gleams."), &[]);
    assert_events(&event("", "give_item key"), &[]);
    for fields in [
        r#"room: "quay","#,
        r#"conditions: ["in_reach key"],"#,
        r#"conditions: ["has_item key"],"#,
    ] {
        assert_events(&event(fields, "win"), &[]);
    }
}
