//! Menus of several pages, each of which is a choice with a [`CardScreen`] behind it.

use std::collections::VecDeque;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use wayfarer_core::{EventKey, Id, NarrateExt, NarrationKind};
use wayfarer_events::{ActionContext, OpenPrompt, Prompt};
use wayfarer_game::{CardScreen, OptionHint};

use crate::wording::{text, word};

/// What one page shows. Each option leads to a `P`.
pub(crate) struct Sheet<P> {
    pub screen: CardScreen,
    /// What the screen shows, in words, for a terminal.
    pub lines: Vec<String>,
    options: Vec<String>,
    choices: Vec<P>,
}

impl<P> Sheet<P> {
    pub fn new(screen: CardScreen) -> Self {
        Self {
            screen,
            lines: Vec::new(),
            options: Vec::new(),
            choices: Vec::new(),
        }
    }

    pub fn titled(title: String) -> Self {
        let mut screen = CardScreen::default();
        screen.title = title;
        Self::new(screen)
    }

    pub fn offer(&mut self, option: String, choice: P) -> &mut OptionHint {
        self.options.push(option);
        self.choices.push(choice);
        self.screen.hints.push_mut(default())
    }

    /// Ends the options with the one that the key for going back picks.
    pub fn ending_with(mut self, world: &World, key: &str, choice: P) -> Self {
        self.screen.back_option = Some(self.options.len());
        self.offer(word(world, key), choice);
        self
    }
}

/// As in "Ember (3 MP)".
pub(crate) fn with_detail(world: &World, name: &str, detail: &str) -> String {
    match detail {
        "" => name.into(),
        _ => text(world, "rpg.option", &[("name", &name), ("detail", &detail)]),
    }
}

/// A page that waits for the player.
#[derive(Serialize, Deserialize)]
pub(crate) struct OpenPage<P> {
    pub page: P,
    prompt: OpenPrompt,
    choices: Vec<P>,
}

impl<P: Clone> OpenPage<P> {
    pub fn open(world: &mut World, page: P, sheet: Sheet<P>) -> Self {
        show(world, sheet.screen, sheet.lines);
        let prompt = OpenPrompt::open(world, Prompt::Choice(sheet.options));
        Self {
            page,
            prompt,
            choices: sheet.choices,
        }
    }

    /// Shows it again after a load, as the game now has it.
    pub fn reopen(&mut self, world: &mut World, sheet: Sheet<P>) {
        show(world, sheet.screen, sheet.lines);
        self.prompt.reword(world, Prompt::Choice(sheet.options));
        self.choices = sheet.choices;
    }

    pub fn is_in_other_language(&self, world: &World) -> bool {
        self.prompt.is_in_other_language(world)
    }

    /// Where the chosen option leads, once there is one.
    pub fn answer(&self, world: &World) -> Option<P> {
        self.choices.get(self.prompt.answer(world)?).cloned()
    }

    pub fn close(&self, world: &mut World) {
        self.prompt.close(world);
    }
}

fn show(world: &mut World, screen: CardScreen, lines: Vec<String>) {
    world.insert_resource(screen);
    world.narrate(NarrationKind::Dialogue, lines.join("\n"));
}

/// An effect that is to run on one target.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Call {
    pub event: EventKey,
    pub user: Id,
    pub target: Id,
}

impl Call {
    pub fn make(&self, cx: &mut ActionContext<'_>) -> Result {
        let arguments = [("user", &self.user), ("target", &self.target)];
        cx.call(
            &self.event,
            arguments.map(|(name, id)| (name.into(), id.as_str().into())),
        )
    }
}

/// A word that is a menu. [`menu_action`] makes an action of it.
pub(crate) trait Menu {
    /// A page, or something that an option does.
    type Page: Clone;

    /// What opening the menu comes to.
    fn first(&self) -> Self::Page;

    /// Does what was chosen, and gives the page to show once `calls` have run. `None` ends the menu.
    fn choose(
        &self,
        world: &mut World,
        choice: Self::Page,
        calls: &mut VecDeque<Call>,
    ) -> Result<Option<Self::Page>>;

    fn sheet(&self, world: &World, page: &Self::Page) -> Result<Sheet<Self::Page>>;
}

/// How far the player has come in a [`Menu`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Visit<P> {
    open: Option<OpenPage<P>>,
    calls: VecDeque<Call>,
    next: Option<P>,
}

impl<P> Default for Visit<P> {
    fn default() -> Self {
        Self {
            open: None,
            calls: default(),
            next: None,
        }
    }
}

impl<P: Clone> Visit<P> {
    pub fn start(&mut self, menu: &impl Menu<Page = P>, world: &mut World) -> Result {
        self.next = menu.choose(world, menu.first(), &mut self.calls)?;
        Ok(())
    }

    pub fn update(&mut self, menu: &impl Menu<Page = P>, cx: &mut ActionContext<'_>) -> Result {
        if let Some(open) = &self.open {
            let Some(choice) = open.answer(cx.world()) else {
                return match open.is_in_other_language(cx.world()) {
                    true => self.resume(menu, cx.world_mut()),
                    false => Ok(()),
                };
            };
            open.close(cx.world_mut());
            self.open = None;
            // They are about the choice that has just closed.
            if let Some(mut screen) = cx.world_mut().get_resource_mut::<CardScreen>() {
                (screen.hints, screen.back_option) = default();
            }
            self.next = menu.choose(cx.world_mut(), choice, &mut self.calls)?;
        }
        if let Some(call) = self.calls.pop_front() {
            return call.make(cx);
        }
        match self.next.take() {
            Some(page) => {
                let sheet = menu.sheet(cx.world(), &page)?;
                self.open = Some(OpenPage::open(cx.world_mut(), page, sheet));
            }
            None => cx.stop(),
        }
        Ok(())
    }

    pub fn resume(&mut self, menu: &impl Menu<Page = P>, world: &mut World) -> Result {
        if let Some(open) = &mut self.open {
            match menu.sheet(world, &open.page) {
                Ok(sheet) => open.reopen(world, sheet),
                // An edit has removed what the page is about. The script goes on after the menu.
                Err(_) => {
                    open.close(world);
                    self.open = None;
                }
            }
        }
        Ok(())
    }

    pub fn end(&mut self, world: &mut World) {
        self.open.iter().for_each(|it| it.close(world));
        world.remove_resource::<CardScreen>();
    }
}

/// Implements `Action` for a [`Menu`].
macro_rules! menu_action {
    ($word:ty, $page:ty) => {
        impl wayfarer_events::Action for $word {
            type State = $crate::menu::Visit<$page>;

            fn start(&self, visit: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
                visit.start(self, cx.world_mut())
            }

            fn update(&self, visit: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
                visit.update(self, cx)
            }

            fn resume(&self, visit: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
                visit.resume(self, cx.world_mut())
            }

            fn cleanup(&self, visit: &mut Self::State, cx: &mut ActionContext<'_>, _: EndReason) {
                visit.end(cx.world_mut());
            }
        }
    };
}

pub(crate) use menu_action;
