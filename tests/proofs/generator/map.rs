//! A room's Tiled map: a few open tiles, with objects on them.

use super::{
    dice::Dice,
    world::{Room, Setting},
};

pub const LAYER: &str = "ground";
pub const KEY: &str = "gate";
pub const SURFACE: &str = "mud";
pub const HEADINGS: [&str; 4] = ["up", "down", "left", "right"];
/// In tiles a second: one step a frame, which keeps the search short.
pub const FAST: &str = "60";

pub fn draw(setting: &Setting, room: &Room, dice: &Dice) -> String {
    let (width, height) = setting.map_size.expect("the game has maps");
    let mut free: Vec<_> = (0..width * height).collect();
    // A walk waits four seconds for someone in its way, so characters mostly stand in a corner.
    let has_figure =
        (setting.things.iter()).any(|it| it.location == room.id && it.kinds[0] != "item");
    let mut corner = free.pop_if(|_| has_figure && dice.percent(90));
    let mut take_tile = || {
        let last = free.len().checked_sub(1)?;
        Some(free.remove(dice.range(0..=last)))
    };
    let mut objects = Vec::new();
    let mut add = |class: &str, name: &str, tile: usize, properties: &[(&str, &str)]| {
        let (id, x, y) = (objects.len() + 1, tile % width * 16, tile / width * 16);
        let property =
            |(name, value): &(_, _)| format!("<property name={name:?} value={value:?}/>");
        let properties: String = properties.iter().map(property).collect();
        objects.push(format!(
            r#"<object id="{id}" type="{class}" name="{name}" x="{x}" y="{y}" width="16" height="16"><properties>{properties}</properties></object>"#
        ));
    };

    let start = take_tile().expect("a map has tiles");
    add("start", "", start, &[("facing", dice.pick(HEADINGS))]);
    for door in &room.doors {
        if let Some(tile) = take_tile() {
            add("door", "", tile, &[("direction", door.direction)]);
        }
    }
    // A thing with no tile is still in the room, for typed commands.
    let things = setting.things.iter().filter(|it| it.location == room.id);
    for thing in things.rev().filter(|_| dice.percent(90)) {
        let class = thing.kinds[0];
        let properties = match class {
            "item" if dice.percent(25) => vec![("solid", "true")],
            "item" => vec![],
            _ if dice.percent(8) => vec![("speed", FAST), ("wander", "1")],
            _ if dice.percent(8) => vec![("speed", FAST), ("walk_through", "true")],
            _ if dice.percent(8) => vec![("speed", FAST), ("chase_within", "2")],
            _ => vec![("speed", FAST), ("facing", dice.pick(HEADINGS))],
        };
        if let Some(tile) = corner.take_if(|_| class != "item").or_else(&mut take_tile) {
            add(class, thing.id, tile, &properties);
        }
    }
    let ledge = ("ledge", dice.pick(HEADINGS));
    for property in [
        ("key", KEY),
        ledge,
        ("surface", SURFACE),
        ("talk_across", "true"),
    ] {
        if dice.percent(30)
            && let Some(tile) = take_tile()
        {
            let is_open = property.0 == "surface";
            let properties = [property, ("solid", "false")];
            add("collision", "", tile, &properties[..=usize::from(is_open)]);
        }
    }

    let (tiles, objects) = (vec!["0"; width * height].join(","), objects.join("\n"));
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{width}" height="{height}" tilewidth="16" tileheight="16">
<layer id="1" name="{LAYER}" width="{width}" height="{height}"><data encoding="csv">{tiles}</data></layer>
<objectgroup id="2" name="objects">
{objects}
</objectgroup>
</map>"#
    )
}
