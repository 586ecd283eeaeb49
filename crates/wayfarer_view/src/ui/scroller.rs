//! A column of text that may be taller than its place on the screen.

use bevy::{input::keyboard::Key, prelude::*};

use super::{Look, column};
use crate::controls::{Control, Controls, Focus, Press};

/// The end of its content that a [`Scroller`] starts at, and measures from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    Top,
    Bottom,
}

#[derive(Component)]
pub(crate) struct Scroller {
    edge: Edge,
    pub position: Position,
    /// A child of `content` whose top stays in view, until the player scrolls.
    pub pinned: Option<Entity>,
    line: f32,
    pub content: Entity,
    thumb: Entity,
    /// Says that there is more below.
    more: Entity,
}

/// How far a [`Scroller`] has gone, in logical pixels. A panel that is drawn again hands it on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    /// Away from the scroller's [`Edge`].
    offset: f32,
    page: f32,
    /// The content's height, less `page`.
    hidden: f32,
}

/// The part of the view whose presses move a [`Scroller`].
#[derive(Component)]
pub(crate) struct ScrolledBy(pub Focus);

/// A distance to scroll upwards.
#[derive(Clone, Copy)]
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
        let frame = Node {
            flex_grow: 1.0,
            overflow: Overflow::clip(),
            ..default()
        };
        let content = Node {
            position_type: PositionType::Absolute,
            width: percent(100),
            min_height: percent(100),
            padding: UiRect::right(look.em(0.7)),
            row_gap: look.em(0.4),
            ..column()
        };
        let mut frame = parent.spawn((frame, marker));
        let scroller = Self::inside(&mut frame, look, edge, content, fill);
        frame.insert(scroller);
    }

    /// Takes only the room that its content needs, and scrolls if `parent` or `frame` allows less.
    pub fn spawn_fitted(
        parent: &mut ChildSpawnerCommands,
        look: &Look,
        (frame, marker): (Node, impl Bundle),
        position: Position,
        fill: impl FnOnce(&mut ChildSpawnerCommands),
    ) {
        let frame = Node {
            flex_direction: FlexDirection::Column,
            min_height: px(0),
            overflow: Overflow::clip(),
            ..frame
        };
        let content = Node {
            flex_shrink: 0.0,
            row_gap: look.em(0.35),
            ..column()
        };
        let mut frame = parent.spawn((frame, marker));
        let scroller = Self::inside(&mut frame, look, Edge::Top, content, fill);
        frame.insert(Self {
            position,
            ..scroller
        });
    }

    fn inside(
        frame: &mut EntityCommands,
        look: &Look,
        edge: Edge,
        content: Node,
        fill: impl FnOnce(&mut ChildSpawnerCommands),
    ) -> Self {
        let (parent, mut commands) = (ChildOf(frame.id()), frame.commands());
        let content = commands
            .spawn((at_edge(content, edge, 0.0), parent.clone()))
            .with_children(fill)
            .id();
        let thumb = Node {
            position_type: PositionType::Absolute,
            right: px(0),
            width: look.em(0.15),
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let thumb = (thumb, BackgroundColor(look.theme.border), parent.clone());
        let more = Node {
            display: Display::None,
            position_type: PositionType::Absolute,
            right: look.em(0.3),
            bottom: px(0),
            ..default()
        };
        let key = match look.has_touch_bar() {
            true => "view.touch.more",
            false => "view.scroll.more",
        };
        let more = look.label(more, &look.word(key), 0.7, look.theme.accent);
        Self {
            edge,
            position: default(),
            pinned: None,
            line: look.pixels(1.2),
            content,
            thumb: commands.spawn(thumb).id(),
            more: commands
                .spawn((more, parent))
                .insert(BackgroundColor(look.theme.panel))
                .id(),
        }
    }

    /// Says whether it moved.
    pub fn scroll(&mut self, scroll: Scroll) -> bool {
        let Position {
            offset,
            page,
            hidden,
        } = self.position;
        // The line that the label of more text half hid comes again on the next page.
        let upwards = match scroll {
            Scroll::Lines(lines) => lines * self.line,
            Scroll::Pages(pages) => pages * (page - 2.0 * self.line).max(page / 2.0),
        };
        let wanted = match self.edge {
            Edge::Top => offset - upwards,
            Edge::Bottom => offset + upwards,
        };
        self.position.offset = wanted.clamp(0.0, hidden);
        self.pinned = None;
        self.position.offset != offset
    }

    pub fn has_more_below(&self) -> bool {
        let Position { offset, hidden, .. } = self.position;
        match self.edge {
            Edge::Top => offset < hidden,
            Edge::Bottom => offset > 0.0,
        }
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

/// Takes a press only if something moves, so that the wheel is otherwise left to a list.
pub(super) fn respond(
    mut controls: ResMut<Controls>,
    mut scrollers: Query<(&mut Scroller, &ScrolledBy)>,
) {
    for (mut scroller, &ScrolledBy(part)) in &mut scrollers {
        controls.take_with(part, |press| {
            let scroll = match press.control() {
                Some(Control::Left) => Scroll::Pages(1.0),
                Some(Control::Right) => Scroll::Pages(-1.0),
                Some(_) => return None,
                None => Scroll::read(press)?,
            };
            scroller.scroll(scroll).then_some(())
        });
    }
}

pub(super) fn place(
    mut scrollers: Query<(Entity, &mut Scroller)>,
    layout: Query<(&ComputedNode, &UiGlobalTransform)>,
    mut nodes: Query<&mut Node>,
) {
    // A node that has only just been drawn has no size yet.
    let measure = |entity| {
        let (node, at) = layout
            .get(entity)
            .ok()
            .filter(|(it, _)| it.size != Vec2::ZERO)?;
        let scale = node.inverse_scale_factor;
        Some(Rect::from_center_size(
            at.translation * scale,
            node.size * scale,
        ))
    };
    for (frame, mut scroller) in &mut scrollers {
        if let (Some(frame), Some(content)) = (measure(frame), measure(scroller.content)) {
            let (page, spare) = (frame.height(), content.height() - frame.height());
            // Layout rounds each edge to a pixel.
            let hidden = if spare > 1.5 { spare } else { 0.0 };
            let offset = match (scroller.pinned.and_then(measure), scroller.edge) {
                (Some(pinned), Edge::Top) => pinned.min.y - content.min.y,
                (Some(pinned), Edge::Bottom) => content.max.y - pinned.min.y - page,
                (None, _) => scroller.position.offset,
            };
            scroller.position = Position {
                offset: offset.round().clamp(0.0, hidden),
                page,
                hidden,
            };
        }
        let parts = [scroller.content, scroller.thumb, scroller.more];
        let Ok([mut content, mut thumb, mut more]) = nodes.get_many_mut(parts) else {
            continue;
        };
        let Position {
            offset,
            page,
            hidden,
        } = scroller.position;
        content.set_if_neq(at_edge(content.clone(), scroller.edge, -offset));

        let length = if hidden > 0.0 {
            (page * page / (page + hidden)).max(scroller.line.min(page) / 2.0)
        } else {
            0.0
        };
        let sized = Node {
            height: px(length.round()),
            ..thumb.clone()
        };
        let along = (page - length) * offset / hidden.max(1.0);
        thumb.set_if_neq(at_edge(sized, scroller.edge, along));
        super::display_if(&mut more, scroller.has_more_below());
    }
}
