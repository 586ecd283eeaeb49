//! The built-in words and verbs, as the game's own registries list them.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_wayfarer::{
    core::{InterceptSystems, testing::TestAppExt},
    events::{Vocabulary, WordInfo},
    prelude::*,
    world::intercept,
};

pub static WORDS: LazyLock<Words> = LazyLock::new(Words::read);

/// Each list is sorted, so that a seed always gives the same game.
pub struct Words {
    pub actions: Vec<Word>,
    pub conditions: Vec<Word>,
    pub functions: Vec<Word>,
    pub triggers: Vec<Word>,
    pub verbs: Vec<Verb>,
}

impl Words {
    fn read() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, WayfarerPlugins));
        let vocabulary = app.world().resource::<Vocabulary>();
        Self {
            actions: sorted("action", vocabulary.actions()),
            conditions: sorted("condition", vocabulary.conditions()),
            functions: sorted("function", vocabulary.functions()),
            triggers: sorted("trigger", vocabulary.triggers()),
            verbs: verbs(app.world().resource()),
        }
    }

    /// A label for every word and verb, such as `action say`.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        let words = [
            &self.actions,
            &self.conditions,
            &self.functions,
            &self.triggers,
        ];
        let verbs = self.verbs.iter().map(Verb::label);
        words.into_iter().flatten().map(Word::label).chain(verbs)
    }
}

fn sorted<'a>(class: &'static str, words: impl Iterator<Item = WordInfo<'a>>) -> Vec<Word> {
    let word = |info: WordInfo| Word::new(class, &info.usage, info.about.into());
    let mut words: Vec<_> = words.map(word).collect();
    words.sort_by(|a, b| a.name.cmp(&b.name));
    words
}

/// An action, condition, function or trigger.
pub struct Word {
    class: &'static str,
    pub name: String,
    pub params: Vec<Param>,
    pub about: String,
}

impl Word {
    /// Reads a signature such as `teleport room, x:int?` or `count(item)`.
    fn new(class: &'static str, usage: &str, about: String) -> Self {
        let (name, params) = usage
            .trim_end_matches(')')
            .split_once([' ', '('])
            .unwrap_or((usage, ""));
        Self {
            class,
            name: name.into(),
            // Those of a `call` depend on the event.
            params: (params.split_terminator(", ").map(Param::new))
                .filter(|it| it.name != "arguments")
                .collect(),
            about,
        }
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.class, self.name)
    }

    /// Its call in an expression.
    pub fn call(&self, arguments: &[String]) -> String {
        let arguments: Vec<_> = arguments.iter().map(|it| literal(it)).collect();
        format!("{}({})", self.name, arguments.join(", "))
    }

    /// Whether a parameter that must be given has this name or kind.
    pub fn needs(&self, name_or_kind: &str) -> bool {
        (self.params.iter()).any(|param| !param.is_optional && param.is(name_or_kind))
    }

    /// Whether a parameter has this name or kind.
    pub fn takes(&self, name_or_kind: &str) -> bool {
        self.params.iter().any(|param| param.is(name_or_kind))
    }
}

/// A parameter's value, as an expression writes it.
pub fn literal(value: &str) -> String {
    match value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok() {
        true => value.into(),
        false => format!("'{value}'"),
    }
}

pub struct Param {
    pub name: String,
    pub kind: String,
    pub is_optional: bool,
    pub is_repeated: bool,
}

impl Param {
    fn new(usage: &str) -> Self {
        // The `=` of a comparison, as in `<=|>`, starts no default.
        let default = (usage.rsplit_once('=')).filter(|(_, value)| !value.contains('|'));
        let bare = default.map_or(usage.trim_end_matches(['?', '.']), |(bare, _)| bare);
        let (name, kind) = bare.split_once(':').unwrap_or((bare, bare));
        Self {
            name: name.into(),
            kind: kind.into(),
            is_optional: default.is_some() || usage.ends_with('?'),
            is_repeated: usage.ends_with("..."),
        }
    }

    pub fn is(&self, name_or_kind: &str) -> bool {
        self.name == name_or_kind || self.kind == name_or_kind
    }
}

pub const THING: &str = "{thing}";
pub const OTHER: &str = "{other}";

pub struct Verb {
    pub id: String,
    /// Whether its first noun may be a list or `all`.
    pub takes_lists: bool,
    /// Its spellings in a game that does not reword it.
    pub english: Vec<String>,
}

impl Verb {
    /// Whether only a world with a switchable item knows it.
    pub fn needs_switch(&self) -> bool {
        self.id.starts_with("switch_")
    }

    pub fn label(&self) -> String {
        format!("verb {}", self.id)
    }
}

/// Every way to type a verb in the current language, with [`THING`] and [`OTHER`] for its nouns.
pub fn spellings(catalogue: &Catalogue, verb: &str) -> Vec<String> {
    let slots: [(_, &dyn std::fmt::Display); 2] = [("thing", &THING), ("other", &OTHER)];
    let patterns = catalogue.text(&format!("verb.{verb}"), &slots);
    let spell = |pattern: &str| {
        let mut spellings = vec![String::new()];
        for choices in pattern.split_whitespace() {
            let extend = |start| choices.split('/').map(move |it| format!("{start} {it}"));
            spellings = spellings.into_iter().flat_map(extend).collect();
        }
        spellings
    };
    let all = patterns.split('|').flat_map(spell);
    all.map(|spelling| spelling.trim().into()).collect()
}

/// The catalogue does not say which verbs take lists, so this types a list to each.
fn verbs(catalogue: &Catalogue) -> Vec<Verb> {
    #[derive(Resource, Default)]
    struct MostNouns(usize);

    fn count_nouns(world: &mut World) {
        let nouns = intercept::command(world).map_or(0, |it| it.objects(world).len());
        let most = &mut world.resource_mut::<MostNouns>().0;
        *most = nouns.max(*most);
    }

    let room = WorldFile::default().room("room", RoomDef::new("A room."));
    let world = (["cup", "jug", "pot"].into_iter()).fold(room, |world, id| {
        world.item(id, ItemDef::new("").at("room"))
    });
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, WorldPlugin))
        .insert_world(world)
        .init_resource::<MostNouns>()
        .add_systems(Update, count_nouns.in_set(InterceptSystems::Command))
        .finish_loading()
        .unwrap();

    let ids = (catalogue.defaults()).filter_map(|(key, _)| key.strip_prefix("verb."));
    // The reference player types these on every map, and they mean nothing elsewhere.
    let ids = ids.filter(|id| !["face", "interact"].contains(id));
    ids.map(|id| {
        let english = spellings(catalogue, id);
        let line = (english[0].replace(THING, "cup and jug")).replace(OTHER, "pot");
        app.insert_resource(MostNouns(0));
        app.world_mut().resource_mut::<Intents>().send(line);
        app.update();
        while app.world().resource::<Activity>().is_busy() {
            app.update();
        }
        Verb {
            id: id.into(),
            takes_lists: app.world().resource::<MostNouns>().0 > english[0].matches('{').count(),
            english,
        }
    })
    .collect()
}
