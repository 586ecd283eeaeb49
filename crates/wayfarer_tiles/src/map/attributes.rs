//! Reports the attributes that are missing, make no sense, or ask for what is not drawn.

use wayfarer_core::{Diagnostic, Diagnostics};

use super::{
    MAX_SIDE,
    element::{Attribute, Element},
    tileset::MAX_TILES,
};
use crate::Colour;

pub(super) const MAX_PIXELS: u32 = 1 << 20;

pub(super) fn check(element: &Element, problems: &mut Diagnostics) {
    let name = &*element.name;
    let needed: &[&str] = match name {
        "map" => &["orientation", "width", "height", "tilewidth", "tileheight"],
        "tileset" if element.get("source").is_some() => &["firstgid"],
        "tileset" => &["tilewidth", "tileheight"],
        "layer" | "chunk" => &["width", "height"],
        "frame" => &["tileid", "duration"],
        "polygon" | "polyline" => &["points"],
        "property" => &["name"],
        _ => &[],
    };
    for attribute in needed.iter().filter(|name| element.get(name).is_none()) {
        let message = format!("`<{name}>` needs the attribute `{attribute}`");
        problems.push(Diagnostic::error("bad-map", element.place.clone(), message));
    }
    if name == "image" && element.child("data").is_some() {
        let message = "a picture that is embedded in the file is not supported";
        let problem = Diagnostic::error("unsupported-map", element.place.clone(), message);
        problems.push(problem.with_help("save it as a file of its own"));
    }
    let is_line = |name: &str| {
        ["act", "cond", "behaviour"].contains(&name.trim_end_matches(char::is_numeric))
    };
    if element.get("type") == Some("list") && element.get("name").is_some_and(is_line) {
        let message = "a list is read as one line, with commas between its items";
        let problem = Diagnostic::warning("ignored-feature", element.place.clone(), message);
        problems.push(problem.with_help("give each line a property of its own"));
    }
    for Attribute { name, value, place } in &element.attributes {
        if let Some(expected) = expectation(element, name, value) {
            let message = format!("expected {expected}, found `{value}`");
            problems.push(Diagnostic::error("bad-map", place.clone(), message));
        } else if is_ignored(&element.name, name, value) {
            let message =
                format!("`{name}` is ignored, so the game does not show `{value}` as Tiled does");
            problems.push(Diagnostic::warning(
                "ignored-feature",
                place.clone(),
                message,
            ));
        }
    }
}

fn is_ignored(element: &str, attribute: &str, value: &str) -> bool {
    let honoured: &[&str] = match (element, attribute) {
        ("layer" | "objectgroup" | "imagelayer" | "group", "mode") => &["normal"],
        ("layer", "x" | "y") | ("text", "bold" | "italic") => &["0"],
        ("text", "fontfamily") => &["sans-serif"],
        ("text", "kerning") => &["1"],
        ("text", "halign") => &["left", "center", "right", "justify"],
        ("text", "valign") => &["top", "center", "bottom"],
        ("map", "renderorder") => &["right-down", "right-up", "left-down", "left-up"],
        ("objectgroup", "draworder") => &["topdown", "index"],
        ("tileset", "tilerendersize") => &["tile", "grid"],
        ("tileset", "fillmode") => &["stretch", "preserve-aspect-fit"],
        ("tileset", "objectalignment") => &[
            "unspecified",
            "topleft",
            "top",
            "topright",
            "left",
            "center",
            "right",
            "bottomleft",
            "bottom",
            "bottomright",
        ],
        _ => return false,
    };
    !honoured.contains(&value)
}

/// What the attribute should have been, if it is not.
fn expectation(element: &Element, attribute: &str, value: &str) -> Option<String> {
    let whole = |min: u32, max: u32| {
        let fits = value.parse().is_ok_and(|n| (min..=max).contains(&n));
        (!fits).then(|| format!("a whole number from {min} to {max}"))
    };
    let is_number = |text: &str| text.parse().is_ok_and(|n: f32| n.abs() < 1e9);
    let unless = |fits: bool, expected: &str| (!fits).then(|| expected.to_owned());
    let colour = || {
        let fits = value.is_empty() || Colour::from_tiled(value).is_some();
        unless(fits, "a colour, as in `#ff8000`")
    };
    match (&*element.name, attribute) {
        // The size of an infinite map is that of its tiles.
        ("map", "width" | "height") if element.flag("infinite") == Some(true) => whole(0, u32::MAX),
        ("map" | "chunk", "width" | "height") => whole(1, MAX_SIDE),
        ("layer", "width" | "height") => whole(0, u32::MAX),
        ("map", "tilewidth" | "tileheight") => whole(1, MAX_PIXELS),
        ("tileset", "tilecount" | "columns") => whole(0, MAX_TILES),
        ("tileset", "tilewidth" | "tileheight" | "margin" | "spacing")
        | ("image", "width" | "height")
        | ("tile", "x" | "y" | "width" | "height") => whole(0, MAX_PIXELS),
        ("text", "pixelsize") => whole(0, MAX_PIXELS),
        ("chunk" | "tileoffset", "x" | "y") => unless(
            is_number(value) && value.parse::<i32>().is_ok(),
            "a whole number of up to nine digits",
        ),
        (_, "firstgid") => whole(1, u32::MAX),
        (_, "id" | "gid" | "tileid" | "duration") => whole(0, u32::MAX),
        (_, "visible") => whole(0, 1),
        (
            _,
            "x" | "y" | "width" | "height" | "rotation" | "opacity" | "offsetx" | "offsety"
            | "parallaxx" | "parallaxy" | "parallaxoriginx" | "parallaxoriginy",
        ) => unless(is_number(value), "a number of up to nine digits"),
        (_, "backgroundcolor" | "tintcolor" | "trans") | ("text", "color") => colour(),
        (_, "points") => {
            let is_point = |point: &str| {
                (point.split_once(',')).is_some_and(|(x, y)| is_number(x) && is_number(y))
            };
            unless(
                value.trim().split(' ').all(is_point),
                "points, as in `0,0 16,0`",
            )
        }
        ("property", "value") => match element.get("type") {
            Some("bool") => unless(value.parse::<bool>().is_ok(), "`true` or `false`"),
            Some("int") => unless(value.parse::<i32>().is_ok(), "a whole number"),
            Some("float") => unless(value.parse::<f32>().is_ok(), "a number"),
            Some("color") => colour(),
            _ => None,
        },
        _ => None,
    }
}
