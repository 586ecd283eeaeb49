//! Tiled's JSON formats, turned into the elements that the XML formats have for the same things.

use std::{collections::BTreeMap, sync::Arc};

use serde::Deserialize;
use serde_json::value::RawValue;
use wayfarer_core::{Diagnostic, FilePlace, internal::Source};

use super::element::{Element, MAX_DEPTH, TEXT, too_deep};

/// A raw value is a slice of the file's text, and so knows its place.
type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn parse(source: &Arc<Source>, root: &str) -> Result<Element, Diagnostic> {
    let json = Json { source, depth: 0 };
    let top = serde_json::from_str(source.text()).map_err(|error| json.malformed(&error))?;
    let mut element = json.element(root, top)?;
    if let Some(kind) = take(&mut element, "type") {
        element.name = kind;
    }
    Ok(element)
}

fn take(element: &mut Element, attribute: &str) -> Option<Box<str>> {
    let at = (element.attributes.iter()).position(|it| &*it.name == attribute)?;
    Some(element.attributes.remove(at).value)
}

#[derive(Clone, Copy)]
struct Json<'a> {
    source: &'a Arc<Source>,
    depth: usize,
}

impl<'a> Json<'a> {
    fn element(self, name: &str, value: &'a RawValue) -> Result<Element, Diagnostic> {
        let (inner, mut element) = self.open(name, value)?;
        let fields: Fields<'_> = self.read(value, "an object")?;
        for (key, &value) in &fields {
            let children = &mut element.children;
            match (name, key.as_str()) {
                (_, "layers") => children.extend(inner.layers(value)?),
                (_, "tilesets") => children.extend(inner.elements("tileset", value)?),
                (_, "objects") => children.extend(inner.elements("object", value)?),
                (_, "propertyTypes") => children.extend(inner.elements("class", value)?),
                (_, "properties" | "members") => {
                    children.push(inner.properties(value, fields.get("propertytypes").copied())?);
                }
                (_, "objectgroup" | "tileoffset" | "object" | "tileset") | ("object", "text") => {
                    children.push(inner.element(key, value)?);
                }
                (_, "animation") => children.push(Element {
                    children: inner.elements("frame", value)?,
                    ..Element::new(key, self.start_of(value))
                }),
                (_, "polygon" | "polyline") => children.push(inner.points(key, value)?),
                (_, "ellipse" | "capsule" | "point") if value.get() == "true" => {
                    children.push(Element::new(key, self.start_of(value)));
                }
                (_, "image") => children.push(self.image(value, &fields)?),
                ("text", "text") => self.copy(TEXT, value, &mut element)?,
                ("chunk", "data") => self.copy_tiles(value, &mut element)?,
                (_, "data" | "chunks") => children.push(inner.data(key, value, &fields)?),
                _ => self.copy(key, value, &mut element)?,
            }
        }
        if name == "tileset" {
            element.children.extend(inner.tiles(&fields)?);
        }
        Ok(element)
    }

    /// An empty element, and the reader of what is inside it.
    fn open(self, name: &str, value: &RawValue) -> Result<(Self, Element), Diagnostic> {
        let (depth, place) = (self.depth + 1, self.start_of(value));
        match depth > MAX_DEPTH {
            true => Err(too_deep(place)),
            false => Ok((Self { depth, ..self }, Element::new(name, place))),
        }
    }

    fn elements(self, name: &str, list: &'a RawValue) -> Result<Vec<Element>, Diagnostic> {
        let items = self.list(list)?.into_iter();
        items.map(|item| self.element(name, item)).collect()
    }

    fn layers(self, list: &'a RawValue) -> Result<Vec<Element>, Diagnostic> {
        let mut layers = self.elements("layer", list)?;
        for layer in &mut layers {
            let place = layer.place_of("type");
            match take(layer, "type").as_deref() {
                Some("tilelayer") => {}
                Some(kind @ ("objectgroup" | "imagelayer" | "group")) => layer.name = kind.into(),
                _ => {
                    let message = "a layer's `type` must be `tilelayer`, `objectgroup`, `imagelayer` or `group`";
                    return Err(Diagnostic::error("bad-map", place, message));
                }
            }
        }
        Ok(layers)
    }

    /// Before Tiled 1.2, a tileset had its tiles and their properties in two objects, by id.
    fn tiles(self, tileset: &Fields<'a>) -> Result<Vec<Element>, Diagnostic> {
        if let Some(list) = tileset.get("tiles").filter(|it| is_list(it)) {
            return self.elements("tile", list);
        }
        let by_id = |key| match tileset.get(key) {
            Some(value) => self.read::<Fields<'_>>(value, "an object"),
            None => Ok(Fields::new()),
        };
        let (mut tiles, types) = (BTreeMap::new(), by_id("tilepropertytypes")?);
        for (id, value) in by_id("tiles")? {
            tiles.insert(id, self.element("tile", value)?);
        }
        for (id, value) in by_id("tileproperties")? {
            let properties = self.properties(value, types.get(&id).copied())?;
            let bare = Element::new("tile", self.start_of(value));
            tiles.entry(id).or_insert(bare).children.push(properties);
        }
        let numbered = |(id, mut tile): (String, Element)| {
            tile.set("id", id, tile.place.clone());
            tile
        };
        Ok(tiles.into_iter().map(numbered).collect())
    }

    fn data(
        self,
        key: &str,
        value: &'a RawValue,
        layer: &Fields<'a>,
    ) -> Result<Element, Diagnostic> {
        let mut data = Element::new("data", self.start_of(value));
        match key {
            "chunks" => data.children = self.elements("chunk", value)?,
            _ => self.copy_tiles(value, &mut data)?,
        }
        self.copy_all(
            layer,
            [("encoding", "encoding"), ("compression", "compression")],
            &mut data,
        )?;
        if data.get("encoding").is_none() {
            data.set("encoding", "csv", data.place.clone());
        }
        Ok(data)
    }

    /// Between its brackets, a list of numbers is CSV.
    fn copy_tiles(self, value: &'a RawValue, to: &mut Element) -> Result<(), Diagnostic> {
        match value
            .get()
            .strip_prefix('[')
            .and_then(|it| it.strip_suffix(']'))
        {
            Some(csv) => to.set(TEXT, csv, self.place(csv)),
            None => self.copy(TEXT, value, to)?,
        }
        Ok(())
    }

    fn image(self, path: &'a RawValue, owner: &Fields<'a>) -> Result<Element, Diagnostic> {
        let mut image = Element::new("image", self.place(path.get()));
        let names = [
            ("image", "source"),
            ("imagewidth", "width"),
            ("imageheight", "height"),
            ("transparentcolor", "trans"),
        ];
        self.copy_all(owner, names, &mut image)?;
        Ok(image)
    }

    fn points(self, name: &str, list: &'a RawValue) -> Result<Element, Diagnostic> {
        #[derive(Deserialize)]
        struct Point {
            x: f32,
            y: f32,
        }

        let points: Vec<Point> = self.read(list, "a list of points")?;
        let points: Vec<_> = (points.iter().map(|Point { x, y }| format!("{x},{y}"))).collect();
        let mut element = Element::new(name, self.start_of(list));
        element.set("points", points.join(" "), self.start_of(list));
        Ok(element)
    }

    /// Properties are a list. The members of a class are an object, as all properties were before
    /// Tiled 1.2, when their `types` were another.
    fn properties(
        self,
        value: &'a RawValue,
        types: Option<&'a RawValue>,
    ) -> Result<Element, Diagnostic> {
        let (inner, mut properties) = self.open("properties", value)?;
        if is_list(value) {
            properties.children = inner.typed_values("property", value)?;
            return Ok(properties);
        }
        let types: Option<Fields<'_>> = types.map(|it| self.read(it, "an object")).transpose()?;
        for (name, value) in self.read::<Fields<'_>>(value, "a list")? {
            let mut property = inner.value("property", value)?;
            if let Some(kind) = types.as_ref().and_then(|types| types.get(&name)) {
                self.copy("type", kind, &mut property)?;
            }
            property.set("name", name, self.start_of(value));
            properties.children.push(property);
        }
        Ok(properties)
    }

    fn typed_values(self, name: &str, list: &'a RawValue) -> Result<Vec<Element>, Diagnostic> {
        let read = |item| {
            let fields: Fields<'_> = self.read(item, "an object")?;
            let mut element = match fields.get("value") {
                Some(value) => self.value(name, value)?,
                None => Element::new(name, self.start_of(item)),
            };
            let names = [
                ("name", "name"),
                ("type", "type"),
                ("propertytype", "propertytype"),
                ("propertyType", "propertytype"),
            ];
            self.copy_all(&fields, names, &mut element)?;
            Ok(element)
        };
        self.list(list)?.into_iter().map(read).collect()
    }

    fn value(self, name: &str, value: &'a RawValue) -> Result<Element, Diagnostic> {
        let (inner, mut element) = self.open(name, value)?;
        match value.get() {
            flag @ ("true" | "false") => element.set("value", flag, self.place(flag)),
            _ if is_list(value) => element.children = inner.typed_values("item", value)?,
            text if text.starts_with('{') => element.children.push(inner.properties(value, None)?),
            _ => self.copy("value", value, &mut element)?,
        }
        Ok(element)
    }

    /// Makes an attribute of a value, unless it is a list, an object or `null`.
    fn copy(self, name: &str, value: &'a RawValue, to: &mut Element) -> Result<(), Diagnostic> {
        let text: String = match value.get().as_bytes() {
            [b'"', ..] => self.read(value, "text")?,
            b"true" => "1".into(),
            b"false" => "0".into(),
            [b'[' | b'{' | b'n', ..] => return Ok(()),
            _ => value.get().into(),
        };
        to.set(name, text, self.place(value.get()));
        Ok(())
    }

    /// Copies fields, each named with the attribute that it becomes.
    fn copy_all<const N: usize>(
        self,
        fields: &Fields<'a>,
        names: [(&str, &str); N],
        to: &mut Element,
    ) -> Result<(), Diagnostic> {
        let mut written = (names.iter()).filter_map(|(key, name)| Some((name, fields.get(*key)?)));
        written.try_for_each(|(name, value)| self.copy(name, value, to))
    }

    fn list(self, value: &'a RawValue) -> Result<Vec<&'a RawValue>, Diagnostic> {
        self.read(value, "a list")
    }

    fn read<T: Deserialize<'a>>(
        self,
        value: &'a RawValue,
        expected: &str,
    ) -> Result<T, Diagnostic> {
        serde_json::from_str(value.get()).map_err(|_| {
            Diagnostic::error(
                "bad-map",
                self.start_of(value),
                format!("expected {expected}"),
            )
        })
    }

    fn start_of(self, value: &RawValue) -> FilePlace {
        self.place(&value.get()[..1])
    }

    fn place(self, part: &str) -> FilePlace {
        let start = part.as_ptr().addr() - self.source.text().as_ptr().addr();
        self.source.place(start..start + part.len())
    }

    fn malformed(self, error: &serde_json::Error) -> Diagnostic {
        let lines = self.source.text().split_inclusive('\n');
        let line: usize = lines
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let at = (line + error.column()).saturating_sub(1);
        let message = format!("this is not well-formed JSON: {error}");
        Diagnostic::error("syntax", self.source.place(at..at + 1), message)
    }
}

fn is_list(value: &RawValue) -> bool {
    value.get().starts_with('[')
}
