//! Small games made from a seed.

use bevy_wayfarer::prelude::Chance;

const WAYS: [(&str, &str); 4] = [
    ("north", "south"),
    ("east", "west"),
    ("up", "down"),
    ("in", "out"),
];

pub struct Generated {
    pub world: String,
    pub events: String,
    pub phrases: Vec<String>,
    /// Every turn after this one is alike.
    pub last_turn: u64,
}

#[derive(Default, Clone)]
struct Room {
    doors: Vec<(&'static str, usize)>,
    locks: Vec<String>,
}

struct Dice {
    chance: Chance,
    rooms: usize,
    items: Vec<&'static str>,
    locked: Vec<(usize, &'static str)>,
    /// Whether walking about is to change nothing, which lets the solver drop things in fewer places.
    is_calm: bool,
}

pub fn generate(seed: u64) -> Generated {
    let mut dice = Dice {
        chance: Chance::seeded(seed),
        rooms: 0,
        items: vec!["key"],
        locked: Vec::new(),
        is_calm: seed.is_multiple_of(3),
    };
    dice.rooms = 3 + dice.below(if dice.is_calm { 3 } else { 2 });
    let others = ["pass", "gem", "lamp", "box", "pebble", "sword"];
    for _ in 0..2 {
        let other = dice.one(&others);
        dice.items
            .extend(Some(other).filter(|it| !dice.items.contains(it)));
    }
    let (rooms, items, monsters) = (dice.rooms(), dice.things(), dice.monsters());
    let day = (dice.odds(0.15)).then(|| 3 + dice.below(6) as u64);
    let nighttime = day.map_or("None".into(), |day| day.to_string());
    let mut events: Vec<_> = (0..dice.below(3))
        .map(|number| dice.event(number))
        .collect();
    events.push(dice.goal());
    Generated {
        world: format!(
            "(nighttime: {nighttime},\nrooms: {{\n{rooms}}},\nitems: {{\n{items}}},\nmonsters: {{{monsters}}})"
        ),
        phrases: (["pray", "chant0", "chant1", "take key", "drop *"].into_iter())
            .filter(|phrase| {
                events
                    .iter()
                    .any(|event| event.contains(&format!("[\"{phrase}\"]")))
            })
            .map(|phrase| phrase.replace('*', "nothing"))
            .collect(),
        events: events.join(",\n"),
        last_turn: day.map_or(0, |day| day + 1),
    }
}

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.chance.pick(count as u64) as usize
    }

    fn odds(&mut self, probability: f64) -> bool {
        self.chance.happens(probability)
    }

    fn wild(&mut self, probability: f64) -> bool {
        !self.is_calm && self.odds(probability)
    }

    fn one<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }

    fn room(&mut self) -> String {
        format!("r{}", self.below(self.rooms))
    }

    fn item(&mut self) -> &'static str {
        self.one(&self.items.clone())
    }

    fn rooms(&mut self) -> String {
        let mut rooms = vec![Room::default(); self.rooms];
        for link in 1..self.rooms + 2 {
            let (from, to) = match link < self.rooms {
                true => (link - 1 - self.below(link.min(2)), link),
                false => (self.below(self.rooms), self.below(self.rooms)),
            };
            let is_free = |room: usize, way| rooms[room].doors.iter().all(|door| door.0 != way);
            let free = WAYS
                .into_iter()
                .find(|&(there, back)| is_free(from, there) && is_free(to, back));
            let Some((there, back)) =
                free.filter(|_| from != to && (link < self.rooms || self.odds(0.5)))
            else {
                continue;
            };
            let sides = [(from, there, to, 0.35), (to, back, from, 0.1)];
            for (room, way, beyond, odds) in
                sides.into_iter().take(if self.odds(0.3) { 1 } else { 2 })
            {
                rooms[room].doors.push((way, beyond));
                if self.locked.len() < 2 && self.odds(odds) {
                    let key = if self.items.contains(&"pass") {
                        1 + self.below(2)
                    } else {
                        1
                    };
                    let closed = self.odds(0.9);
                    rooms[room]
                        .locks
                        .push(format!(r#""{way}": (key: {key}, closed: {closed})"#));
                    self.locked.push((room, way));
                }
            }
        }
        let written = rooms.iter().enumerate().map(|(number, room)| {
            let doors: String = room
                .doors
                .iter()
                .map(|(way, to)| format!(r#""{way}": "r{to}","#))
                .collect();
            let (locks, dark) = (room.locks.join(","), number > 0 && self.wild(0.2));
            format!("\"r{number}\": (dark: {dark}, doors: {{{doors}}}, locked: {{{locks}}}),\n")
        });
        written.collect()
    }

    fn things(&mut self) -> String {
        let mut text = String::new();
        for item in self.items.clone() {
            let place = match self.below(10) {
                0 | 1 if item != "box" => "player".into(),
                2 | 3 if item != "box" && self.items.contains(&"box") => "box".into(),
                4 | 5 => "r0".into(),
                _ => self.room(),
            };
            let nature = match item {
                "key" => "key: 1".into(),
                "pass" => "key: 2".into(),
                "sword" => "bonus: 0.5".into(),
                "box" => format!(
                    "container: true, takable: {}, {}",
                    self.wild(0.3),
                    self.one(&["closed: true", "lock: 1", ""])
                ),
                _ => String::new(),
            };
            text += &format!("\"{item}\": (location: \"{place}\", {nature}),\n");
        }
        text
    }

    fn monsters(&mut self) -> String {
        if !self.wild(0.45) {
            return String::new();
        }
        let (room, strength, trap) = (self.room(), self.one(&[0.0, 0.5, 1.1]), self.odds(0.2));
        let spawns_at = self.one(&["always", "always", "always", "night"]);
        let comes = match self.odds(0.6) {
            true => format!(
                r#"spawns_in: ["{room}"], spawn_prob: 0.5, spawns_at: "{spawns_at}", status: (trap: {trap})"#
            ),
            false => format!(r#"location: "{room}", status: (active: true, trap: {trap})"#),
        };
        format!(r#""rat": (strength: {strength:?}, {comes})"#)
    }

    fn condition(&mut self, may_be_luck: bool) -> String {
        let not = self.one(&["", "", "not "]);
        let condition = match self.below(if self.is_calm { 5 } else { 9 }) {
            0 | 1 => format!("has_item {}", self.item()),
            2 => "variable_set flag".into(),
            3 => "variable_is count,>=,2".into(),
            4 if may_be_luck => "chance 0.5".into(),
            4 | 5 => format!("item_at {},{}", self.item(), self.room()),
            6 => "is_dark".into(),
            7 => "visited r1".into(),
            _ => self.door("door_open"),
        };
        format!(r#""{not}{condition}""#)
    }

    fn door(&mut self, word: &str) -> String {
        match (&self.locked.clone()[..], word) {
            ([], "door_open") => "in_room r1".into(),
            ([], _) => "say Nothing moves.".into(),
            (locked, _) => {
                let (room, way) = self.one(locked);
                format!("{word} r{room},{way}")
            }
        }
    }

    fn action(&mut self) -> String {
        let line = match self.below(if self.is_calm { 9 } else { 12 }) {
            0 | 1 => "set_variable flag".into(),
            2 => "clear_variable flag".into(),
            3 => "variable_math count,+,1".into(),
            4 => {
                let places = ["player".into(), "storage".into(), self.room()];
                format!("move_item {},{}", self.item(), self.one(&places))
            }
            5 => self.door("open_door"),
            6 => self
                .one(&[
                    "say Hm.",
                    "add_score 1",
                    "set_variable unread",
                    "lose Cursed.",
                ])
                .into(),
            7 => {
                return format!(
                    "(if: [{}], then: [{}])",
                    self.condition(true),
                    self.action()
                );
            }
            8 => {
                return format!(
                    r#"(choice: [(text: "A", then: [{}]), (text: "B", then: [{}])])"#,
                    self.action(),
                    self.action()
                );
            }
            9 => self.door("close_door"),
            10 => format!("teleport {}", self.room()),
            _ => format!("set_dark {},{}", self.room(), self.odds(0.5)),
        };
        format!("{line:?}")
    }

    fn event(&mut self, number: usize) -> String {
        let command = format!(r#"Command(["chant{number}"])"#);
        let trigger = match self.wild(0.6) {
            true => self.one(&[
                "Enter",
                "Enter",
                "Rising",
                "Turn",
                r#"Command(["drop *"])"#,
                r#"Command(["take key"])"#,
            ]),
            false => &command,
        };
        let conditions = if self.odds(0.6) {
            self.condition(trigger != "Rising")
        } else {
            String::new()
        };
        let actions: Vec<_> = (0..=self.below(2)).map(|_| self.action()).collect();
        let actions = actions.join(", ");
        // Otherwise it could send the player round for ever.
        let once =
            self.odds(0.4) || (actions.contains("teleport") && !trigger.starts_with("Command"));
        let room = self.room();
        format!(
            r#"(name: "e{number}", room: "{room}", trigger: {trigger}, once: {once}, conditions: [{conditions}], actions: [{actions}])"#
        )
    }

    fn goal(&mut self) -> String {
        let trigger = self.one(&["Enter", r#"Command(["pray"])"#]);
        let conditions = match self.below(4) {
            0 => String::new(),
            1 if trigger != "Enter" || !self.is_calm => self.condition(true),
            _ => format!(r#""has_item {}""#, self.item()),
        };
        let room = self.rooms - 1 - self.below(2);
        format!(
            r#"(name: "goal", room: "r{room}", trigger: {trigger}, conditions: [{conditions}], actions: ["win"])"#
        )
    }
}
