//! The events that are drawn on a map.

use wayfarer_core::{Diagnostic, Diagnostics, Id};
use wayfarer_events::internal::{AreaDef, FlatEvent, Line};
use wayfarer_tiles::{
    TileMap,
    map::{MapObject, Property},
};

pub(super) fn of(room: &Id, map: &TileMap, problems: &mut Diagnostics) -> Vec<FlatEvent> {
    let mut events = Vec::new();
    for (position, object) in map.objects.iter().enumerate() {
        let MapObject {
            name,
            area,
            properties,
            place,
            ..
        } = object;
        let here = |text: &str| Line::new(text, place.clone());
        let lines = |prefix| -> Vec<Line> {
            let written = properties.numbered(prefix);
            let written = written.filter(|it| !it.value.trim().is_empty());
            written
                .map(|it| Line::new(&it.value, it.place.clone()))
                .collect()
        };
        let sight = properties
            .find("chase_within")
            .filter(|it| it.value.parse().is_ok_and(|it: u8| it > 0));
        if let (Some(sight), "character" | "monster") = (sight, object.class.as_str()) {
            events.push(FlatEvent {
                name: here(&format!("{name} gives chase")),
                room: Some(here(room)),
                trigger: Some((here("Turn"), Vec::new())),
                actions: vec![here(&format!("char_chase {name},{}", sight.value))],
                background: true,
                ..Default::default()
            });
        }
        let (name, trigger) = match object.class.as_str() {
            "event" => {
                if area.within(map.grid.area()).is_empty() {
                    let message = format!("this event is off the map, at {}", area.min);
                    problems.push(Diagnostic::warning("off-map", place.clone(), message));
                }
                // Saves know an event by its name, and Tiled's number for it outlasts edits.
                let name = match (name.as_str(), object.number) {
                    ("", 0) => format!("object {position}"),
                    ("", number) => format!("event {number}"),
                    (name, _) => name.into(),
                };
                (name, properties.find("trigger").and_then(trigger))
            }
            "character" if !lines("act").is_empty() => (
                format!("talk to {name}"),
                Some((here("Talk"), vec![here(name)])),
            ),
            _ => continue,
        };
        events.push(FlatEvent {
            name: here(&name),
            room: Some(here(room)),
            trigger,
            conditions: lines("cond"),
            actions: lines("act"),
            once: properties.get("once", problems).unwrap_or(false),
            background: properties.get("background", problems).unwrap_or(false),
            area: Some(AreaDef {
                x: area.min.x,
                y: area.min.y,
                width: area.max.x.abs_diff(area.min.x) + 1,
                height: area.max.y.abs_diff(area.min.y) + 1,
            }),
        });
    }
    events
}

/// Reads `Interact`, `Talk("ada")` or `Command(["a", "b"])`. The quotes may be left out.
fn trigger(property: &Property) -> Option<(Line, Vec<Line>)> {
    let line = |text: &str| Line::new(text, property.place.clone());
    let text = Some(property.value.trim()).filter(|text| !text.is_empty())?;
    let Some((name, inner)) = text.strip_suffix(')').and_then(|it| it.split_once('(')) else {
        return Some((line(text), Vec::new()));
    };
    let args = if inner.contains('"') {
        inner.split('"').skip(1).step_by(2).map(line).collect()
    } else {
        inner
            .trim_matches(['[', ']', ' '])
            .split(',')
            .map(line)
            .collect()
    };
    Some((line(name.trim()), args))
}
