//! The screen that ends a game, and the way back to it.

use bevy::prelude::*;
use wayfarer_core::{Narration, NarrationKind, WayfarerSystems, save::Restoring};

use super::{Menus, Page, openers::OpenSystems};
use crate::{
    Control, Controls, Focus, ViewSystems,
    controls::Press,
    facts::Facts,
    ui::{Look, hint::Hint},
};

/// How long the last moment of the game stays on the screen before the ending covers it.
const DELAY: f32 = 1.2;

/// Shows the last words of a game that has been won or lost, and the ways to play on.
#[derive(Debug, Default)]
pub struct EndingScreenPlugin;

impl Plugin for EndingScreenPlugin {
    fn build(&self, app: &mut App) {
        super::init(app);
        app.init_resource::<Ending>()
            .add_observer(|_: On<Restoring>, mut ending: ResMut<Ending>| *ending = default())
            .add_systems(
                Update,
                (
                    reopen
                        .in_set(WayfarerSystems::Input)
                        .after(ViewSystems::Respond)
                        .before(OpenSystems),
                    open.in_set(ViewSystems::Follow).before(super::follow),
                    draw_hint.in_set(ViewSystems::Draw),
                ),
            );
    }
}

#[derive(Resource, Default)]
struct Ending {
    last_words: Vec<String>,
    waited: f32,
    shown: bool,
}

fn open(
    mut narration: MessageReader<Narration>,
    facts: Res<Facts>,
    controls: Res<Controls>,
    time: Res<Time<Real>>,
    mut ending: ResMut<Ending>,
    mut menus: ResMut<Menus>,
) {
    if facts.outcome.is_none() || ending.shown {
        return narration.clear();
    }
    let story = narration
        .read()
        .filter(|it| it.kind == NarrationKind::Story);
    ending.last_words.extend(story.map(|it| it.text.clone()));
    if controls.front() < Focus::Dialogue {
        ending.waited += time.delta_secs();
    }
    if ending.waited >= DELAY {
        ending.shown = true;
        menus.open(Page::Ending(ending.last_words.clone()));
    }
}

/// After "Look back" the ending takes the pause menu's place, and any try at playing returns to it.
fn reopen(mut controls: ResMut<Controls>, ending: Res<Ending>, mut menus: ResMut<Menus>) {
    let plays = |press: &Press| {
        let walks = press.control().and_then(Control::heading).is_some() && !press.is_repeat();
        (walks || press.confirms()).then_some(())
    };
    if ending.shown
        && (controls.take_control(&[Focus::Map, Focus::Text], Control::Menu)
            || controls.take_with(Focus::Map, plays).is_some())
    {
        menus.open(Page::Ending(ending.last_words.clone()));
    }
}

fn draw_hint(ending: Res<Ending>, controls: Res<Controls>, look: Look, mut hint: Hint) {
    hint.show(
        &look,
        ending.shown && controls.front() == Focus::Map,
        || {
            let key = match look.has_touch_bar() {
                true => look.word("view.touch.menu"),
                false => look.key_name(Control::Menu),
            };
            look.fill("view.hint.ending", &[("key", &key)])
        },
    );
}
