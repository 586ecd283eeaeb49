//! Draws the grid. A door that no straight line can show is listed in its room instead, so lines
//! never run through rooms, however the directions contradict each other.

use std::collections::{BTreeMap, HashMap, HashSet};

use bevy::prelude::*;
use textwrap::core::display_width;

use super::{Exit, Link, MapRoom, RoomMap, layout, plain};

const ROOM: Vec2 = vec2(170.0, 60.0);
const GAP: Vec2 = vec2(110.0, 72.0);
const MARGIN: f32 = 30.0;
const HEADING: f32 = 40.0;
const LINE: f32 = 17.0;
/// A generous width for one character of small text.
const LETTER: f32 = 6.5;
/// Where the lines between the same two rooms run, from the middle of their sides.
const LANES: [f32; 3] = [0.0, 1.0, -1.0];
const LANE: Vec2 = vec2(54.0, 20.0);

const PRELUDE: &str = r##"<style>
text { font: 11px sans-serif; fill: #2b2f3a }
.title { font-size: 20px; font-weight: bold }
.name { font-size: 13px; font-weight: bold; text-anchor: middle }
.room rect, .tag { fill: #fff; stroke: #5b6275 }
.dark > rect { fill: #343949 }
.dark > text { fill: #fff }
.start > rect { stroke: #1c9150; stroke-width: 4 }
line { stroke: #5b6275; stroke-width: 1.6 }
.hidden { stroke-dasharray: 4 3 }
.one-way { marker-end: url(#arrow) }
.room .locked, .locked { fill: #ffe3a3; stroke: #a86a00 }
</style>
<defs>
<marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L10 5L0 10z" fill="#5b6275"/></marker>
</defs>
<rect width="100%" height="100%" fill="#f7f5ef"/>
"##;

impl RoomMap {
    /// The map as a picture that needs no other file.
    pub fn to_svg(&self) -> String {
        let cells = layout::cells(self);
        let (lines, listed) = self.choose_lines(&cells);
        let names: Vec<_> = self.rooms.iter().map(name_lines).collect();
        let heights: Vec<_> = (names.iter().zip(&listed))
            .map(|(name, exits)| ((name.len() + exits.len()) as f32 * LINE + 20.0).max(ROOM.y))
            .collect();
        let frames = frames(&cells, &heights);

        let mut page = Page::default();
        for (link, lane) in lines {
            let (from, to) = (link.there.from, link.there.to);
            let step = (cells[to] - cells[from]).signum().as_vec2();
            let shift = step.yx().abs() * LANE * lane;
            let ends = [(from, step), (to, -step)].map(|(room, step)| {
                frames[room].center() + frames[room].half_size() * step + shift
            });
            page.link(link, ends);
        }
        for (index, room) in self.rooms.iter().enumerate() {
            page.room(room, frames[index], &names[index], &listed[index], self);
        }
        let corner = (frames.iter()).fold(Vec2::splat(MARGIN), |most, frame| most.max(frame.max));
        let title = shorten(&self.title, 100);
        let title_width = MARGIN + display_width(&title) as f32 * 14.0;
        let size = page
            .legend(corner.y + 40.0)
            .max(corner.with_x(corner.x.max(title_width)));
        let [width, height] = (size + MARGIN).ceil().to_array();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n{PRELUDE}\
             <text class=\"title\" x=\"{MARGIN}\" y=\"{HEADING}\">{}</text>\n{}{}</svg>\n",
            escape(&title),
            page.lines,
            page.shapes
        )
    }

    /// The links that get a line, each with its lane, and for each room the exits that do not.
    fn choose_lines(&self, cells: &[IVec2]) -> (Vec<(&Link, f32)>, Vec<Vec<&Exit>>) {
        let taken: HashSet<_> = cells.iter().collect();
        let (mut lines, mut listed) = (Vec::new(), vec![Vec::new(); cells.len()]);
        let mut lanes_used = HashMap::new();
        for link in &self.links {
            let (a, b) = (link.there.from, link.there.to);
            let lanes = if !layout::in_sight(cells[a], cells[b], |cell| taken.contains(&cell)) {
                0
            } else if cells[a].cmpeq(cells[b]).any() {
                LANES.len()
            } else {
                1
            };
            let used = lanes_used.entry((a.min(b), a.max(b))).or_insert(0);
            match LANES[..lanes].get(*used) {
                Some(&lane) => lines.push((link, lane)),
                None => link.exits().for_each(|exit| listed[exit.from].push(exit)),
            }
            *used += 1;
        }
        (lines, listed)
    }
}

/// Each row is as tall as its tallest room.
fn frames(cells: &[IVec2], heights: &[f32]) -> Vec<Rect> {
    let mut rows = BTreeMap::<_, (f32, f32)>::new();
    for (cell, &height) in cells.iter().zip(heights) {
        let (_, tallest) = rows.entry(cell.y).or_default();
        *tallest = tallest.max(height);
    }
    let mut next_top = HEADING + MARGIN;
    for (top, height) in rows.values_mut() {
        (*top, next_top) = (next_top, next_top + *height + GAP.y);
    }
    let frame = |cell: &IVec2| {
        let (left, (top, height)) = (MARGIN + cell.x as f32 * (ROOM.x + GAP.x), rows[&cell.y]);
        Rect::new(left, top, left + ROOM.x, top + height)
    };
    cells.iter().map(frame).collect()
}

#[derive(Default)]
struct Page {
    /// Drawn first, under the shapes.
    lines: String,
    shapes: String,
    /// What opens each kind of lock. The picture refers to them by number.
    locks: Vec<String>,
}

impl Page {
    fn link(&mut self, link: &Link, [from, to]: [Vec2; 2]) {
        let dashes = |exit: &Exit| if exit.hidden { "hidden" } else { "" };
        match &link.back {
            None => self.line(from, to, &format!("one-way {}", dashes(&link.there))),
            Some(back) => {
                self.line(from, from.midpoint(to), dashes(&link.there));
                self.line(to, from.midpoint(to), dashes(back));
            }
        }
        for (exit, (end, other)) in link.exits().zip([(from, to), (to, from)]) {
            let label = shorten(exit.label(), 8);
            let size = vec2(self.tag_width(exit, &label), 15.0);
            // Its near side touches the room, and leaves as much of the line in view as it can.
            let along = (other - end).normalize_or_zero();
            let clear = (size / 2.0 / along.abs()).min_element();
            let slanted = along.x != 0.0 && along.y != 0.0;
            let centre = end + along * (clear + if slanted { 12.0 } else { 2.0 });
            self.tag(exit, &label, centre - size / 2.0);
        }
    }

    fn line(&mut self, from: Vec2, to: Vec2, class: &str) {
        let ([x1, y1], [x2, y2]) = (from.to_array(), to.to_array());
        self.lines +=
            &format!("<line class=\"{class}\" x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2}\" y2=\"{y2}\"/>\n");
    }

    fn lock_number(&mut self, exit: &Exit) -> Option<usize> {
        let lock = exit.lock.as_ref()?;
        let known = self.locks.iter().position(|known| known == lock);
        self.locks.extend(known.is_none().then(|| lock.clone()));
        Some(known.map_or(self.locks.len(), |index| index + 1))
    }

    fn tag_width(&mut self, exit: &Exit, label: &str) -> f32 {
        let lock = self.lock_number(exit);
        let lock = lock.map_or(0.0, |number| 20.0 + number.ilog10() as f32 * LETTER);
        display_width(label) as f32 * LETTER + 11.0 + lock
    }

    /// An exit's direction, with the number of its lock.
    fn tag(&mut self, exit: &Exit, label: &str, corner: Vec2) {
        let (corner, lock) = (corner.round(), self.lock_number(exit));
        let width = self.tag_width(exit, label);
        let class = classes("tag", [("hidden", exit.hidden), ("locked", lock.is_some())]);
        self.shapes += "<g>";
        self.rect(
            Rect::from_corners(corner, corner + vec2(width, 15.0)),
            &class,
        );
        self.text(corner + vec2(4.0, 11.5), "", label);
        if let Some(number) = lock {
            let left = 10.0 + display_width(label) as f32 * LETTER;
            self.padlock(corner + vec2(left, 11.5), &number.to_string());
        }
        self.shapes += "</g>\n";
    }

    fn room(
        &mut self,
        room: &MapRoom,
        frame: Rect,
        name: &[String],
        exits: &[&Exit],
        map: &RoomMap,
    ) {
        let class = classes("room", [("dark", room.dark), ("start", room.start)]);
        self.shapes += &format!("<g class=\"{class}\"><title>{}</title>", escape(&room.name));
        self.rect(frame, "");
        let mut y = frame.center().y - (name.len() + exits.len()) as f32 * LINE / 2.0;
        for line in name {
            self.text(vec2(frame.center().x, y + 13.0), "name", line);
            y += LINE;
        }
        for exit in exits {
            let (label, left) = (shorten(exit.label(), 8), frame.min.x + 7.0);
            self.tag(exit, &label, vec2(left, y + 2.0));
            let left = left + self.tag_width(exit, &label) + 3.0;
            let columns = ((frame.max.x - left) / LETTER) as usize;
            let beyond = shorten(&format!("→ {}", map.rooms[exit.to].name), columns);
            self.text(vec2(left, y + 13.5), "", &beyond);
            y += LINE;
        }
        self.shapes += "</g>\n";
    }

    /// Gives its bottom right corner.
    fn legend(&mut self, y: f32) -> Vec2 {
        let at = |column: f32| vec2(MARGIN + column * 100.0, y);
        for (column, class) in [(0.0, "start"), (1.0, "dark")] {
            self.shapes += &format!("<g class=\"room {class}\">");
            let swatch = Rect::from_center_size(at(column) + vec2(14.0, -4.0), vec2(28.0, 16.0));
            self.rect(swatch, "");
            self.shapes += "</g>";
            self.text(at(column) + vec2(36.0, 0.0), "", class);
        }
        for (column, class) in [(2.0, "one-way"), (3.0, "hidden")] {
            let from = at(column) - vec2(0.0, 4.0);
            self.line(from, from + vec2(28.0, 0.0), class);
            self.text(at(column) + vec2(36.0, 0.0), "", class);
        }
        let mut corner = at(4.0);
        for (lock, number) in std::mem::take(&mut self.locks).iter().zip(1..) {
            let entry = shorten(&format!("{number}: {lock}"), 120);
            let right = MARGIN + 10.0 + display_width(&entry) as f32 * LETTER;
            corner = vec2(corner.x.max(right), corner.y + LINE + 5.0);
            self.padlock(corner.with_x(MARGIN), &entry);
        }
        corner
    }

    /// Drawn, because not every font has one.
    fn padlock(&mut self, at: Vec2, text: &str) {
        self.shapes += &format!(
            "<path d=\"M{} {}h8v-5h-8zm2 -5v-2a2 2 0 0 1 4 0v2h-.1v-2a1.9 1.9 0 0 0 -3.8 0v2z\" \
             fill=\"#7a4d00\" stroke=\"#7a4d00\"/>",
            at.x, at.y
        );
        self.text(at + vec2(10.0, 0.0), "", text);
    }

    fn rect(&mut self, frame: Rect, class: &str) {
        let ([x, y], [width, height]) = (frame.min.to_array(), frame.size().to_array());
        self.shapes += &format!(
            "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"4\"/>"
        );
    }

    fn text(&mut self, at: Vec2, class: &str, text: &str) {
        let ([x, y], text) = (at.to_array(), escape(text));
        self.shapes += &format!("<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{text}</text>");
    }
}

fn classes(base: &str, more: [(&str, bool); 2]) -> String {
    let more = more.into_iter().filter(|&(_, wanted)| wanted);
    more.fold(base.into(), |all, (class, _)| format!("{all} {class}"))
}

fn name_lines(room: &MapRoom) -> Vec<String> {
    let name = shorten(&room.name, 60);
    let lines = textwrap::wrap(&name, 18).into_iter();
    lines.map(String::from).collect()
}

fn shorten(text: &str, columns: usize) -> String {
    let text = plain(text);
    if display_width(&text) <= columns {
        return text;
    }
    let fits = |&(end, _): &(usize, char)| display_width(&text[..end]) < columns;
    let end = text.char_indices().take_while(fits).last();
    format!("{}…", &text[..end.map_or(0, |(end, _)| end)])
}

fn escape(text: &str) -> String {
    let text = plain(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
