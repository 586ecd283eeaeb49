use super::{RoomMap, plain};

impl RoomMap {
    /// The map in Graphviz's language, with an arrow for each door.
    pub fn to_dot(&self) -> String {
        let mut dot = format!("digraph {{\n  label={};\n", quoted(&self.title));
        dot += "  graph [fontname=\"sans-serif\", labelloc=t];\n";
        dot += "  node [fontname=\"sans-serif\", shape=box, style=\"rounded,filled\", fillcolor=white];\n";
        dot += "  edge [fontname=\"sans-serif\", fontsize=10];\n";
        let only = |wanted, attributes| if wanted { attributes } else { "" };
        for (index, room) in self.rooms.iter().enumerate() {
            let dark = only(room.dark, ", fillcolor=gray25, fontcolor=white");
            let start = only(room.start, ", color=darkgreen, peripheries=2");
            dot += &format!("  r{index} [label={}{dark}{start}];\n", quoted(&room.name));
        }
        for exit in self.links.iter().flat_map(|link| link.exits()) {
            let label = quoted(&match &exit.lock {
                Some(lock) => format!("{} (lock: {lock})", exit.direction),
                None => exit.direction.to_string(),
            });
            let hidden = only(exit.hidden, ", style=dashed");
            let locked = only(
                exit.lock.is_some(),
                ", color=firebrick, fontcolor=firebrick",
            );
            let (from, to) = (exit.from, exit.to);
            dot += &format!("  r{from} -> r{to} [label={label}{hidden}{locked}];\n");
        }
        dot + "}\n"
    }
}

/// Graphviz reads both backslashes and HTML entities in a label.
fn quoted(text: &str) -> String {
    let text = plain(text).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('&', "&amp;"))
}
