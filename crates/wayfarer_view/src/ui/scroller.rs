//! A column of text that may be taller than its place on the screen.

use bevy::{input::keyboard::Key, prelude::*};

use super::{Look, column};
use crate::controls::Press;

/// The end of its content that a [`Scroller`] starts at, and measures from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    Top,
    Bottom,
}

#[derive(Component)]
pub(crate) struct Scroller {
    edge: Edge,
    /// In logical pixels, away from `edge`.
    offset: f32,
    line: f32,
    page: f32,
    pub content: Entity,
    thumb: Entity,
}

/// A distance to scroll upwards.
pub(crate) enum Scroll {
    Lines(f32),
    Pages(f32),
}

impl Scroll {
    pub fn read(press: &Press) -> Option<Self> {
        match press {
            Press::Scroll(notches) => Some(Self::Lines(notches * 3.0)),
            Press::Key(stroke) if stroke.key == Key::PageUp => Some(Self::Pages(1.0)),
            Press::Key(stroke) if stroke.key == Key::PageDown => Some(Self::Pages(-1.0)),
            _ => None,
        }
    }
}

impl Scroller {
    /// Fills the room that is left in `parent`. `fill` spawns the content.
    pub fn spawn(
        parent: &mut ChildSpawnerCommands,
        look: &Look,
        edge: Edge,
        marker: impl Bundle,
        fill: impl FnOnce(&mut ChildSpawnerCommands),
    ) {
        let mut frame = parent.spawn(Node {
            flex_grow: 1.0,
            overflow: Overflow::clip(),
            ..default()
        });
        let (id, mut commands) = (frame.id(), frame.commands());
        let content = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            min_height: percent(100),
            padding: UiRect::right(look.em(0.7)),
            row_gap: look.em(0.4),
            ..column()
        };
        let content = commands
            .spawn((at_edge(content, edge, 0.0), ChildOf(id)))
            .with_children(fill)
            .id();
        let thumb = Node {
            position_type: PositionType::Absolute,
            right: px(0),
            width: look.em(0.15),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let thumb = (thumb, BackgroundColor(look.theme.border), ChildOf(id));
        let scroller = Self {
            edge,
            offset: 0.0,
            line: look.pixels(1.2),
            page: 0.0,
            content,
            thumb: commands.spawn(thumb).id(),
        };
        frame.insert((scroller, marker));
    }

    pub fn scroll(&mut self, scroll: Scroll) {
        let upwards = match scroll {
            Scroll::Lines(lines) => lines * self.line,
            Scroll::Pages(pages) => pages * (self.page - self.line).max(self.line),
        };
        self.offset += match self.edge {
            Edge::Top => -upwards,
            Edge::Bottom => upwards,
        };
    }

    pub fn rewind(&mut self) {
        self.offset = 0.0;
    }
}

fn at_edge(node: Node, edge: Edge, distance: f32) -> Node {
    let distance = px(distance.round());
    match edge {
        Edge::Top => Node {
            top: distance,
            ..node
        },
        Edge::Bottom => Node {
            bottom: distance,
            ..node
        },
    }
}

pub(super) fn place(
    mut scrollers: Query<(&mut Scroller, &ComputedNode)>,
    mut nodes: Query<(&mut Node, &ComputedNode)>,
) {
    let height = |node: &ComputedNode| node.size.y * node.inverse_scale_factor;
    for (mut scroller, frame) in &mut scrollers {
        let Ok([(mut content, measured), (mut thumb, _)]) =
            nodes.get_many_mut([scroller.content, scroller.thumb])
        else {
            continue;
        };
        let (page, whole) = (height(frame), height(measured));
        let hidden = (whole - page).max(0.0);
        scroller.page = page;
        scroller.offset = scroller.offset.clamp(0.0, hidden);
        content.set_if_neq(at_edge(content.clone(), scroller.edge, -scroller.offset));

        let share = if hidden > 1.0 { page / whole } else { 0.0 };
        let sized = Node {
            height: px((page * share).round()),
            ..thumb.clone()
        };
        thumb.set_if_neq(at_edge(sized, scroller.edge, scroller.offset * share));
    }
}
