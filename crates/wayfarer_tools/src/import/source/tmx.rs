//! A map: its events by Tuxemon's rules, and the files that it needs.

use std::{
    collections::BTreeSet,
    io,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use roxmltree::Node;
use wayfarer_core::{
    Diagnostic, Id, Severity,
    internal::{Source, nearest, read_file},
};
use wayfarer_events::internal::AreaDef;
use wayfarer_tiles::{
    TileMap,
    internal::{MapReader, PROJECT_FILE, parse_xml},
};

use super::{Event, Findings, Lines, Map, Written, drawing, has_extension, read_text, stem_of};

/// The classes of object that mean something in Wayfarer, and nothing in Tuxemon.
const OWN_CLASSES: [&str; 6] = ["start", "character", "door", "item", "monster", "light"];
const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "tga"];
const LEFT_OUT: &str = "the map is left out, with its events";

/// `None` if the map is left out.
pub(super) fn read(path: &Path, reader: &MapReader, found: &mut Findings) -> Option<Map> {
    let source =
        (read_text(path).map_err(|it| found.problems.push(it.with_help(LEFT_OUT)))).ok()?;
    let (mut drawn, mut needs) = draw(reader, path, source.text());
    let is_within_limits = drawn.problems.iter().all(|it| it.code != "limit");
    let (true, Ok(document)) = (is_within_limits, parse_xml(&source)) else {
        found
            .problems
            .extend(drawn.problems.into_iter().map(|it| it.with_help(LEFT_OUT)));
        return None;
    };
    let xml = Xml {
        source: &source,
        root: document.root_element(),
    };
    let events = xml.events(&drawn, found);
    let mended = xml.mend(&drawn, &mut found.problems);
    if let Some(text) = &mended {
        (drawn, needs) = draw(reader, path, text);
    }
    if drawn.problems.has_errors() {
        let errors = drawn
            .problems
            .into_iter()
            .filter(|it| it.severity == Severity::Error);
        found
            .problems
            .extend(errors.map(|it| it.with_help(LEFT_OUT)));
        found.left_out += events.len();
        return None;
    }
    found.problems.extend(drawn.problems.iter().cloned());
    for (picture, place) in &drawn.images {
        let path = picture.path();
        if path.is_file() && PICTURES.iter().any(|it| has_extension(path, it)) {
            needs.insert(path.into());
        } else {
            let message = format!("there is no picture `{picture}`");
            found.problems.push(Diagnostic::warning(
                "unreadable-file",
                place.clone(),
                message,
            ));
        }
    }
    let own = drawing::rewrite(mended.as_deref().unwrap_or(source.text())).or(mended);
    let tilesets = needs
        .iter()
        .filter(|it| has_extension(it, "tsx"))
        .filter_map(|path| {
            let source = read_text(path)
                .ok()
                .filter(|it| it.text().contains("<objectgroup"))?;
            Some((path.clone(), drawing::rewrite(source.text())?))
        });
    let mended = tilesets
        .chain(own.map(|text| (path.into(), text)))
        .collect();
    let stem = stem_of(path);
    Some(Map {
        id: Id::new(&stem),
        stem,
        path: path.into(),
        place: drawn.place,
        properties: xml
            .properties(xml.root)
            .map(|(name, value)| (name.into(), value))
            .collect(),
        events,
        mended,
        needs,
    })
}

/// The map as Wayfarer reads it, and the other files that that took.
fn draw(reader: &MapReader, path: &Path, text: &str) -> (TileMap, BTreeSet<PathBuf>) {
    let mut own = Some(text);
    let map = reader.read(path.to_owned(), |wanted| match own.take() {
        Some(text) => Ok(text.into()),
        // Tuxemon reads no project.
        None if wanted == Path::new(PROJECT_FILE) => Err(io::ErrorKind::NotFound.into()),
        None => read_file(wanted),
    });
    let others = map
        .files
        .iter()
        .map(|(it, _)| it.path().to_owned())
        .collect();
    (map, others)
}

struct Xml<'a> {
    source: &'a Arc<Source>,
    root: Node<'a, 'a>,
}

impl<'a> Xml<'a> {
    /// An attribute, or else nothing at the place of its element.
    fn attribute(&self, element: Node<'_, '_>, name: &str) -> Written {
        let start = element.range().start;
        let (text, bytes) = match element.attribute_node(name) {
            Some(attribute) => (attribute.value(), attribute.range_value()),
            None => ("", start..start + 1 + element.tag_name().name().len()),
        };
        Written {
            text: text.into(),
            place: self.source.place(bytes),
        }
    }

    fn properties(&self, owner: Node<'a, 'a>) -> impl Iterator<Item = (&'a str, Written)> {
        let lists = owner.children().filter(|it| it.has_tag_name("properties"));
        lists.flat_map(|it| it.children()).filter_map(|property| {
            let mut value = self.attribute(property, "value");
            if !property.has_attribute("value") {
                value.text = property.text().unwrap_or_default().into();
            }
            Some((property.attribute("name")?, value))
        })
    }

    /// The objects on the map, without the shapes inside its tilesets.
    fn objects(&self) -> impl Iterator<Item = Node<'a, 'a>> {
        let layers = self
            .root
            .children()
            .filter(|it| !it.has_tag_name("tileset"));
        (layers.flat_map(|it| it.descendants())).filter(|it| it.has_tag_name("object"))
    }

    fn events(&self, drawn: &TileMap, found: &mut Findings) -> Vec<Event> {
        let mut events = Vec::new();
        for object in self.objects() {
            let (class, name) = (class_of(object), self.attribute(object, "name"));
            let is_script = |name: &str| {
                ["act", "cond", "behav"]
                    .iter()
                    .any(|it| name.starts_with(it))
            };
            let is_event_by_template = || {
                let mut all = drawn.objects_of("event").chain(drawn.objects_of("init"));
                all.any(|it| object.attribute("id") == Some(&it.number.to_string()))
            };
            let problem = match class {
                _ if object.has_attribute("template") && is_event_by_template() => {
                    let message = "an event that is made from a template is left out";
                    Diagnostic::error("unsupported", name.place, message)
                        .with_help("detach it in Tiled")
                }
                "event" | "init" => {
                    events.push(self.event(object, name, &mut found.problems));
                    found.events += 1;
                    continue;
                }
                _ if self.properties(object).any(|(name, _)| is_script(name)) => {
                    let message = "this has a script, but its type is not `event` or `init`, so it is left out";
                    Diagnostic::warning("unknown-class", name.place, message)
                        .suggest(class, ["event", "init"])
                }
                _ => continue,
            };
            found.problems.push(problem);
            found.events += 1;
            found.left_out += 1;
        }
        events
    }

    fn event(&self, object: Node<'a, 'a>, name: Written, problems: &mut Vec<Diagnostic>) -> Event {
        const PREFIXES: [&str; 3] = ["behav", "cond", "act"];
        let mut properties: Vec<_> = self.properties(object).collect();
        properties.sort_by_cached_key(|(name, _)| natural(name));
        let mut lines: [Vec<Written>; 3] = Default::default();
        for (index, (name, value)) in properties.iter().enumerate() {
            let place = value.place.clone();
            if properties
                .get(index + 1)
                .is_some_and(|(next, _)| next == name)
            {
                let message = format!("a later `{name}` replaces this one, so it is left out");
                problems.push(Diagnostic::warning("repeated", place, message));
            } else if let Some(kind) = PREFIXES.iter().position(|it| name.starts_with(it)) {
                lines[kind].push(value.clone());
            } else {
                let message =
                    format!("the property `{name}` means nothing here, so it is left out");
                let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
                let mut problem = Diagnostic::warning("unknown-property", place, message);
                let meant = nearest(stem, PREFIXES)
                    .map(|it| format!("did you mean `{it}{}`?", &name[stem.len()..]));
                problem.help.extend(meant);
                problems.push(problem);
            }
        }
        let number = |element: Node<'_, '_>, name| {
            element
                .attribute(name)
                .and_then(|it| it.parse::<f64>().ok())
        };
        // Each of the four is cut down to whole tiles by itself.
        let tiles = |name, side| {
            number(object, name).unwrap_or(0.0) / number(self.root, side).unwrap_or(16.0)
        };
        let area = AreaDef {
            x: tiles("x", "tilewidth") as i32,
            y: tiles("y", "tileheight") as i32,
            width: tiles("width", "tilewidth") as u32,
            height: tiles("height", "tileheight") as u32,
        };
        Event::new(name, class_of(object) == "init", area, lines)
    }

    /// The text without the objects and properties that Wayfarer would refuse or misread.
    fn mend(&self, drawn: &TileMap, problems: &mut Vec<Diagnostic>) -> Option<String> {
        let text = self.source.text();
        let mut cuts: Vec<Range<usize>> = Vec::new();
        for object in self
            .objects()
            .filter(|it| OWN_CLASSES.contains(&&*Id::new(class_of(*it))))
        {
            let message = format!(
                "an object of type `{}` does nothing in Tuxemon, so it is left out",
                class_of(object)
            );
            problems.push(Diagnostic::warning(
                "unknown-class",
                self.attribute(object, "name").place,
                message,
            ));
            cuts.push(object.range());
        }
        let is_own_error = |it: &&Diagnostic| {
            it.severity == Severity::Error && it.place.file() == drawn.place.file()
        };
        for problem in drawn.problems.iter().filter(is_own_error) {
            let at = Lines::of(text).byte(problem.place.line(), problem.place.column() - 1);
            let mut around = self
                .root
                .descendants()
                .filter(|it| it.range().contains(&at));
            let part = around.rfind(|it| it.has_tag_name("object") || it.has_tag_name("property"));
            if let Some(part) = part.filter(|_| !cuts.iter().any(|cut| cut.contains(&at))) {
                let help = format!("the {} is left out", part.tag_name().name());
                problems.push(problem.clone().with_help(help));
                cuts.push(part.range());
            }
        }
        drawing::apply(
            text,
            cuts.into_iter().map(|cut| (cut, String::new())).collect(),
        )
    }
}

pub(super) fn class_of<'a>(object: Node<'a, '_>) -> &'a str {
    (object.attribute("type").or(object.attribute("class"))).unwrap_or_default()
}

/// Puts `act2` before `act10`.
fn natural(name: &str) -> Vec<(Vec<u8>, usize, Vec<u8>)> {
    let mut runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let mut key = Vec::new();
    while let Some(letters) = runs.next() {
        let digits = runs.next().unwrap_or_default();
        let digits = &digits[digits.iter().take_while(|&&it| it == b'0').count()..];
        key.push((letters.into(), digits.len(), digits.into()));
    }
    key
}
