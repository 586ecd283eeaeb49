//! One game with something for every word: rooms with and without maps, and each kind of thing.

use super::lines::Line;
use crate::game::Files;

pub const ROOMS: [&str; 4] = ["hall", "yard", "cellar", "attic"];
pub const DIRECTIONS: [&str; 4] = ["north", "south", "up", "down"];
pub const ITEMS: [&str; 8] = ["box", "bag", "shelf", "key", "lamp", "hat", "coin", "sword"];
pub const MONSTERS: [&str; 3] = ["rat", "ghost", "vine"];
pub const CHARACTER: &str = "ada";
/// The turns of a day and a night.
pub const DAY_CYCLE: u64 = 9;
/// The variable that is set when a condition holds.
pub const ANSWER: &str = "answer";

const WORLD: &str = r#"(
  nighttime: Some(6), night_length: Some(3), carry_limit: Some(3),
  rooms: {
    "hall": (value: 1, map: "hall.tmx", lit: true, doors: {"north": "yard", "down": "cellar"},
      locked: {"north": (key: 1, closed: false)}),
    "yard": (value: 1, map: "yard.tmx", doors: {"south": "hall"}, hidden_doors: {"up": "attic"},
      hint: "Climb.", hint_cost: 1),
    "cellar": (value: 1, dark: true, doors: {"up": "hall"}, two_way_doors: {"north": "attic"},
      locked: {"north": (key: 1)}),
    "attic": (value: 1, lit: true, hidden_doors: {"down": "yard"},
      locked: {"down": (keyless: true, closed: false)}, hint: "Dig.", hint_cost: 1),
  },
  items: {
    "box": (location: "attic", container: true, lock: 1),
    "bag": (location: "player", container: true, closed: false),
    "shelf": (location: "hall", supporter: true, takable: false),
    "key": (location: "bag", key: 1),
    "lamp": (location: "attic", switchable: true, light: true),
    "hat": (location: "player", wearable: true, switchable: true),
    "coin": (location: "hall", count: 3),
  },
  weapons: {"sword": (location: "storage", bonus: 0.5)},
  characters: {"ada": (location: "hall")},
  monsters: {
    "rat": (location: "storage", strength: 0.7, takable: true, status: (active: false),
      spawns_in: ["cellar", "yard"], spawns_at: "night", spawn_prob: 0.5),
    "ghost": (location: "storage", strength: 0.5, status: (active: false, single_encounter: true),
      spawns_in: ["attic"], spawns_at: "always", spawn_prob: 0.5),
    "vine": (location: "storage", strength: 0.2,
      status: (active: false, harmless: true, trap: true)),
  },
)"#;

/// One event for each trigger. They do nothing, so that a line's changes are its own.
const EVENTS: &str = r#"
  (name: "chime", trigger: Called, once: true, actions: ["say Ding"]),
  (name: "host", trigger: Called, actions: ["create_npc bob,0,0"]),
  (name: "command", trigger: Command(["hail"]), actions: ["say Hail"]),
  (name: "enter", trigger: Enter, conditions: ["variable_set never"], actions: ["say In"]),
  (name: "rising", trigger: Rising, conditions: ["variable_set never"], actions: ["say Up"]),
  (name: "while", trigger: While, conditions: ["variable_set never"], actions: ["say On"]),
  (name: "turn", trigger: Turn, conditions: ["variable_set never"], actions: ["say Tick"]),
  (name: "talk", trigger: Talk("ada"), conditions: ["variable_set never"], actions: ["say Hi"]),
  (name: "touch", trigger: Touch("ada"), conditions: ["variable_set never"], actions: ["say Ow"]),
  (name: "menu", trigger: Menu(["Notes"]), actions: ["say Notes"]),
  (name: "step", trigger: Step, room: "hall", conditions: ["variable_set never"],
    actions: ["say Creak"]),
  (name: "interact", trigger: Interact, room: "hall", area: (x: 0, y: 0, width: 1, height: 1),
    actions: ["say Click"]),
"#;

/// The class, name, tile and properties of an object on a map.
type MapObject = (&'static str, &'static str, [usize; 2], Properties);
type Properties = &'static [(&'static str, &'static str)];

const HALL: &[MapObject] = &[
    ("start", "", [1, 1], &[]),
    ("door", "", [0, 0], &[("direction", "north")]),
    ("door", "", [3, 2], &[("direction", "down")]),
    ("character", "ada", [3, 0], &[]),
    ("item", "shelf", [2, 0], &[("solid", "true")]),
    ("item", "coin", [0, 2], &[]),
    ("collision", "", [2, 1], &[("key", "gate")]),
    (
        "collision",
        "",
        [1, 2],
        &[("surface", "mud"), ("solid", "false")],
    ),
];
const YARD: &[MapObject] = &[
    ("start", "", [2, 1], &[]),
    ("door", "", [0, 2], &[("direction", "south")]),
    ("door", "", [3, 0], &[("direction", "up")]),
    ("monster", "rat", [0, 0], &[]),
    (
        "collision",
        "",
        [1, 1],
        &[("surface", "mud"), ("solid", "false")],
    ),
];

/// The game, with an event for each of `lines`.
pub fn files(lines: &[Line]) -> Files {
    let mut files = Files::new();
    let events: String = lines.iter().map(event).collect();
    files.write("a.events.ron", format!("(events: [{EVENTS}{events}])"));
    files.write("a.world.ron", WORLD.into());
    files.write("hall.tmx", map(HALL));
    files.write("yard.tmx", map(YARD));
    for language in ["en", "de"] {
        let texts = format!(r#"(language: "{language}", texts: {{"text": "Text"}})"#);
        files.write(&format!("{language}.texts.ron"), texts);
    }
    let listed = [
        "a.world.ron",
        "a.events.ron",
        "en.texts.ron",
        "de.texts.ron",
    ];
    let main = format!("(title: \"Footprints\", seed: 1, files: {listed:?})");
    files.write("main.game.ron", main);
    files
}

fn event(line: &Line) -> String {
    let (name, text) = (line.event(), &line.text);
    let place = if line.needs_area {
        r#"room: "hall", area: (x: 0, y: 1, width: 2, height: 2),"#
    } else {
        ""
    };
    let step = if line.is_condition {
        format!(r#"(if: [{text:?}], then: ["set_variable {ANSWER}"])"#)
    } else if text == "break" {
        format!("(while: [], do: [{text:?}])")
    } else {
        format!("{text:?}")
    };
    format!("  (name: {name:?}, trigger: Called, {place} actions: [\n{step}\n]),\n")
}

/// A map of four tiles by three.
fn map(objects: &[MapObject]) -> String {
    let object = |(index, (class, name, [x, y], properties)): (usize, &MapObject)| {
        let (id, x, y) = (index + 1, x * 16, y * 16);
        let property =
            |(name, value): &(_, _)| format!("<property name={name:?} value={value:?}/>");
        let properties: String = properties.iter().map(property).collect();
        format!(
            r#"<object id="{id}" type="{class}" name="{name}" x="{x}" y="{y}" width="16" height="16"><properties>{properties}</properties></object>"#
        )
    };
    let objects: String = objects.iter().enumerate().map(object).collect();
    let tiles = ["0"; 12].join(",");
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
<layer id="1" name="ground" width="4" height="3"><data encoding="csv">{tiles}</data></layer>
<objectgroup id="2" name="objects">{objects}</objectgroup>
</map>"#
    )
}
