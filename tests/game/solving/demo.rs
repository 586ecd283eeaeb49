//! The win that the solver found for the demo.

use bevy_wayfarer::tools::{self, TestMode};

#[test]
#[ignore = "needs an optimised build"]
fn the_win_that_the_solver_found_replays() {
    let report = tools::test(
        crate::demo::set_up,
        &["assets/demo/win.transcript"],
        TestMode::Compare,
    )
    .unwrap();
    assert!(report.passed(), "{report}");
    assert!(
        include_str!("../../../assets/demo/win.transcript")
            .trim_end()
            .ends_with("won")
    );
}
