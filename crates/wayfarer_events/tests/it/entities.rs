//! A game's own entities, named in scripts.

use bevy::prelude::*;
use wayfarer_core::{EntityProblem, prelude::*};
use wayfarer_events::prelude::*;

use crate::stage::*;

#[derive(Component, Debug, Default, PartialEq)]
struct Pokes(u32);

#[derive(Params)]
struct Who {
    who: NamedEntity,
}

fn poke(poke: InRef<Who>, mut commands: Commands) -> Result {
    let mut entity = commands.entity(poke.who.entity()?);
    let mut pokes = entity.entry::<Pokes>();
    pokes.or_default().and_modify(|mut it| it.0 += 1);
    Ok(())
}

fn count_pokes(of: InRef<Who>, pokes: Query<&Pokes>) -> Result<u32> {
    Ok(pokes.get(of.who.entity()?).map_or(0, |it| it.0))
}

fn stage(file: &str) -> Stage {
    let mut stage = Stage::with_file(file);
    stage
        .add_action_system("poke", poke)
        .add_function_system::<_, u32, _>("pokes", count_pokes);
    stage
}

fn spawn(stage: &mut Stage, name: &str) -> Entity {
    stage.world_mut().spawn(ScriptName::new(name)).id()
}

fn pokes(stage: &Stage, entity: Entity) -> u32 {
    stage.world().get::<Pokes>(entity).map_or(0, |it| it.0)
}

pub fn take_entity_problems(stage: &mut Stage) -> Vec<String> {
    let mut problems = stage.world_mut().resource_mut::<Messages<EntityProblem>>();
    problems.drain().map(|it| it.0.message).collect()
}

#[test]
fn an_entity_is_named_directly_as_self_or_by_a_value() {
    for cast in ["", r#""gate", "guard_*""#] {
        let mut stage = stage(&format!(
            r#"(cast: [{cast}], variables: {{"target": "guard_7"}},
            behaviours: {{"vain": (params: ["idol:entity"], events: [
                (name: "preen", actions: ["poke self", "poke {{idol}}"]),
            ])}},
            events: [
                (name: "main", actions: ["poke Gate", "poke player", "poke {{target}}", "call twice,guard_7",
                    "say {{pokes(gate)}} {{pokes(target)}}"]),
                (name: "twice", trigger: Called, params: ["who:entity"], actions: ["poke {{who}}", "poke {{who}}"]),
            ])"#
        ));
        let [gate, guard] = ["gate", "guard_7"].map(|it| spawn(&mut stage, it));
        let ann = Behaviours::new("ann", ["vain gate"]);
        let ann = stage.world_mut().spawn(ann).id();
        let player = stage.world().resource::<Directory>().player();
        assert_eq!(stage.frames(2), ["1 3"]);
        assert_eq!(stage.take_problems(), NOTHING);
        let all = [gate, guard, ann, player];
        assert_eq!(all.map(|it| pokes(&stage, it)), [2, 3, 1, 1]);
    }
}

#[test]
fn a_line_follows_the_name_and_fails_while_nothing_has_it() {
    let mut stage = stage(r#"(events: [(name: "main", trigger: Bell, actions: ["poke gate"])])"#);
    stage.frame();
    for _ in 0..2 {
        stage.ring();
        stage.frame();
        assert_eq!(
            stage.take_problems(),
            ["no entity is named `gate`; the event `main` was stopped"]
        );
        let gate = spawn(&mut stage, "gate");
        stage.ring();
        stage.frame();
        assert_eq!(pokes(&stage, gate), 1);
        stage.world_mut().despawn(gate);
    }
}

#[test]
fn a_declared_cast_is_checked_at_load() {
    let mut stage = stage(
        r#"(cast: ["gate"], events: [
            (name: "main", actions: ["poke gaet", "poke gaurd_12", "poke self", "call other,dor", "poke door"]),
            (name: "other", trigger: Called, params: ["who:entity"]),
        ])"#,
    );
    stage.add_cast(["door", "guard_*"]).update();
    let problems = stage.load_problems().into_iter();
    let problems: Vec<_> = problems.map(|it| it.summary()).collect();
    let expected = [
        "there is no `gaet` in the cast; did you mean `gate`?",
        "there is no `gaurd_12` in the cast; did you mean `guard_12`?",
        "only the events of a behaviour have a `self`",
        "there is no `dor` in the cast; did you mean `door`?",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:?}");
    for (problem, expected) in problems.iter().zip(expected) {
        assert!(problem.starts_with(expected), "{problem}");
    }
}

#[test]
fn a_name_that_two_entities_keep_is_reported() {
    let mut stage = stage("()");
    let [old, new] = ["gate"; 2].map(|it| spawn(&mut stage, it));
    stage.world_mut().despawn(old);
    stage.frame();
    assert_eq!(take_entity_problems(&mut stage), NOTHING);

    spawn(&mut stage, "gate");
    spawn(&mut stage, "player");
    stage.frame();
    assert_eq!(
        take_entity_problems(&mut stage),
        ["gate", "player"].map(|it| format!("two entities are named `{it}`"))
    );
    assert_eq!(
        stage.world().resource::<EntityNames>().get("gate"),
        Some(new)
    );
}
