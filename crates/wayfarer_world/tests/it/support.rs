use bevy::prelude::*;
use wayfarer_core::{Activity, Diagnostics, document::Document, prelude::*, testing::TestAppExt};
use wayfarer_world::{intercept, prelude::*};

/// A world with a little of everything.
pub const MANOR: &str = include_str!("../manor.world.ron");

pub fn document(ron: &str) -> Document<WorldFile> {
    Document::parse("test.world.ron", ron)
}

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WorldPlugin, FightPlugin))
        .insert_resource(Chance::seeded(1));
    app
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    /// What was said as the game began.
    pub opening: String,
}

impl Game {
    pub fn new(ron: &str) -> Self {
        Self::start(app(), document(ron))
    }

    pub fn start(mut app: App, world: impl Into<Document<WorldFile>>) -> Self {
        app.insert_world(world).finish_loading().unwrap();
        let opening = app.take_narration().join("\n");
        Self { app, opening }
    }

    /// Types a line, lets all its commands run, and gives what was said.
    pub fn play(&mut self, intent: impl Into<Intent>) -> String {
        self.world_mut().resource_mut::<Intents>().send(intent);
        self.settle()
    }

    pub fn settle(&mut self) -> String {
        let mut said = Vec::new();
        for _ in 0..1000 {
            self.update();
            said.extend(self.take_narration());
            let busy = self.world().resource::<Activity>().busy();
            if busy != ["parser"] || intercept::is_held(self.world()) {
                return said.join("\n");
            }
        }
        panic!("the commands never ran out");
    }

    /// Plays each line, and expects exactly that reply.
    #[track_caller]
    pub fn expect(&mut self, exchanges: &[(&str, &str)]) {
        for (line, reply) in exchanges {
            assert_eq!(self.play(*line), *reply, "after {line:?}");
        }
    }

    /// Takes up an edited file, as a hot reload does.
    pub fn reload(&mut self, ron: &str) -> Result<Diagnostics, Diagnostics> {
        self.insert_world(document(ron)).finish_loading()
    }

    pub fn said(&mut self) -> String {
        self.take_narration().join("\n")
    }

    /// The room or thing with this id.
    #[track_caller]
    pub fn id(&self, id: &str) -> Entity {
        let directory = self.world().resource::<Directory>();
        directory.room(id).or(directory.thing(id)).unwrap()
    }

    pub fn name(&self, entity: Entity) -> String {
        self.world().get::<Identity>(entity).unwrap().id.to_string()
    }

    pub fn room(&self) -> String {
        self.name(rules::player_room(self.world()).unwrap())
    }

    pub fn place_of(&self, thing: &str) -> String {
        self.name(rules::location(self.world(), self.id(thing)).unwrap())
    }

    pub fn turn(&self) -> u64 {
        rules::turn(self.world())
    }

    pub fn score(&self) -> i64 {
        rules::score(self.world())
    }

    pub fn alive(&self) -> bool {
        rules::alive(self.world())
    }

    pub fn inventory(&self) -> Vec<Id> {
        rules::inventory_ids(self.world())
    }

    pub fn monsters(&self) -> Vec<Id> {
        rules::monster_ids(self.world())
    }

    pub fn drain<M: Message>(&mut self) -> Vec<M> {
        self.world_mut()
            .resource_mut::<Messages<M>>()
            .drain()
            .collect()
    }
}

/// A camp, with a cave to the north and another beyond it, and these monsters.
pub fn caves(settings: &str, monsters: &str) -> String {
    format!(
        r#"({settings}
            rooms: {{
                "camp": (description: "A camp.", doors: {{"north": "cave_1"}}),
                "cave_1": (description: "A cave.", locked: {{"east": (closed: true, key: 1)}},
                           doors: {{"south": "camp", "north": "cave_2", "east": "camp"}}),
                "cave_2": (description: "A grotto.", doors: {{"south": "cave_1"}}),
            }},
            items: {{"lamp": (location: "player")}},
            weapons: {{"stick": (location: "player"), "axe": (bonus: 2, location: "camp")}},
            monsters: {{{monsters}}},
        )"#
    )
}
