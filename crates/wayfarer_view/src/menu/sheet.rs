//! What each page of the menus says and offers.

use bevy::prelude::*;
use wayfarer_core::{Catalogue, Intent};
use wayfarer_game::{Game, Interface, menu_rows};
use wayfarer_world::Outcome;

use super::{Act, CAN_QUIT, Page, items, keys, language, openers::HasInventory, settings, slots};
use crate::{
    Control, KeyBindings,
    facts::Facts,
    ui::{Look, list::Row},
};

#[derive(Default, PartialEq)]
pub(super) struct Sheet {
    pub style: Style,
    pub title: String,
    pub body: Vec<String>,
    pub rows: Vec<Row>,
    /// One for each row.
    pub acts: Vec<Act>,
    /// Under the rows.
    pub note: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Style {
    #[default]
    Panel,
    /// A whole screen, under a large title of this colour.
    Banner(Color),
}

impl Sheet {
    pub fn of(page: &Page, world: &World, look: &Look) -> Self {
        match page {
            Page::Title => title(world, look),
            Page::Pause => pause(world, look),
            Page::Ending(last_words) => ending(world, look, last_words),
            Page::Inventory => items::inventory(world, look),
            Page::Item(item) => items::actions(world, look, *item),
            Page::Text { title, text } => Self {
                body: vec![text.clone()],
                ..Self::titled(title.clone()).with_back(look)
            },
            Page::Save => slots::save(world, look),
            Page::Load => slots::load(world, look),
            Page::Language => language::list(world, look),
            Page::Settings => settings::list(world, look),
            Page::Keys => keys::list(look),
            Page::Rebind(control) => keys::ask(look, *control),
            Page::Sure { action, loss, act } => {
                let action = &look.word(action);
                let mut sheet = Self::titled(look.fill("view.menu.sure", &[("action", action)]));
                sheet.body.push(
                    loss.clone()
                        .unwrap_or_else(|| look.word("view.menu.unsaved")),
                );
                sheet.offer(Row::new(action, ""), (**act).clone());
                sheet.with_back(look)
            }
        }
    }

    pub fn titled(title: String) -> Self {
        Self { title, ..default() }
    }

    pub fn offer(&mut self, row: Row, act: Act) {
        self.rows.push(row);
        self.acts.push(act);
    }

    /// Offers a row with the catalogue's words for `key`.
    pub fn offer_word(&mut self, look: &Look, key: &str, act: Act) {
        self.offer(Row::new(look.word(key), ""), act);
    }

    pub fn with_back(mut self, look: &Look) -> Self {
        self.offer_word(look, "view.menu.back", Act::Back);
        self
    }

    fn offer_settings(&mut self, world: &World, look: &Look) {
        if world.resource::<Catalogue>().languages().iter().count() > 1 {
            self.offer_word(look, "view.menu.language", Act::Open(Page::Language));
        }
        if world.contains_resource::<KeyBindings>() && !look.has_touch_bar() {
            self.offer_word(look, "view.menu.keys", Act::Open(Page::Keys));
        }
        self.offer_word(look, "view.menu.settings", Act::Open(Page::Settings));
    }

    /// Offers something that throws the game in progress away.
    fn offer_with_care(&mut self, look: &Look, key: &'static str, act: Act) {
        self.offer_word(look, key, Act::Open(Page::before_discarding(key, act)));
    }
}

fn title(world: &World, look: &Look) -> Sheet {
    let title = (world.get_resource::<Game>()).map(|game| game.shown_title(world.resource()));
    let mut sheet = Sheet::titled(title.unwrap_or_default());
    sheet.style = Style::Banner(look.theme.accent);
    if let Some(name) = slots::to_continue(world) {
        let load = Act::Session(Intent::Load(name));
        sheet.offer_word(look, "view.menu.continue", load);
    }
    sheet.offer_word(look, "view.menu.new_game", Act::Begin);
    if slots::can_load(world) {
        sheet.offer_word(look, "view.menu.load", Act::Open(Page::Load));
    }
    sheet.offer_settings(world, look);
    if CAN_QUIT {
        sheet.offer_word(look, "view.menu.quit", Act::Quit);
    }
    if world.contains_resource::<KeyBindings>() && !look.has_touch_bar() {
        let controls = [Control::Up, Control::Down, Control::Confirm, Control::Menu];
        let [up, down, confirm, menu] = &controls.map(|control| look.key_name(control));
        sheet.note = look.fill(
            "view.title.hint",
            &[
                ("up", up),
                ("down", down),
                ("confirm", confirm),
                ("menu", menu),
            ],
        );
    }
    sheet
}

fn pause(world: &World, look: &Look) -> Sheet {
    let facts = world.resource::<Facts>();
    let has_game = world.contains_resource::<Game>();
    let mut sheet = Sheet::titled(look.word("view.menu.paused"));
    sheet.offer_word(look, "view.menu.resume", Act::Close);
    if world.contains_resource::<HasInventory>() {
        sheet.offer_word(look, "view.menu.inventory", Act::Open(Page::Inventory));
    }
    for row in menu_rows(world)
        .into_iter()
        .filter(|_| items::takes_commands(world))
    {
        let shortcut = String::from_iter(row.shortcut.into_iter().flat_map(char::to_uppercase));
        sheet.offer(Row::new(row.label, shortcut), Act::Command(row.line));
    }
    if has_game {
        if facts.outcome.is_none()
            && world
                .get_resource::<Interface>()
                .is_none_or(|it| it.can_save(world))
        {
            sheet.offer_word(look, "view.menu.save", Act::Open(Page::Save));
        }
        sheet.offer_word(look, "view.menu.load", Act::Open(Page::Load));
    }
    sheet.offer_settings(world, look);
    if has_game {
        sheet.offer_with_care(look, "view.menu.new_game", Act::Session(Intent::Restart));
    }
    if CAN_QUIT {
        sheet.offer_with_care(look, "view.menu.quit", Act::Quit);
    }
    sheet.note = format!("{}\n{}", facts.room_name, facts.status(look))
        .trim()
        .into();
    sheet
}

fn ending(world: &World, look: &Look, last_words: &[String]) -> Sheet {
    let facts = world.resource::<Facts>();
    let won = facts.outcome == Some(Outcome::Won);
    let (title, colour) = if won {
        ("view.ending.won", look.theme.accent)
    } else {
        ("view.ending.lost", look.theme.danger)
    };
    let mut sheet = Sheet::titled(look.word(title));
    sheet.style = Style::Banner(colour);
    sheet.body = last_words.to_vec();
    // First, so that a player who is still pressing the action key loses nothing.
    sheet.offer_word(look, "view.menu.look_back", Act::Close);
    if world.contains_resource::<Game>() {
        if !won
            && world
                .get_resource::<Interface>()
                .is_none_or(|it| it.can_undo(world))
        {
            sheet.offer_word(look, "view.menu.undo", Act::Session(Intent::Undo));
        }
        if slots::can_load(world) {
            sheet.offer_word(look, "view.menu.load", Act::Open(Page::Load));
        }
        sheet.offer_word(look, "view.menu.new_game", Act::Session(Intent::Restart));
    }
    if CAN_QUIT {
        sheet.offer_word(look, "view.menu.quit", Act::Quit);
    }
    sheet
}
