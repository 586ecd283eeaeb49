//! A game's own words and verbs that declare their footprints are treated as the built-in ones are.

use bevy::prelude::*;
use bevy_wayfarer::{
    core::footprint::{Aspect, Effect, Footprint, Subject},
    events::params::Resolver,
    prelude::*,
    tools::{Reduction, SolveReport},
};

use super::{HOUSE, WIN_IN_VAULT, dead_end, solve_with, solver, win};
use crate::folder::GameFolder;

#[derive(Params)]
#[param(footprint)]
struct Holds {
    item: Id,
}

impl DeclareFootprint for Holds {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Place.of(&self.item))
    }
}

fn holds(holds: InRef<Holds>, world: &World) -> bool {
    rules::thing(world, &holds.item).is_some_and(|item| rules::has_item(world, item))
}

#[derive(Params)]
#[param(footprint)]
struct Curse;

impl DeclareFootprint for Curse {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Sets("cursed".into(), Value::Bool(true)))
    }
}

fn curse(_: InRef<Curse>, mut variables: ResMut<Variables>) {
    variables.set("cursed", Value::Bool(true));
}

fn assert_reduced_without_assumptions(report: &SolveReport) {
    assert!(report.assumptions.is_empty());
    assert!(report.reductions.contains(&Reduction::Items));
    assert!(report.reductions.contains(&Reduction::Variables));
}

#[test]
fn declared_words_are_decided_with_the_reductions() {
    let folder = GameFolder::new(
        HOUSE,
        r#"(name: "a", trigger: Command(["swear"]), actions: ["curse"]),
        (name: "b", conditions: ["holds leaf", "not variable_set cursed"], actions: ["win"])"#,
    );
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_condition_system("holds", holds)
            .add_action_system("curse", curse);
    });
    assert_eq!(win(&report), "go east; take leaf");
    assert_eq!(dead_end(&report), "swear");
    assert_reduced_without_assumptions(&report);
}

#[test]
fn a_declared_verb_is_decided_with_the_reductions() {
    let folder = GameFolder::new(HOUSE, WIN_IN_VAULT);
    let eat = |In(deed): In<Deed>, world: &mut World| {
        if let Some((thing, storage)) = deed.object.thing().zip(rules::storage(world)) {
            rules::move_thing(world, thing, storage).unwrap();
        }
    };
    let eaten = Effect::Moves(Subject::Thing, "storage".into());
    let verb = Verb::new("eat", "eat {thing}").footprint(Footprint::new().does(eaten));
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_verb(verb.clone(), eat);
    });
    assert_eq!(dead_end(&report), "go east; eat key");
    assert_reduced_without_assumptions(&report);
}

#[derive(Params)]
#[param(footprint)]
struct Described {
    room: Id,
    text: String,
}

impl DeclareFootprint for Described {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().reads(Aspect::Description.of(&self.room))
    }
}

#[test]
fn a_word_that_reads_a_description_depends_on_the_variables_in_it() {
    let folder = GameFolder::new(
        HOUSE,
        r#"(name: "a", trigger: Command(["count"]), actions: ["set_variable n,1"]),
        (name: "b", trigger: Command(["carve"]), actions: ["describe_room hall,{n}"]),
        (name: "c", conditions: ["described hall,1"], actions: ["win"])"#,
    );
    let described = |it: InRef<Described>, world: &World| {
        let room = rules::room(world, &it.room).unwrap();
        rules::description(world, room).is_some_and(|text| *text == *it.text)
    };
    let report = solve_with(solver(), |app| {
        folder.set_up(app);
        app.add_condition_system("described", described);
    });
    assert_eq!(win(&report), "count; carve");
}
