use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{ControlLock, Highlight, Id, Narration, NarrationKind, save::Restoring};
use wayfarer_tiles::Stage;

use crate::{
    Controls, Focus, ViewSystems,
    facts::Facts,
    screen::Showing,
    ui::{
        Canvas, Layer, Look, Sides, column,
        placing::{Place, Side, Subjects},
    },
};

const MOST_SHOWN: usize = 4;
/// Past this many, the oldest are dropped unread. The text view still has them.
const MOST_WAITING: usize = 12;
/// The most that they cover: ems across, and hundredths of the window's height.
const WIDTH: f32 = 24.0;
const HEIGHT: f32 = 38.0;
/// The ems that are left for a hint, below captions at the bottom of the window.
const HINT_ROOM: f32 = 1.7;
const TEXT_SIZE: f32 = 0.85;

/// Shows narration over a map for as long as it takes to read, without stopping the game.
///
/// A room's name and description wait for the end of a cutscene.
#[derive(Debug, Default)]
pub struct CaptionsPlugin;

impl Plugin for CaptionsPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<Captions>()
            .add_observer(|_: On<Restoring>, mut captions: ResMut<Captions>| captions.0.clear())
            .add_systems(
                Update,
                (gather, read, draw).chain().in_set(ViewSystems::Draw),
            );
    }
}

#[derive(Resource, Default)]
struct Captions(VecDeque<Caption>);

struct Caption {
    kind: NarrationKind,
    text: Arc<str>,
    highlights: Arc<[Highlight]>,
    /// How long it takes to read, and how long it has been in view.
    seconds: f32,
    seen_for: f32,
    /// It had been seen when a later caption came, so it gives way if room is short.
    is_old_news: bool,
}

type Shown = (NarrationKind, Arc<str>, Arc<[Highlight]>);

/// The drawn caption with this text.
#[derive(Component)]
struct CaptionBox(Arc<str>);

impl Caption {
    fn is_about_room(&self) -> bool {
        matches!(
            self.kind,
            NarrationKind::Heading | NarrationKind::Description
        )
    }
}

fn gather(
    mut narration: MessageReader<Narration>,
    facts: Res<Facts>,
    mut room: Local<Option<Id>>,
    (controls, showing): (Res<Controls>, Res<Showing>),
    mut captions: ResMut<Captions>,
) {
    let captions = &mut captions.0;
    if *room != facts.room {
        room.clone_from(&facts.room);
        captions.retain(|caption| !caption.is_about_room());
    }
    // The text view and a screen each show the narration themselves.
    let is_covered = controls.is_open(Focus::Text) || showing.is_open;
    if is_covered {
        captions.retain(|it| it.kind == NarrationKind::Notice && controls.is_open(Focus::Menu));
    }
    for Narration {
        text,
        kind,
        highlights,
        ..
    } in narration.read()
    {
        let shown_elsewhere = match kind {
            NarrationKind::Notice if controls.is_open(Focus::Menu) => false,
            NarrationKind::Dialogue if controls.is_open(Focus::Dialogue) => true,
            _ => is_covered,
        };
        if shown_elsewhere {
            continue;
        }
        // A cutscene may lead through several rooms, and only the last is worth describing.
        let is_heading = *kind == NarrationKind::Heading;
        captions.retain(|old| *old.text != **text && !(is_heading && old.is_about_room()));
        // The answer to what the player has just done must not wait behind old news.
        for old in captions.iter_mut() {
            old.is_old_news = old.seen_for > 0.0;
        }
        let is_stale = captions.len() >= MOST_SHOWN && captions[0].is_old_news;
        if is_stale || captions.len() == MOST_WAITING {
            captions.pop_front();
        }
        captions.push_back(Caption {
            kind: *kind,
            text: text.as_str().into(),
            highlights: highlights.as_slice().into(),
            seconds: 2.2 + text.chars().count() as f32 / 20.0,
            seen_for: 0.0,
            is_old_news: false,
        });
    }
}

/// Passes time for the captions that have room, and scrolls a long one at the pace of reading.
fn read(
    mut boxes: Query<(
        &CaptionBox,
        &ComputedNode,
        &UiGlobalTransform,
        &mut ScrollPosition,
    )>,
    subjects: Res<Subjects>,
    time: Res<Time<Real>>,
    mut captions: ResMut<Captions>,
) {
    let mut is_crowded = false;
    for (CaptionBox(text), node, at, mut scroll) in &mut boxes {
        let scale = node.inverse_scale_factor;
        if at.translation.x * scale > subjects.window.max.x {
            is_crowded = true;
        } else if let Some(caption) = captions.0.iter_mut().find(|it| it.text == *text) {
            // A long frame, as when a map loads, is no time to read in.
            caption.seen_for += time.delta_secs().min(0.25);
            let reached = node.content_size.y * caption.seen_for / caption.seconds;
            scroll.y = (reached - node.size.y / 2.0).max(0.0) * scale;
        }
    }
    if is_crowded && let Some(oldest) = captions.0.iter().position(|it| it.is_old_news) {
        captions.0.remove(oldest);
    }
    captions.0.retain(|it| it.seen_for < it.seconds);
}

fn draw(
    captions: Res<Captions>,
    controls: Res<Controls>,
    (sides, subjects): (Res<Sides>, Res<Subjects>),
    (lock, stage): (Res<ControlLock>, Res<Stage>),
    mut place: Local<Option<Place>>,
    look: Look,
    mut canvas: Canvas<(Vec<Shown>, Place)>,
) {
    // The story's captions wait behind a menu; a notice may be the menu's answer.
    let in_menu = controls.is_open(Focus::Menu);
    let in_cutscene = lock.is_locked() || controls.is_open(Focus::Dialogue) || stage.cinema;
    let shown: Vec<_> = (captions.0.iter())
        .filter(|caption| !(in_cutscene && caption.is_about_room()))
        .filter(|caption| !in_menu || caption.kind == NarrationKind::Notice)
        .take(MOST_SHOWN)
        .map(|caption| {
            (
                caption.kind,
                caption.text.clone(),
                caption.highlights.clone(),
            )
        })
        .collect();
    *place = (!shown.is_empty()).then(|| {
        // They keep off the edge that has the dialogue box or the fight menu.
        let taken = (sides.box_at_top).or(controls.is_open(Focus::Fight).then_some(false));
        let edges = [true, false].into_iter().filter(|&it| Some(it) != taken);
        let places =
            edges.flat_map(|at_top| [Side::Left, Side::Right].map(|side| Place { at_top, side }));
        let size = look.guess_size(shown.iter().map(|(_, text, _)| &**text), TEXT_SIZE, WIDTH);
        let size = size.min(subjects.window.size() * Vec2::new(1.0, HEIGHT / 100.0));
        subjects.clearest(size + Vec2::Y * look.pixels(HINT_ROOM), *place, places)
    });
    let model = place.map(|place| (shown, place));
    canvas.show(&look, Layer::Captions, model, |root, (shown, place)| {
        let screen = place.screen(&look);
        // Those that have no room wrap into further columns, beyond the window's edge.
        let stack = Node {
            width: percent(100),
            height: vh(HEIGHT),
            margin: UiRect::bottom(look.em(HINT_ROOM)),
            flex_wrap: FlexWrap::Wrap,
            row_gap: look.em(0.2),
            column_gap: vw(10),
            align_content: AlignContent::Start,
            justify_content: screen.justify_content,
            ..column()
        };
        root.spawn(screen).with_children(|screen| {
            screen.spawn(stack).with_children(|stack| {
                for caption in shown {
                    draw_caption(stack, &look, caption, *place);
                }
            });
        });
    });
}

fn draw_caption(
    stack: &mut ChildSpawnerCommands,
    look: &Look,
    (kind, text, highlights): &Shown,
    place: Place,
) {
    let (size, colour) = match kind {
        NarrationKind::Heading => (1.15, look.theme.accent),
        NarrationKind::Notice => (TEXT_SIZE, look.theme.accent),
        _ => (TEXT_SIZE, look.theme.text),
    };
    let row = Node {
        width: percent(100),
        justify_content: match place.side {
            Side::Right => JustifyContent::End,
            _ => JustifyContent::Start,
        },
        ..default()
    };
    let frame = Node {
        max_width: look.em(WIDTH),
        max_height: vh(HEIGHT),
        overflow: Overflow::scroll_y(),
        ..default()
    };
    let label = (
        look.ground(frame),
        children![look.highlighted(text, highlights, size, colour)],
    );
    stack.spawn((row, children![(CaptionBox(text.clone()), label)]));
}
