//! Games that despawn rooms, things and the player, or bring a player of their own.

use std::time::Duration;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{EntityProblem, testing::TestAppExt},
    events::ScriptProblem,
    prelude::*,
    world::{Monster, MonsterState, rules},
};
use serde::{Deserialize, Serialize};

use crate::folder::*;

const EVENTS: &str = r#"
    (name: "victory", conditions: ["not monster_alive rat"], actions: ["set_variable won"]),
    (name: "gift", trigger: Command(["wish"]), actions: ["move_item hat,player"]),
    (name: "force", trigger: Command(["force"]), actions: ["open_door quay,north"]),
    (name: "zap", trigger: Command(["zap {thing}"]), actions: ["remove {thing}"]),
    (name: "vanish", trigger: Command(["vanish"]), actions: ["remove player", "move_item hat,player"])"#;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Worth(u32);

#[derive(Params)]
struct Remove {
    what: NamedEntity,
}

fn remove(remove: InRef<Remove>, mut commands: Commands) -> Result {
    commands.entity(remove.what.entity()?).despawn();
    Ok(())
}

#[derive(Deref, DerefMut)]
struct Play(App);

impl Play {
    fn new(folder: &GameFolder) -> Self {
        let mut app = App::new();
        folder.set_up(app.add_plugins(MinimalPlugins));
        app.add_action_system("remove", remove)
            .save_component::<Worth>("worth")
            .set_frame_time(Duration::from_millis(100))
            .finish_loading()
            .unwrap();
        Self(app)
    }

    /// Types each line. None may cause a problem or a warning.
    #[track_caller]
    fn lines(&mut self, lines: &[&str]) -> &mut Self {
        for line in lines {
            self.world_mut().resource_mut::<Intents>().send(*line);
            for _ in 0..3 {
                self.update();
                let world = self.world_mut();
                let problem = world
                    .resource_mut::<Messages<ScriptProblem>>()
                    .drain()
                    .next();
                assert!(problem.is_none(), "{line}: {problem:?}");
                let mut outcomes =
                    world.resource_mut::<Messages<bevy_wayfarer::game::SessionOutcome>>();
                for outcome in outcomes.drain() {
                    assert!(
                        outcome.error.is_none() && outcome.warnings.is_empty(),
                        "{outcome:?}"
                    );
                }
            }
        }
        self
    }

    fn find(&self, id: &str) -> Option<Entity> {
        rules::thing(self.world(), id).or(rules::room(self.world(), id))
    }

    fn despawn(&mut self, id: &str) {
        let entity = self.find(id).unwrap();
        self.world_mut().despawn(entity);
    }

    fn place_of(&self, id: &str) -> Option<&str> {
        let place = rules::location(self.world(), self.find(id)?)?;
        Some(&self.world().get::<Identity>(place)?.id)
    }

    fn inventory(&self) -> Vec<Id> {
        rules::inventory_ids(self.world())
    }

    fn has_won(&self) -> bool {
        self.world().resource::<Variables>().get("won").is_some()
    }

    fn save(&self) -> String {
        self.world().save_game().unwrap()
    }
}

#[test]
fn a_despawned_monster_is_back_after_a_restart() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = Play::new(&folder);
    // The usual way to clear away the dead.
    play.add_systems(
        PostUpdate,
        |monsters: Query<(Entity, &MonsterState), With<Monster>>, mut commands: Commands| {
            for (monster, _) in monsters.iter().filter(|it| *it.1 == MonsterState::Dead) {
                commands.entity(monster).despawn();
            }
        },
    );
    for _ in 0..2 {
        let rat = play.find("rat").unwrap();
        rules::kill(play.world_mut(), rat).unwrap();
        assert!(play.lines(&["wait"]).has_won() && play.find("rat").is_none());
        assert!(!play.lines(&["restart"]).has_won());
    }
}

#[test]
fn a_despawn_is_saved_and_undone_and_spills_the_contents() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = Play::new(&folder);
    play.lines(&[
        "take key",
        "take lamp",
        "east",
        "put key in box",
        "save whole",
    ]);
    let whole = play.save();
    play.lines(&["zap box", "zap lamp", "save zapped"]);
    let zapped = play.save();
    assert!(!whole.contains("despawned"));
    assert_eq!(
        ["box", "lamp", "key"].map(|it| play.place_of(it)),
        [None, None, Some("bank")]
    );

    let mut loaded = Play::new(&folder);
    assert_eq!(
        loaded
            .lines(&["load zapped", "take key", "load zapped"])
            .save(),
        zapped
    );
    assert_eq!(loaded.find("box"), None);
    assert_eq!(loaded.lines(&["load whole"]).save(), whole);

    play.lines(&["undo"]);
    assert_eq!(
        ["box", "lamp"].map(|it| play.place_of(it)),
        [None, Some("player")]
    );
    assert_eq!(play.lines(&["undo"]).save(), whole);
    assert_eq!(play.place_of("key"), Some("box"));
}

#[test]
fn lines_find_what_has_been_spawned_again() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = Play::new(&folder);
    play.lines(&["east", "save here"]);
    for id in ["hat", "quay", "cellar"] {
        play.despawn(id);
    }
    assert_eq!(play.place_of("lamp"), Some("storage"));
    play.lines(&["save gone", "load here", "wish", "force", "west", "north"]);
    assert_eq!(play.place_of("hat"), Some("player"));
    assert_eq!(rules::player_room(play.world()), play.find("cellar"));

    play.lines(&["load gone"]);
    assert_eq!(
        (play.find("quay"), play.place_of("lamp")),
        (None, Some("storage"))
    );
}

#[test]
fn a_despawn_outlasts_a_new_definition_of_the_world() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = Play::new(&folder);
    let hat = play.find("hat").unwrap();
    play.world_mut().entity_mut(hat).insert(Worth(3));
    play.lines(&["save worth"]).despawn("hat");
    let warnings = bevy_wayfarer::world::extend(play.world_mut(), default()).unwrap();
    assert!(warnings.is_empty() && play.find("hat").is_none());

    play.lines(&["load worth", "wish"]);
    assert_eq!(play.world().get(play.find("hat").unwrap()), Some(&Worth(3)));
    assert_eq!(play.place_of("hat"), Some("player"));
}

#[test]
fn despawning_the_room_that_the_player_is_in_is_reported() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = Play::new(&folder);
    play.despawn("quay");
    play.update();
    let mut problems = play.world_mut().resource_mut::<Messages<EntityProblem>>();
    let problems: Vec<_> = problems.drain().map(|it| it.0.message).collect();
    assert_eq!(
        problems,
        ["the room `quay` was despawned with the player in it"]
    );
    assert_eq!(
        play.lines(&["restart", "take key"]).inventory(),
        ["coin", "key"]
    );
}

#[test]
fn whoever_is_the_player_has_what_the_player_carries() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut play = Play::new(&folder);
    play.lines(&["take key"]);
    let hero = play.world_mut().spawn((Player, Saved, Worth(9))).id();
    assert_eq!(rules::player(play.world()), hero);
    assert_eq!(
        play.lines(&["wish", "save hero"]).inventory(),
        ["coin", "hat", "key"]
    );

    let mut loaded = Play::new(&folder);
    assert_eq!(loaded.lines(&["load hero"]).save(), play.save());
    assert_eq!(
        loaded.world().get(rules::player(loaded.world())),
        Some(&Worth(9))
    );
    assert_eq!(
        loaded.lines(&["restart", "wish"]).inventory(),
        ["coin", "hat"]
    );

    assert_eq!(
        play.lines(&["drop hat", "vanish"]).inventory(),
        ["coin", "hat", "key"]
    );
    assert!(play.world().get_entity(hero).is_err());
}

#[test]
fn a_player_that_is_spawned_as_the_world_is_defined_starts_with_its_things() {
    let folder = GameFolder::new(WORLD, EVENTS);
    let mut app = App::new();
    folder.set_up(app.add_plugins(MinimalPlugins));
    app.add_action_system("remove", remove).add_observer(
        |_: On<Add, Monster>, mut commands: Commands| _ = commands.spawn((Player, Worth(1))),
    );
    app.finish_loading().unwrap();
    let mut play = Play(app);
    assert_eq!(play.lines(&["wish"]).inventory(), ["coin", "hat"]);
    assert_eq!(
        play.world().get(rules::player(play.world())),
        Some(&Worth(1))
    );
}
