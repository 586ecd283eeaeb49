//! `self` and the run's context, in every kind of word.

use bevy::prelude::*;
use wayfarer_core::prelude::*;
use wayfarer_coroutine::prelude::*;
use wayfarer_events::prelude::*;

use crate::stage::*;

#[derive(Params, Clone)]
struct LocatedMention {
    #[param(default = "-")]
    tag: String,
    #[param(holder)]
    me: NamedEntity,
}

impl LocatedMention {
    /// Logs what it sees, and counts itself in the run's shared values.
    fn take(&self, world: &mut World) {
        let mut run = world.resource_mut::<RunContext>();
        let (event, count) = (run.event().unwrap().clone(), run.shared().len());
        run.shared_mut()
            .insert(count.to_string().into(), true.into());
        log(
            world,
            format!("{} {} {event} {count}", self.tag, self.me.name()),
        );
    }
}

#[derive(Params)]
struct Whose {
    #[param(holder)]
    me: Option<Id>,
}

fn stage(file: &str) -> Stage {
    let mut stage = Stage::with_file(file);
    let lasting = |(note, _): (InRef<LocatedMention>, InMut<()>), world: &mut World| {
        note.take(world);
        ActionProgress::Done
    };
    stage
        .add_plugins(CoroutinePlugin)
        .add_action_system(
            "instant",
            |note: InRef<LocatedMention>, world: &mut World| note.take(world),
        )
        .add_lasting_action_system("lasting", lasting)
        .add_async_action("later", OnSave::Restart, async |note: LocatedMention| {
            co::with_world(|world| note.take(world));
            co::next_frame().await;
            co::with_world(|world| note.take(world));
            Ok(())
        })
        .add_condition_system("named", |it: InRef<LocatedMention>| {
            *it.me.name() == *it.tag
        })
        .add_plain_condition("has_notes", |run: Res<RunContext>| !run.shared().is_empty())
        .add_function_system("whose", |it: InRef<Whose>, run: Res<RunContext>| {
            format!(
                "{}/{}",
                it.me.as_deref().unwrap_or("nobody"),
                run.shared().len()
            )
        });
    stage
}

#[test]
fn every_kind_of_word_sees_self_and_its_run() {
    let mut stage = stage(
        r#"(behaviours: {"b": (events: [(name: "e", background: true, conditions: ["not named bob", "not has_notes"], actions: [
            "set_variable tag,one", "instant {tag}", "lasting a, b", "later",
            (if: ["has_notes"], then: ["say {whose()}"]),
            (choice: [(text: "Seen", if: ["has_notes"])]),
        ])])}, events: [(name: "plain", actions: ["say {whose()}"])])"#,
    );
    for name in ["ann", "bob"] {
        stage.world_mut().spawn(Behaviours::new(name, ["b"]));
    }
    assert_eq!(stage.frames(3), ["nobody/0", "ann/4"]);
    assert_eq!(
        stage.take_log(),
        [
            "one ann ann.b.e 0",
            "a, b ann ann.b.e 1",
            "- ann ann.b.e 2",
            "- ann ann.b.e 3"
        ]
    );
    assert_eq!(stage.dialogue().choices(), ["Seen"]);
    assert_eq!(stage.world().resource::<RunContext>().event(), None);
}

#[test]
fn a_word_that_needs_self_is_an_error_outside_a_behaviour() {
    assert_eq!(
        stage(r#"(events: [(name: "e", actions: ["instant"])])"#).faults(),
        ["this needs a `self`, which only the events of a behaviour have"]
    );
}
