//! The [`CardScreen`] of a battle, a shop or the like.

mod cards;
mod layout;

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};
use wayfarer_core::{Id, Narration, NarrationKind, save::Restoring};
use wayfarer_game::{Card, CardScreen};
use wayfarer_tiles::Medium;

use crate::{
    Controls, Focus, ViewSystems,
    dialogue_box::{Chosen, Reading},
    facts::Facts,
    ui::{
        Canvas, Layer, Look,
        images::{Images, Loaded},
        list::Cursor,
    },
};

/// How long the change of a bar is shown, in seconds.
const CHANGE_TIME: f32 = 0.8;
/// Narration that follows within this many seconds is part of the same news.
const SAME_NEWS: f32 = 0.25;
/// The most that is kept of it, in bytes. The text view has it all.
const MOST_NEWS: usize = 1000;

/// Draws the [`CardScreen`] that a battle, a shop or a game's own action opens, with its choice.
#[derive(Debug, Default)]
pub struct CardScreenPlugin;

impl Plugin for CardScreenPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<News>()
            .add_observer(|_: On<Restoring>, mut news: ResMut<News>| *news = default())
            .add_systems(
                Update,
                (
                    follow.in_set(ViewSystems::Follow),
                    draw.in_set(ViewSystems::Draw),
                ),
            );
    }
}

/// What the other parts leave to this one.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Showing {
    /// A screen is being shown, with the narration on it.
    pub is_open: bool,
    /// How many options the choice has that it is about.
    pub options: usize,
}

/// What has just happened on the screen.
#[derive(Resource, Default)]
struct News {
    text: String,
    told_at: f32,
    /// The first bar of each card: its value, and by how much and when that last changed.
    bars: HashMap<Id, (f64, f64, f32)>,
}

fn follow(
    screen: Option<Res<CardScreen>>,
    (controls, facts): (Res<Controls>, Res<Facts>),
    (mut narration, mut chosen): (MessageReader<Narration>, MessageReader<Chosen>),
    time: Res<Time<Real>>,
    mut news: ResMut<News>,
    mut showing: ResMut<Showing>,
) {
    let is_reading_back = facts.on_map && controls.is_open(Focus::Text);
    let shown = screen.as_ref().filter(|_| !is_reading_back);
    showing.set_if_neq(Showing {
        is_open: shown.is_some(),
        options: shown.map_or(0, |it| it.hints.len()),
    });
    let (now, has_chosen) = (time.elapsed_secs_wrapped(), chosen.read().count() > 0);
    let told = narration
        .read()
        .filter(|it| matches!(it.kind, NarrationKind::Story | NarrationKind::Notice));
    let told: Vec<_> = told.map(|it| it.text.as_str()).collect();
    let Some(screen) = screen else {
        news.text.clear();
        return news.bars.clear();
    };
    if has_chosen || (!told.is_empty() && (now - news.told_at).abs() > SAME_NEWS) {
        news.text.clear();
    }
    for text in told {
        let joined = format!("{} {text}", news.text);
        (news.text, news.told_at) = (
            joined[..joined.floor_char_boundary(MOST_NEWS)]
                .trim()
                .into(),
            now,
        );
    }
    for card in screen.large_cards.iter().chain(&screen.cards) {
        if let Some((value, _)) = card.gauges.first().and_then(|it| it.bar) {
            let bar = news
                .bars
                .entry(card.id.clone())
                .or_insert((value, 0.0, now));
            if bar.0 != value {
                *bar = (value, value - bar.0, now);
            }
        }
    }
}

#[derive(PartialEq)]
struct Shown {
    title: String,
    corner: String,
    backdrop: Option<Loaded>,
    figures: Vec<ShownCard>,
    cards: Vec<ShownCard>,
    options: Arc<[String]>,
    cursor: Cursor,
    hint: String,
    news: String,
    window: Vec2,
}

#[derive(PartialEq)]
struct ShownCard {
    card: Card,
    picture: Option<Loaded>,
    /// The selected option points at it.
    is_chosen: bool,
    /// By how much its first bar has just changed.
    change: f64,
}

fn draw(
    screen: Option<Res<CardScreen>>,
    (showing, news, time): (Res<Showing>, Res<News>, Res<Time<Real>>),
    reading: Option<Res<Reading>>,
    mut images: Images,
    look: Look,
    mut canvas: Canvas<Shown>,
) {
    let model = screen.filter(|_| showing.is_open).map(|screen| {
        let choice = reading
            .as_ref()
            .and_then(|it| it.choice_on_screen(&showing));
        let hint = choice
            .as_ref()
            .and_then(|(_, cursor)| screen.hints.get(cursor.selected));
        let (options, cursor) = choice.unwrap_or_default();
        let mut shown = |cards: &[Card]| {
            let shown = cards.iter().map(|card| {
                let recent = news
                    .bars
                    .get(&card.id)
                    .filter(|it| (time.elapsed_secs_wrapped() - it.2).abs() < CHANGE_TIME);
                ShownCard {
                    picture: card
                        .picture
                        .as_ref()
                        .and_then(|(medium, name)| images.get(*medium, name)),
                    is_chosen: hint.is_some_and(|it| it.card.as_ref() == Some(&card.id)),
                    change: recent.map_or(0.0, |it| it.1),
                    card: card.clone(),
                }
            });
            shown.collect()
        };
        Shown {
            title: screen.title.clone(),
            corner: screen.header_note.clone(),
            figures: shown(&screen.large_cards),
            cards: shown(&screen.cards),
            backdrop: screen
                .backdrop
                .as_ref()
                .and_then(|it| images.get(Medium::Picture, it)),
            options,
            cursor,
            hint: hint.map(|it| it.text.clone()).unwrap_or_default(),
            news: news.text.clone(),
            window: look.window(),
        }
    });
    canvas.show(&look, Layer::Screen, model, |root, shown| {
        layout::draw(root, &look, shown)
    });
}
