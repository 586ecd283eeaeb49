//! Lines that run after the game has been won or lost.

use super::*;

fn with(steps: &str) -> String {
    format!(
        r#"(name: "a", trigger: Command(["jump"]), actions: [{steps}]),
        (name: "die", trigger: Command(["die"]), actions: ["lose Dead."]),
        (name: "credits", trigger: Command(["credits"]), actions: ["variable_math n,+,1", "say {{n}}"])"#
    )
}

#[test]
fn an_event_that_goes_on_after_the_ending_is_found() {
    for (steps, at, words) in [
        (
            r#""lose Ouch.", "say You land.""#,
            "lose",
            "`say You land.` still runs",
        ),
        (r#""win", "wait 1", "add_score 5""#, "win", "`add_score 5`"),
        (r#""win", "set_variable n,1""#, "win", "`set_variable n,1`"),
        (r#""win", (choice: [(text: "Again")])"#, "win", "`Again`"),
        (
            r#"(if: ["is_dark"], then: ["lose"]), "win""#,
            "lose",
            "`win`",
        ),
        (
            r#"(choice: [(text: "A", then: [(if: ["is_dark"], then: ["lose"])]), (text: "B")]), "teleport bank""#,
            "lose",
            "`teleport bank`",
        ),
        (
            r#""call die", "dialog Hello.""#,
            "call die",
            "`dialog Hello.`",
        ),
        (
            r#"(while: [], do: [(choice: [(text: "A", then: ["win"])])])"#,
            "win",
            "repeats",
        ),
    ] {
        assert_events(&with(steps), &[("after-ending", &format!("\"{at}"), words)]);
    }
}

#[test]
fn an_ending_may_be_staged_or_stop_its_event() {
    for steps in [
        r#""say Bye.", "win", "lock_controls", "fade_out", "wait 2", "call credits""#,
        r#"(if: ["is_dark"], then: ["lose"], else: ["say You land.", "win"])"#,
        r#"(choice: [(text: "A", then: ["lose"]), (text: "B", then: ["say Safe."])])"#,
        r#"(if: ["is_dark"], then: ["lose"]), (if: ["not game_over"], then: ["say Safe."]), "clear_variable n""#,
        r#"(if: ["is_dark"], then: ["lose", "return"]), "say You land.""#,
        r#"(if: ["is_dark"], then: ["lose", "cancel_event a"]), "say You land.""#,
        r#"(while: ["not game_over"], do: [(choice: [(text: "A", then: ["win"])])])"#,
        r#"(while: [], do: [(choice: [(text: "A", then: ["win", "break"])])])"#,
    ] {
        assert_events(&with(steps), &[]);
    }
}

#[test]
fn the_lines_after_an_ending_do_run() {
    let folder = GameFolder::new(WORLD, &with(r#""lose Ouch.", "say You land.""#));
    assert!(folder.play().line("jump").text.ends_with("You land."));
}
