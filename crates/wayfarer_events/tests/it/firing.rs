//! Triggers that a game's own code fires.

use bevy::prelude::*;
use wayfarer_core::{prelude::*, save::Snapshot};
use wayfarer_events::{Trigger, prelude::*};

use crate::{saving::transfer, stage::*};

#[derive(Params, PartialEq)]
struct Zone {
    name: Id,
}

impl Trigger for Zone {}

fn zone(name: &str) -> Firing {
    Firing::new(Zone { name: name.into() })
}

#[derive(EntityEvent)]
struct Hit {
    entity: Entity,
    damage: i32,
}

const FILE: &str = r#"(
    behaviours: {"guard": (events: [
        (name: "hurt", trigger: Hit, background: true, params: ["damage:int"], actions: ["say {self} {damage}"]),
        (name: "salute", trigger: Called, actions: ["say {self} salutes"]),
    ])},
    events: [
        (name: "cave", trigger: Zone("cave"), params: ["n:int=0"], conditions: ["{n >= 0}"], actions: ["say cave {n}", "wait 0.5"]),
        (name: "hill", trigger: Zone("hill"), once: true, actions: ["say hill"]),
        (name: "echo", trigger: Zone("echo"), conditions: ["{echoes < 3}"], actions: ["variable_math echoes,+,1", "say echo", "echo"]),
        (name: "cellar", room: "cellar", trigger: Zone("cellar"), actions: ["say cellar", "wait 9"]),
        (name: "tally", trigger: Hit, params: ["who:entity=player"], actions: ["set_variable last,{who}"]),
        (name: "ambush", trigger: Called, actions: ["ambush"]),
        (name: "gift", trigger: Called, params: ["n:int"], actions: ["say gift {n}"]),
    ],
)"#;

fn unloaded() -> Stage {
    let mut stage = Stage::with_file(FILE);
    stage
        .add_trigger::<Zone>("Zone")
        .add_event_trigger("Hit", |hit: &Hit, firing| {
            (firing.at(hit.entity).with("damage", hit.damage)).with_entity("who", hit.entity)
        })
        .add_plain_action("echo", |mut commands: Commands| {
            commands.fire(Zone {
                name: "echo".into(),
            });
        })
        .add_plain_action("ambush", |mut commands: Commands| {
            let entity = commands.spawn(Behaviours::new("eve", ["guard"])).id();
            commands.trigger(Hit { entity, damage: 9 });
        });
    stage
}

fn loaded() -> Stage {
    let mut stage = unloaded();
    stage.frame();
    stage
}

fn guard(stage: &mut Stage, name: &str) -> Entity {
    let behaviours = Behaviours::new(name, ["guard"]);
    stage.world_mut().spawn(behaviours).id()
}

fn hit(stage: &mut Stage, entity: Entity, damage: i32) {
    stage.world_mut().trigger(Hit { entity, damage });
    stage.world_mut().flush();
}

fn problems_of_frame(stage: &mut Stage) -> Vec<String> {
    stage.frame();
    stage.take_problems()
}

#[test]
fn commands_fire_a_trigger_and_start_an_event() {
    let mut stage = loaded();
    (stage.world_mut().commands())
        .fire(zone("cave").with("n", 2).with("unasked", true))
        .fire(zone("nowhere"))
        .fire(Firing::event("gift").with("n", 5));
    stage.world_mut().flush();
    assert_eq!(stage.frames(4), ["cave 2", "gift 5"]);
    let is_high = |zone: &Zone| zone.name.starts_with('h');
    stage.world_mut().fire(Firing::matching(is_high));
    assert_eq!(stage.frame(), ["hill"]);
    assert_eq!(stage.take_problems(), NOTHING);
}

#[test]
fn a_firing_from_before_loading_ends_is_delivered() {
    let mut stage = unloaded();
    let ada = guard(&mut stage, "ada");
    hit(&mut stage, ada, 1);
    stage.world_mut().fire(zone("hill")).start_event("cave");
    assert_eq!(stage.frame(), ["cave 0", "ada 1"]);
    assert_eq!(stage.frames(2), ["hill"]);

    stage.add_events(
        "more.events.ron",
        r#"(events: [(name: "new", trigger: Zone("new"), actions: ["say new"])])"#,
    );
    stage.world_mut().fire(zone("new"));
    assert_eq!(stage.frame(), ["new"]);
}

#[test]
fn firings_wait_in_order_for_their_event_and_are_saved() {
    let mut stage = loaded();
    stage.world_mut().fire(zone("cave").with("n", 1));
    assert_eq!(stage.frame(), ["cave 1"]);
    for n in [2, -1, 3] {
        stage.world_mut().fire(zone("cave").with("n", n));
    }
    let mut other = loaded();
    transfer(&stage, &mut other);
    let said = |stage: &mut Stage| (0..12).map(|_| stage.frame()).collect::<Vec<_>>();
    let frames = said(&mut stage);
    assert_eq!(frames.concat(), ["cave 2", "cave 3"]);
    assert_eq!(said(&mut other), frames);
}

#[test]
fn an_action_can_fire_its_own_events_trigger() {
    let mut stage = loaded();
    stage.world_mut().fire(zone("echo"));
    assert_eq!(stage.frame(), ["echo"]);
    assert!(stage.is_busy());
    assert_eq!(stage.frames(5), ["echo", "echo"]);
}

#[test]
fn a_bevy_event_fires_at_one_holder_and_at_events_that_have_none() {
    let mut stage = loaded();
    let [ada, bob] = ["ada", "bob"].map(|name| guard(&mut stage, name));
    hit(&mut stage, bob, 1);
    hit(&mut stage, bob, 2);
    assert_eq!(stage.frames(3), ["bob 1", "bob 2"]);
    assert_eq!(stage.get("last"), Some("bob".into()));

    let nameless = stage.world_mut().spawn_empty().id();
    hit(&mut stage, nameless, 3);
    assert_eq!(stage.frames(2), NOTHING);
    assert_eq!(stage.get("last"), Some("player".into()));

    (stage.world_mut())
        .fire(Firing::event("guard.salute").at(ada))
        .fire(Firing::event("guard.salute").at_named("bob"));
    assert_eq!(stage.frame(), ["ada salutes", "bob salutes"]);
    assert_eq!(stage.take_problems(), NOTHING);
}

#[test]
fn a_holder_can_be_fired_at_as_soon_as_it_is_spawned() {
    let mut stage = loaded();
    stage.world_mut().start_event("ambush");
    assert_eq!(stage.frames(2), ["eve 9"]);

    let ada = guard(&mut stage, "ada");
    hit(&mut stage, ada, 1);
    let mut other = loaded();
    guard(&mut other, "ada");
    transfer(&stage, &mut other);
    assert_eq!(other.frame(), ["ada 1"]);
}

#[test]
fn restoring_a_snapshot_and_cancelling_drop_waiting_firings() {
    let mut stage = loaded();
    let earlier = Snapshot::capture(stage.world()).unwrap();
    stage.world_mut().fire(zone("cave"));
    stage.add_events("test.events.ron", FILE);
    stage.world_mut().fire(zone("hill"));
    earlier.restore(stage.world_mut());
    assert_eq!(stage.frames(2), NOTHING);

    stage.world_mut().fire(zone("cave")).fire(zone("cave"));
    assert_eq!(stage.frame(), ["cave 0"]);
    stage.engine().cancel("cave").unwrap();
    assert_eq!(stage.frames(4), NOTHING);
}

#[test]
fn a_once_event_answers_only_its_first_firing() {
    let mut stage = loaded();
    stage.world_mut().fire(zone("hill")).fire(zone("hill"));
    assert_eq!(stage.frames(2), ["hill"]);
    assert_eq!(stage.take_problems(), NOTHING);
}

#[test]
fn a_faulty_firing_is_reported() {
    let gift = || Firing::event("gift");
    let mut stage = loaded();
    for (firing, problem) in [
        (Firing::event("gfit"), "there is no event `gfit`"),
        (gift(), "the firing gives `n` no value"),
        (gift().with("n", "two"), "`n` takes `int`, and not `two`"),
        (
            gift().with("n", 1).with("m", 1),
            "there is no parameter `m`",
        ),
        (
            gift().with("n", f32::NAN),
            "`n` is given `NaN`, which is not a finite number",
        ),
        (
            Firing::event("cellar"),
            "the event `cellar/cellar` was fired, but the player is not in its room",
        ),
    ] {
        stage.world_mut().fire(firing);
        assert_eq!(stage.frame(), NOTHING);
        let problems = stage.take_problems().concat();
        assert_eq!(problems.split(';').next(), Some(problem));
    }
}

#[test]
fn a_firing_whose_event_cannot_start_any_more_is_reported() {
    let mut stage = loaded();
    let ada = guard(&mut stage, "ada");
    hit(&mut stage, ada, 1);
    stage.world_mut().despawn(ada);
    assert_eq!(
        problems_of_frame(&mut stage),
        ["the event `ada.guard.hurt` was fired, but it is gone"]
    );

    stage.enter("cellar");
    stage.world_mut().fire(zone("cellar")).fire(zone("cellar"));
    assert_eq!(stage.frame(), ["cellar"]);
    stage.enter("yard");
    assert_eq!(
        problems_of_frame(&mut stage),
        ["the event `cellar/cellar` was fired, but the player is not in its room"]
    );

    stage.engine().stop();
    stage.world_mut().fire(zone("cave"));
    assert_eq!(
        problems_of_frame(&mut stage),
        ["the event `cave` was fired, but the engine is stopped"]
    );
}

#[test]
fn too_many_waiting_firings_are_reported_once() {
    for mut stage in [unloaded(), loaded()] {
        for _ in 0..1100 {
            stage.world_mut().start_event("cave");
        }
        assert_eq!(
            problems_of_frame(&mut stage),
            ["1024 firings are waiting, so more of `cave` are dropped"]
        );
    }
}

#[test]
fn the_engines_own_fire_still_passes_over_a_running_event() {
    let mut stage = Stage::new(r#"(name: "a", trigger: Bell, actions: ["say a", "wait 0.5"])"#);
    stage.ring();
    assert_eq!(stage.frame(), NOTHING);
    stage.ring();
    assert_eq!(stage.frame(), ["a"]);
    stage.ring();
    assert_eq!(stage.frames(5), NOTHING);
    assert_eq!(stage.take_problems(), NOTHING);
}
