//! Random scripts under random interference.

use bevy::prelude::Messages;
use proptest::{prelude::*, test_runner::RngSeed};
use wayfarer_core::prelude::*;

use crate::{saving::transfer, stage::*};

const EVENTS: usize = 5;

fn condition() -> impl Strategy<Value = String> {
    (any::<bool>(), 0..2).prop_map(|(negated, n)| {
        format!(
            r#""{} variable_set v{n}""#,
            if negated { "not" } else { "is" }
        )
    })
}

fn steps() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        3 => (0..4).prop_map(|updates| format!("probe p,{updates}")),
        1 => Just("lock_controls".to_owned()),
        1 => Just("unlock_controls".to_owned()),
        1 => Just("dialog Hello".to_owned()),
        1 => Just("wait 0.3".to_owned()),
        1 => (0..100).prop_map(|n| format!("say {n} {{v0}} {{v1}}")),
        1 => (0..2).prop_map(|n| format!("set_random_variable v{n},true,false")),
        1 => (0..2).prop_map(|n| format!("goto r{n}")),
        2 => (prop_oneof![Just("call"), Just("start_event"), Just("cancel_event")], 0..2).prop_map(|(verb, n)| format!("{verb} e{n}")),
    ];
    let list = |step: BoxedStrategy<String>| {
        prop::collection::vec(step, 0..4).prop_map(|steps| format!("[{}]", steps.join(",")))
    };
    let step = line.prop_map(|line| format!("{line:?}")).prop_recursive(2, 12, 3, move |step| {
        (0..4, condition(), list(step.clone()), list(step)).prop_map(|(block, condition, a, b)| match block {
            0 => format!("(if: [{condition}], then: {a}, else: {b})"),
            1 => format!(r#"(while: [{condition}], do: ["wait 0", (parallel: [{a}])])"#),
            2 => format!(r#"(choice: [(text: "A", if: [{condition}], then: {a}), (text: "B", then: {b})])"#),
            _ => format!("(parallel: [{a}, {b}])"),
        })
    });
    list(step.boxed())
}

fn script() -> impl Strategy<Value = String> {
    let trigger = prop::sample::select(&["Rising", "While", "Enter", "Bell"][..]);
    let event = (
        trigger,
        0..3,
        any::<bool>(),
        prop::option::of(condition()),
        steps(),
    );
    prop::collection::vec(event, EVENTS).prop_map(|events| {
        let events = events.into_iter().enumerate().map(|(n, (trigger, room, background, condition, steps))| {
            // The first two are global, so that any event can name them.
            let room = if n < 2 || room == 2 { "None".into() } else { format!(r#""r{room}""#) };
            let condition = condition.unwrap_or_default();
            format!(r#"(name: "e{n}", room: {room}, trigger: {trigger}, background: {background}, conditions: [{condition}], actions: {steps}),"#)
        });
        events.collect()
    })
}

fn interfere(stage: &mut Stage, how: usize) {
    let mut send = |intent: Intent| stage.world_mut().resource_mut::<Intents>().send(intent);
    match how {
        0..3 => send(Intent::Confirm),
        3..5 => send(Intent::Choose(0)),
        5..7 => stage.enter(["r0", "r1"][how - 5]),
        7 => stage.ring(),
        8..13 => _ = stage.engine().cancel(&format!("e{}", how - 8)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_start_has_one_cleanup_and_no_lock_is_left(
        script in script(),
        edited in script(),
        interference in prop::collection::vec(0..20_usize, 30),
    ) {
        let mut stage = Stage::new(&script);
        let mut open = 0_i32;
        for (frame, how) in interference.into_iter().enumerate() {
            match frame {
                15 => stage.edit(&edited),
                29 => stage.engine().stop(),
                _ => interfere(&mut stage, how),
            }
            for entry in stage.logged_frame() {
                open += i32::from(entry.starts_with("start")) - i32::from(entry.starts_with("cleanup"));
                prop_assert!(open >= 0);
            }
            let running: Vec<_> = stage.engine().running().collect();
            let probes = running.iter().flat_map(|event| &event.lines).filter(|(line, _)| line.starts_with("probe"));
            prop_assert!(open as usize <= probes.count());
            prop_assert!(!running.is_empty() || (!stage.is_locked() && stage.dialogue().current().is_none()));
        }
        prop_assert_eq!((open, stage.engine().running().count()), (0, 0));
        prop_assert!(!stage.is_busy());
    }

    #[test]
    fn a_save_on_any_frame_goes_on_exactly_as_it_would_have(
        script in script(),
        interference in prop::collection::vec(0..20_usize, 30),
        save_at in 1..25_usize,
    ) {
        let (mut original, mut loaded) = (Stage::new(&script), Stage::new(&script));
        loaded.frame();
        for (frame, how) in interference.into_iter().enumerate() {
            if frame == save_at {
                prop_assert_eq!(transfer(&original, &mut loaded), NOTHING);
                loaded.take_log();
            }
            let play = |stage: &mut Stage| {
                interfere(stage, how);
                stage.world_mut().resource_mut::<Messages<Narration>>().clear();
                stage.update();
                // A load shows the open line or question again, so the prompt is compared instead.
                let narration: Vec<_> = stage.world_mut().resource_mut::<Messages<Narration>>().drain().collect();
                let said: Vec<_> = narration.into_iter().filter(|it| frame != save_at || it.kind != NarrationKind::Dialogue).collect();
                (said, stage.take_log(), stage.dialogue().current().cloned(), stage.is_locked(), stage.is_busy())
            };
            let expected = play(&mut original);
            if frame >= save_at {
                prop_assert_eq!(play(&mut loaded), expected, "frame {}", frame);
            }
        }
    }
}
