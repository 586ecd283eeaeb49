use std::{collections::VecDeque, sync::Arc};

use bevy::prelude::*;
use wayfarer_core::{ControlLock, Id, Narration, NarrationKind, save::Restoring};
use wayfarer_tiles::Stage;

use crate::{
    Controls, Focus, ViewSystems,
    facts::Facts,
    ui::{Canvas, Layer, Look, Sides, cover},
};

const MOST_SHOWN: usize = 4;
/// Past this many, the oldest are dropped unread. The text view still has them.
const MOST_WAITING: usize = 12;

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
            .add_systems(Update, (gather, draw).chain().in_set(ViewSystems::Draw));
    }
}

#[derive(Resource, Default)]
struct Captions(VecDeque<Caption>);

struct Caption {
    kind: NarrationKind,
    text: Arc<str>,
    seconds_left: f32,
    seen: bool,
}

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
    controls: Res<Controls>,
    mut captions: ResMut<Captions>,
) {
    let captions = &mut captions.0;
    if *room != facts.room {
        room.clone_from(&facts.room);
        captions.retain(|caption| !caption.is_about_room());
    }
    let in_text_view = controls.is_open(Focus::Text);
    if in_text_view {
        captions.retain(|it| it.kind == NarrationKind::Notice && controls.is_open(Focus::Menu));
    }
    for Narration { text, kind, .. } in narration.read() {
        let shown_elsewhere = match kind {
            NarrationKind::Notice if controls.is_open(Focus::Menu) => false,
            NarrationKind::Dialogue if controls.is_open(Focus::Dialogue) => true,
            _ => in_text_view,
        };
        if shown_elsewhere {
            continue;
        }
        // A cutscene may lead through several rooms, and only the last is worth describing.
        let is_heading = *kind == NarrationKind::Heading;
        captions.retain(|old| *old.text != **text && !(is_heading && old.is_about_room()));
        // The answer to what the player has just done must not wait behind old news.
        let is_stale = captions.len() >= MOST_SHOWN && captions[0].seen;
        if is_stale || captions.len() == MOST_WAITING {
            captions.pop_front();
        }
        captions.push_back(Caption {
            kind: *kind,
            text: text.as_str().into(),
            seconds_left: 2.2 + text.chars().count() as f32 / 20.0,
            seen: false,
        });
    }
}

fn draw(
    mut captions: ResMut<Captions>,
    controls: Res<Controls>,
    sides: Res<Sides>,
    (lock, stage): (Res<ControlLock>, Option<Res<Stage>>),
    time: Res<Time<Real>>,
    look: Look,
    mut canvas: Canvas<(Vec<(NarrationKind, Arc<str>)>, bool)>,
) {
    let captions = &mut captions.0;
    captions.retain(|caption| caption.seconds_left > 0.0);
    // The story's captions wait behind a menu; a notice may be the menu's answer.
    let in_menu = controls.is_open(Focus::Menu);
    let in_cutscene =
        lock.is_locked() || controls.is_open(Focus::Dialogue) || stage.is_some_and(|it| it.cinema);
    let shown: Vec<_> = captions
        .iter_mut()
        .filter(|caption| !(in_cutscene && caption.is_about_room()))
        .filter(|caption| !in_menu || caption.kind == NarrationKind::Notice)
        .take(MOST_SHOWN)
        .map(|caption| {
            // A long frame, as when a map loads, is no time to read in.
            caption.seconds_left -= time.delta_secs().min(0.25);
            caption.seen = true;
            (caption.kind, caption.text.clone())
        })
        .collect();
    let model = (!shown.is_empty()).then_some((shown, sides.box_at_top == Some(true)));
    canvas.show(&look, Layer::Captions, model, |root, (shown, at_bottom)| {
        let theme = &look.theme;
        let screen = Node {
            padding: look.pad(0.6, 0.6),
            row_gap: look.em(0.2),
            align_items: AlignItems::Start,
            justify_content: if *at_bottom {
                JustifyContent::End
            } else {
                JustifyContent::Start
            },
            ..cover()
        };
        root.spawn(screen).with_children(|screen| {
            for (kind, text) in shown {
                let (size, colour) = match kind {
                    NarrationKind::Heading => (1.15, theme.accent),
                    NarrationKind::Notice => (0.85, theme.accent),
                    _ => (0.85, theme.text),
                };
                screen.spawn((
                    Node {
                        max_width: look.em(24.0),
                        padding: look.pad(0.6, 0.2),
                        border_radius: BorderRadius::all(look.em(0.25)),
                        ..default()
                    },
                    BackgroundColor(theme.background.with_alpha(0.975)),
                    children![look.text(&**text, size, colour)],
                ));
            }
        });
    });
}
