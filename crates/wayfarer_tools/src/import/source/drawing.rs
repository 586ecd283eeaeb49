//! Rewrites a map or a tileset where Wayfarer would draw or block otherwise than Tuxemon does.

use std::ops::Range;

use roxmltree::Node;
use wayfarer_core::{Id, internal::Source};
use wayfarer_tiles::internal::parse_xml;

use super::tmx::class_of;

/// Tuxemon draws this many tile layers under its characters, whatever their names.
const LAYERS_BELOW: usize = 3;
/// The properties that say how a tile is crossed.
const CROSSING: [&str; 4] = ["enter_from", "exit_from", "endure", "key"];

/// Some bytes of the file, and what takes their place.
pub(super) type Edit = (Range<usize>, String);

/// `None` if nothing has to change.
pub(super) fn rewrite(text: &str) -> Option<String> {
    let source = Source::new("", text);
    let document = parse_xml(&source).ok()?;
    let named = |name| {
        document
            .descendants()
            .filter(move |it| it.has_tag_name(name))
    };
    let layers = named("layer").enumerate();
    let mut edits: Vec<_> = layers
        .filter_map(|(index, it)| layer(it, index >= LAYERS_BELOW))
        .collect();
    for tile in named("tileset").flat_map(|it| children(it, "tile")) {
        edits.extend(shapes(tile));
    }
    apply(text, edits)
}

/// Makes the edits, which keep the numbers of the lines. One inside another is passed over.
pub(super) fn apply(text: &str, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut edited, mut from) = (String::new(), 0);
    for (bytes, new) in &edits {
        if bytes.start >= from {
            edited.extend([&text[from..bytes.start], new]);
            edited.extend(text[bytes.clone()].matches('\n'));
            from = bytes.end;
        }
    }
    (!edits.is_empty()).then(|| edited + &text[from..])
}

fn layer(layer: Node<'_, '_>, is_above: bool) -> Option<Edit> {
    let says_above = |it: Node<'_, '_>| properties(it).any(|it| name_of(it) == "above");
    let in_doubt = layer
        .ancestors()
        .any(|it| says_above(it) || it.has_tag_name("group"));
    let is_right = !in_doubt && name_of(layer).starts_with("above") == is_above;
    let property = format!(r#"<property name="above" type="bool" value="{is_above}"/>"#);
    add_properties(layer, &property).filter(|_| !is_right)
}

/// Only a shape whose type starts with `collision` counts, and the last closed one overrides its tile.
fn shapes(tile: Node<'_, '_>) -> Vec<Edit> {
    let all = children(tile, "objectgroup").flat_map(|it| children(it, "object"));
    let (counted, ignored): (Vec<_>, Vec<_>) =
        all.partition(|it| Id::new(class_of(*it)).starts_with("collision"));
    let cut = |node: Node<'_, '_>| (node.range(), String::new());
    let mut edits: Vec<_> = ignored.into_iter().map(cut).collect();
    if let Some(&shape) = counted
        .iter()
        .rfind(|it| children(**it, "polyline").next().is_none())
    {
        let crossing = |owner| properties(owner).filter(|it| CROSSING.contains(&&*name_of(*it)));
        let text = tile.document().input_text();
        let moved: String = crossing(shape)
            .map(|it| text[it.range()].replace('\n', " "))
            .collect();
        edits.extend(crossing(tile).map(cut));
        edits.extend(add_properties(tile, &moved).filter(|_| !moved.is_empty()));
    }
    edits
}

/// They go after the last child, since the later of two properties with one name wins.
fn add_properties(owner: Node<'_, '_>, properties: &str) -> Option<Edit> {
    let end = owner.last_element_child()?.range().end;
    Some((end..end, format!("<properties>{properties}</properties>")))
}

fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |it| it.has_tag_name(name))
}

fn properties<'a, 'i>(owner: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    children(owner, "properties").flat_map(|it| children(it, "property"))
}

fn name_of(element: Node<'_, '_>) -> Id {
    Id::new(element.attribute("name").unwrap_or_default())
}
