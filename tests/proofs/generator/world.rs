//! The rooms, doors and things of a game.

use super::{
    dice::Dice,
    plan::{Feature, Plan, Style},
};
use crate::game::{Clock, Names};

const SHARED_ALIAS: &str = "trinket";

pub struct Setting {
    pub rooms: Vec<Room>,
    pub things: Vec<Thing>,
    pub clock: Clock,
    /// The columns and rows of every map.
    pub map_size: Option<(usize, usize)>,
    has_shared_alias: bool,
    carry_limit: Option<usize>,
}

pub struct Room {
    pub id: &'static str,
    pub doors: Vec<Door>,
    pub has_map: bool,
    fields: Vec<String>,
}

pub struct Door {
    pub direction: &'static str,
    to: &'static str,
    is_hidden: bool,
    is_two_way: bool,
    lock: Option<&'static str>,
}

pub struct Thing {
    pub id: &'static str,
    /// The table of the world file that it is in.
    table: &'static str,
    /// The kinds of parameter that can name it, besides `thing`.
    pub kinds: Vec<&'static str>,
    pub location: &'static str,
    /// How many there are, if it is a stack.
    pub count: Option<usize>,
    is_fixed: bool,
    fields: Vec<String>,
}

impl Setting {
    /// Draws settings until one is small enough to search. A plan may allow no small one, so the
    /// limit rises with each try.
    pub fn draw(plan: &Plan, dice: &Dice) -> Self {
        // The scripts multiply the states.
        let limit = plan.max_lines / 3;
        let mut tries = (limit..)
            .step_by(50)
            .map(|limit| (Self::draw_any(plan, dice), limit));
        let small = tries.find(|(setting, limit)| setting.estimated_lines() <= *limit);
        small.expect("the tries never end").0
    }

    fn draw_any(plan: &Plan, dice: &Dice) -> Self {
        let rooms = draw_rooms(plan, dice);
        let mut clock = Clock::default();
        if plan.has(Feature::Night) {
            clock.day = Some(dice.range(2..=6) as u64);
            clock.night = dice.percent(70).then(|| dice.range(1..=3) as u64);
        }
        let sizes = [(3, 1), (3, 1), (4, 1), (2, 2), (2, 2), (5, 1), (3, 2)];
        Self {
            things: draw_things(plan, &rooms, dice),
            rooms,
            clock,
            map_size: (plan.style == Style::Map).then(|| dice.pick(sizes)),
            has_shared_alias: plan.has(Feature::SharedAlias),
            carry_limit: plan
                .has(Feature::CarryLimit)
                .then(|| dice.pick([1, 1, 1, 2])),
        }
    }

    /// Roughly how many lines a search of the setting alone would type.
    fn estimated_lines(&self) -> usize {
        let counts: usize = self.things.iter().filter_map(|thing| thing.count).sum();
        let things = self.things.len();
        self.estimated_states() * (80 + 30 * things * things + 6 * counts)
    }

    /// Roughly how many states the setting has before any script adds to them.
    fn estimated_states(&self) -> usize {
        let tiles = self.map_size.map_or(1, |(width, height)| width * height);
        let maps = self.rooms.iter().filter(|room| room.has_map).count();
        let spots = self.rooms.len() - maps + maps * tiles;
        let facings = if maps > 0 { 3 } else { 1 };
        let places = 1 + spots + self.things_of("container").count();
        let arrangements = self.things.iter().map(|thing| match thing.count {
            _ if thing.is_fixed => 1,
            // The ways to share a stack out among the places.
            Some(count) => (1..places).fold(1, |ways, place| ways * (count + place) / place),
            None => places + usize::from(thing.kinds.contains(&"wearable")),
        });
        let turns = 1 + self.clock.day.unwrap_or(0) + self.clock.night.unwrap_or(0);
        let histories = self.rooms.len().min(2);
        spots * facings * histories * arrangements.product::<usize>() * (turns as usize).div_ceil(2)
    }

    pub fn things_of(&self, kind: &str) -> impl Iterator<Item = &Thing> {
        (self.things.iter()).filter(move |it| kind == "thing" || it.kinds.contains(&kind))
    }

    pub fn directions(&self) -> Vec<&'static str> {
        let doors = self.rooms.iter().flat_map(|room| &room.doors);
        let mut directions: Vec<_> = doors.map(|door| door.direction).chain(["north"]).collect();
        directions.sort_unstable();
        directions.dedup();
        directions
    }

    pub fn names(&self) -> Names {
        let ids = |kind| self.things_of(kind).map(|it| it.id.into()).collect();
        Names {
            things: ids("thing"),
            stacks: ids("stack"),
            shared_alias: self.has_shared_alias.then(|| SHARED_ALIAS.into()),
            has_switch: self.things_of("switch").next().is_some(),
            directions: self.directions().into_iter().map(Into::into).collect(),
            rooms: self.rooms.iter().map(|room| room.id.into()).collect(),
            phrases: Vec::new(),
        }
    }

    pub fn to_ron(&self) -> String {
        let Clock { day, night, .. } = self.clock;
        let mut ron = format!("(\n  nighttime: {day:?}, night_length: {night:?},\n");
        ron.extend(self.carry_limit.map(|it| format!("  carry_limit: {it},\n")));
        let mut add_table = |name, entries: String| {
            if !entries.is_empty() {
                ron += &format!("  {name}: {{\n{entries}  }},\n");
            }
        };
        add_table("rooms", self.rooms.iter().map(Room::to_ron).collect());
        for table in ["items", "weapons", "characters", "monsters"] {
            let things = self.things.iter().filter(|thing| thing.table == table);
            add_table(table, things.map(Thing::to_ron).collect());
        }
        ron + ")"
    }
}

fn entry(id: &str, fields: &[String]) -> String {
    format!("    {id:?}: ({}),\n", fields.join(", "))
}

impl Room {
    fn to_ron(&self) -> String {
        let mut fields = self.fields.clone();
        let mut add_table = |name, value: fn(&Door) -> Option<String>| {
            let entry = |door: &Door| Some(format!("{:?}: {}", door.direction, value(door)?));
            let entries: Vec<_> = self.doors.iter().filter_map(entry).collect();
            if !entries.is_empty() {
                fields.push(format!("{name}: {{{}}}", entries.join(", ")));
            }
        };
        add_table("doors", |it| {
            (!it.is_hidden && !it.is_two_way).then(|| format!("{:?}", it.to))
        });
        add_table("two_way_doors", |it| {
            it.is_two_way.then(|| format!("{:?}", it.to))
        });
        add_table("hidden_doors", |it| {
            it.is_hidden.then(|| format!("{:?}", it.to))
        });
        add_table("locked", |it| it.lock.map(Into::into));
        fields.extend(self.has_map.then(|| format!("map: \"{}.tmx\"", self.id)));
        entry(self.id, &fields)
    }
}

/// The rooms lie in a row from south to north, and the game starts in the first.
fn draw_rooms(plan: &Plan, dice: &Dice) -> Vec<Room> {
    let door_features = [Feature::Lock, Feature::HiddenDoor, Feature::OneWayDoor];
    let fewest = 1 + usize::from(door_features.into_iter().any(|it| plan.has(it)));
    let count = dice.range(match plan.style {
        Style::Calm => 2..=4,
        Style::Text => fewest..=3,
        Style::Map => fewest..=2,
    });
    let ids = &["hall", "yard", "vault", "tower"][..count];
    let door = |direction, to| Door {
        direction,
        to,
        is_hidden: false,
        is_two_way: false,
        lock: None,
    };
    let room = |(at, &id): (usize, &&'static str)| {
        let north = ids.get(at + 1).map(|&to| door("north", to));
        let south = at.checked_sub(1).map(|before| door("south", ids[before]));
        Room {
            id,
            doors: north.into_iter().chain(south).collect(),
            has_map: plan.style == Style::Map && (at == 0 || dice.percent(40)),
            // Scripts compare the score with small numbers.
            fields: vec!["value: 1".into()],
        }
    };
    let mut rooms: Vec<_> = ids.iter().enumerate().map(room).collect();

    if plan.has(Feature::OneWayDoor) {
        let doors = &mut dice.pick(&mut rooms[1..]).doors;
        doors.retain(|door| door.direction != "south");
    }
    if count > 2 && dice.percent(30) {
        dice.pick(&mut rooms[1..]).doors.push(door("down", ids[0]));
    }
    if plan.has(Feature::HiddenDoor) {
        any_door(&mut rooms, dice).is_hidden = true;
    }
    if plan.has(Feature::Lock) {
        for _ in 0..dice.pick([1, 1, 2]) {
            let unusual = dice.pick(["(key: 1, closed: false)", "(closed: true)"]);
            let lock = if dice.percent(75) {
                "(key: 1)"
            } else {
                unusual
            };
            any_door(&mut rooms, dice).lock = Some(lock);
        }
    }
    if plan.has(Feature::KeylessDoor) {
        let lock = dice.pick(["(keyless: true)", "(keyless: true, closed: false)"]);
        any_door(&mut rooms, dice).lock = Some(lock);
    }
    if plan.has(Feature::TwoWayDoor) || (plan.has(Feature::KeylessDoor) && dice.percent(40)) {
        make_a_lock_two_way(&mut rooms);
    }
    let mut add_field = |field: &str| dice.pick(&mut rooms).fields.push(field.into());
    if plan.has(Feature::Darkness) {
        add_field("dark: true");
    }
    if plan.has(Feature::Night) && dice.percent(25) {
        add_field("lit: true");
    }
    if plan.has(Feature::Hint) {
        add_field("hint: \"Think.\", hint_cost: 1");
    }
    rooms
}

/// The door's other side stays in its room's `doors`, and only one of the two keeps its lock.
fn make_a_lock_two_way(rooms: &mut [Room]) {
    for at in 1..rooms.len() {
        let (south, north) = rooms.split_at_mut(at);
        let ahead = south[at - 1]
            .doors
            .iter_mut()
            .find(|it| it.direction == "north");
        let behind = north[0].doors.iter_mut().find(|it| it.direction == "south");
        if let (Some(ahead), Some(behind)) = (ahead, behind)
            && !(ahead.is_hidden || behind.is_hidden)
            && ahead.lock.or(behind.lock).is_some()
        {
            ahead.is_two_way = true;
            behind.lock.take_if(|_| ahead.lock.is_some());
            return;
        }
    }
}

fn any_door<'a>(rooms: &'a mut [Room], dice: &Dice) -> &'a mut Door {
    dice.pick(rooms.iter_mut().flat_map(|room| &mut room.doors))
}

impl Thing {
    fn new(id: &'static str, table: &'static str, kind: &'static str, fields: &str) -> Self {
        Self {
            id,
            table,
            kinds: vec![kind],
            location: "storage",
            count: None,
            is_fixed: kind != "item",
            fields: Vec::from_iter((!fields.is_empty()).then(|| fields.into())),
        }
    }

    fn item(id: &'static str, fields: &str) -> Self {
        Self::new(id, "items", "item", fields)
    }

    fn also(mut self, kind: &'static str) -> Self {
        self.kinds.push(kind);
        self
    }

    fn to_ron(&self) -> String {
        let mut fields = vec![format!("location: {:?}", self.location)];
        fields.extend(self.count.map(|count| format!("count: {count}")));
        entry(self.id, &[fields, self.fields.clone()].concat())
    }
}

fn draw_things(plan: &Plan, rooms: &[Room], dice: &Dice) -> Vec<Thing> {
    let mut things = things_for_features(plan, dice);
    let fewest_items = if plan.has(Feature::SharedAlias) || plan.has(Feature::CarryLimit) {
        2
    } else {
        usize::from(things.is_empty() || plan.needs_item())
    };
    for id in ["gem", "idol"] {
        let items = things.iter().filter(|it| it.kinds.contains(&"item"));
        if items.count() < fewest_items || (things.len() < 3 && dice.percent(25)) {
            things.push(Thing::item(id, ""));
        }
    }
    let has_box = plan.has(Feature::Container);
    for thing in &mut things {
        let room = dice.pick([&rooms[0], dice.pick(rooms)]).id;
        let is_item = thing.kinds.contains(&"item");
        thing.location = match dice.range(1..=100) {
            1..=12 if !thing.kinds.contains(&"character") => "storage",
            _ if !is_item => room,
            13..=40 if plan.has(Feature::Money) => "storage",
            41..=62 => "player",
            63..=85 if has_box && thing.id != "box" => "box",
            _ => room,
        };
        if is_item && dice.percent(if thing.id == "box" { 50 } else { 10 }) {
            // A script may still hand it to the player, who can then drop it.
            thing.is_fixed = thing.location == room;
            (thing.fields).push(dice.pick(["takable: false", "scenery: true"]).into());
        }
        if thing.id == "hat" && thing.location == "player" && dice.percent(50) {
            thing.fields.push("worn: true".into());
        }
        if is_item && plan.has(Feature::SharedAlias) {
            thing.fields.push(format!("aliases: [{SHARED_ALIAS:?}]"));
        }
    }
    things
}

fn things_for_features(plan: &Plan, dice: &Dice) -> Vec<Thing> {
    let mut things = Vec::new();
    let mut needs_key = plan.has(Feature::Lock);
    if plan.has(Feature::Container) {
        let lid = dice.pick(["", ", closed: true", ", closed: false", ", lock: 1"]);
        needs_key |= lid.contains("lock");
        let holder = if lid.is_empty() && dice.percent(40) {
            Thing::item("box", "supporter: true")
        } else {
            Thing::item("box", &format!("container: true{lid}")).also("container")
        };
        things.push(holder);
    }
    if needs_key {
        things.push(Thing::item("key", "key: 1"));
    }
    if plan.has(Feature::Switch) {
        let fields = dice.pick(["switchable: true", "switchable: true, light: true"]);
        things.push(Thing::item("lamp", fields).also("switch"));
    } else if (plan.has(Feature::Darkness) || plan.has(Feature::Night)) && dice.percent(50) {
        things.push(Thing::item("lamp", dice.pick(["", "", "light: false"])));
    }
    if plan.has(Feature::Wearable) {
        things.push(Thing::item("hat", "wearable: true").also("wearable"));
    }
    if plan.has(Feature::Stack) {
        let mut coins = Thing::item("coin", "").also("stack");
        coins.count = Some(dice.pick([2, 3, dice.range(17..=19)]));
        things.push(coins);
    }
    if plan.has(Feature::Character) {
        things.push(Thing::new("ada", "characters", "character", ""));
    }
    if plan.has(Feature::Monster) {
        let mut rat = Thing::new("rat", "monsters", "monster", &monster(plan, dice));
        rat.kinds
            .extend(plan.has(Feature::Corpse).then_some("corpse"));
        things.push(rat);
        let weapons = [("sword", "bonus: 2.0"), ("twig", "bonus: 0.1")];
        for (id, bonus) in weapons {
            if things.len() < 3 && dice.percent(55) {
                things.push(Thing::new(id, "weapons", "item", bonus));
            }
        }
    }
    things
}

fn monster(plan: &Plan, dice: &Dice) -> String {
    let strength = dice.pick(["0.0", "0.5", "0.5", "1.5"]);
    let is_active = dice.percent(65);
    let nature = dice.pick([
        "",
        "",
        "harmless: true",
        "harmless: true",
        "harmless: true, trap: true",
        "single_encounter: true",
    ]);
    let mut fields = format!("strength: {strength}, status: (active: {is_active}, {nature})");
    if !is_active && dice.percent(70) {
        let room = dice.pick(["hall", "yard"]);
        let time = dice.pick(["always", "always", "day", "night"]);
        let probability = dice.pick(["0.5", "1.0"]);
        fields +=
            &format!(", spawns_in: [{room:?}], spawns_at: {time:?}, spawn_prob: {probability}");
    }
    if plan.has(Feature::Corpse) || dice.percent(15) {
        fields += ", takable: true";
    }
    fields
}
