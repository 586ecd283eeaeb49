//! A stack of menus, each of which pauses the game.

mod drawing;
pub(crate) mod ending;
mod items;
mod keys;
mod language;
pub(crate) mod openers;
mod save_files;
pub(crate) mod settings;
mod sheet;
mod slots;
mod storage;
pub(crate) mod title;

use std::sync::Arc;

use bevy::{prelude::*, window::PrimaryWindow};
use wayfarer_core::{Id, Intent, Intents, LoadStatus};
use wayfarer_game::SessionOutcome;

use crate::{
    Control, Controls, Focus, ViewSystems,
    facts::Facts,
    ui::{
        Canvas, Layer, Look,
        list::{Cursor, Step},
        scroller::Scroller,
    },
};
use drawing::{Backdrop, SheetText, Shown};
use sheet::Sheet;

const IS_WEB: bool = cfg!(target_family = "wasm");
/// A web page is closed by its reader.
pub(crate) const CAN_QUIT: bool = !IS_WEB;

fn init(app: &mut App) {
    crate::init(app);
    if !app.is_plugin_added::<MenusPlugin>() {
        app.add_plugins(MenusPlugin);
    }
}

struct MenusPlugin;

impl Plugin for MenusPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Menus>()
            .add_plugins((
                keys::plugin,
                language::plugin,
                save_files::plugin,
                settings::plugin,
            ))
            .add_systems(
                Update,
                (
                    (keys::capture, respond)
                        .chain()
                        .in_set(ViewSystems::Respond),
                    follow.in_set(ViewSystems::Follow),
                    compose.pipe(draw).in_set(ViewSystems::Draw),
                ),
            );
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Page {
    Title,
    Pause,
    /// With the last words of the story.
    Ending(Vec<String>),
    Inventory,
    Item(Entity),
    /// Something to read about an item.
    Text {
        title: String,
        text: String,
    },
    Save,
    Load,
    Language,
    Settings,
    Keys,
    Rebind(Control),
    /// Asks before something that cannot be taken back.
    Sure {
        /// The key of its name in the catalogue.
        action: &'static str,
        /// What would be lost, if that is not the game in progress.
        loss: Option<String>,
        act: Box<Act>,
    },
}

impl Page {
    /// Asks before `act` throws the game in progress away.
    fn before_discarding(action: &'static str, act: Act) -> Self {
        Self::Sure {
            action,
            loss: None,
            act: Box::new(act),
        }
    }
}

/// What choosing a row does.
#[derive(Clone, Debug, PartialEq)]
enum Act {
    Open(Page),
    Back,
    Close,
    /// Leaves the title screen for a new game.
    Begin,
    /// Closes the menus and gives the game a command.
    Command(String),
    /// Asks for a save or the like. The menus stay open unless it succeeds.
    Session(Intent),
    Import(save_files::SaveFile),
    #[cfg(target_family = "wasm")]
    ChooseFile,
    #[cfg(target_family = "wasm")]
    Export,
    SetLanguage(Id),
    /// Takes a setting one step up, or down.
    Adjust(settings::Setting, Option<bool>),
    ResetKeys,
    Quit,
}

#[derive(Resource, Default)]
pub(crate) struct Menus {
    stack: Vec<(Page, Cursor)>,
    /// The top page's contents. Composing them may read files, so it is done once.
    sheet: Option<Arc<Sheet>>,
    /// Whether it was a menu that paused the clock.
    paused: bool,
}

impl Menus {
    fn open(&mut self, page: Page) {
        self.stack.push((page, Cursor::default()));
        self.sheet = None;
    }

    fn back(&mut self) {
        self.stack.pop();
        self.sheet = None;
    }

    fn close(&mut self) {
        self.stack.clear();
        self.sheet = None;
    }

    fn top(&self) -> Option<&Page> {
        self.stack.last().map(|(page, _)| page)
    }

    /// Whether the title screen shows, from which there is no way back.
    #[cfg(target_family = "wasm")]
    pub fn is_at_title(&self) -> bool {
        self.top() == Some(&Page::Title)
    }

    fn bottom(&self) -> Option<&Page> {
        self.stack.first().map(|(page, _)| page)
    }
}

/// Ends the program. Where there are menus, it asks first about a game that is still going on.
pub(crate) fn quit(world: &mut World) {
    let is_going_on = world.resource::<Facts>().outcome.is_none();
    match world.get_resource_mut::<Menus>() {
        Some(mut menus) if is_going_on => {
            menus.open(Page::before_discarding("view.menu.quit", Act::Quit));
        }
        _ => _ = world.write_message(AppExit::Success),
    }
}

fn respond(
    mut controls: ResMut<Controls>,
    mut menus: ResMut<Menus>,
    mut intents: ResMut<Intents>,
    mut commands: Commands,
) {
    let (Some(sheet), Some((page, cursor))) = (menus.sheet.clone(), menus.stack.last_mut()) else {
        return;
    };
    let act = controls.take_with(Focus::Menu, |press| match (press.control(), &*page) {
        (Some(Control::Menu), Page::Title) => None,
        (Some(Control::Menu), _) | (Some(Control::Inventory), Page::Inventory) => Some(Act::Back),
        (Some(way @ (Control::Left | Control::Right)), Page::Settings) => {
            match sheet.acts.get(cursor.selected)? {
                Act::Adjust(setting, _) => Some(Act::Adjust(*setting, Some(way == Control::Right))),
                _ => None,
            }
        }
        _ => match cursor.respond(press, sheet.rows.len())? {
            Step::Chose(row) => Some(sheet.acts[row].clone()),
            Step::Moved => None,
        },
    });
    match act {
        None => {}
        Some(Act::Open(page)) => menus.open(page),
        Some(Act::Back) => menus.back(),
        Some(Act::Close) => menus.close(),
        Some(Act::Begin) => commands.queue(title::begin),
        Some(Act::Command(line)) => {
            menus.close();
            intents.send(Intent::Line(line));
        }
        Some(Act::Session(intent)) => intents.send(intent),
        Some(Act::Import(file)) => {
            menus.back();
            commands.queue(move |world: &mut World| file.load(world));
        }
        #[cfg(target_family = "wasm")]
        Some(Act::ChooseFile) => save_files::choose_file(),
        #[cfg(target_family = "wasm")]
        Some(Act::Export) => commands.queue(save_files::export),
        Some(Act::SetLanguage(id)) => {
            menus.back();
            commands.queue(|world: &mut World| language::choose(world, id));
        }
        Some(Act::Adjust(setting, is_up)) => {
            menus.sheet = None;
            commands.queue(move |world: &mut World| settings::adjust(world, setting, is_up));
        }
        Some(Act::ResetKeys) => commands.queue(keys::reset),
        Some(Act::Quit) => _ = commands.write_message(AppExit::Success),
    }
}

fn follow(
    mut outcomes: MessageReader<SessionOutcome>,
    mut menus: ResMut<Menus>,
    mut controls: ResMut<Controls>,
    mut time: ResMut<Time<Virtual>>,
) {
    if outcomes.read().any(|outcome| outcome.error.is_none()) {
        menus.close();
    }
    let open = !menus.stack.is_empty();
    controls.claim(Focus::Menu, open);
    if open && !time.is_paused() {
        time.pause();
        menus.paused = true;
    } else if !open && menus.paused {
        time.unpause();
        menus.paused = false;
    }
}

/// The top page's contents, if they are out of date.
fn compose(world: &World, menus: Res<Menus>, status: Res<LoadStatus>, look: Look) -> Option<Sheet> {
    let page = menus.top().filter(|_| status.is_ready())?;
    (menus.sheet.is_none() || look.is_changed()).then(|| Sheet::of(page, world, &look))
}

fn draw(
    In(composed): In<Option<Sheet>>,
    mut menus: ResMut<Menus>,
    (facts, images): (Res<Facts>, Res<Assets<Image>>),
    windows: Query<&Window, With<PrimaryWindow>>,
    text: Option<Single<&Scroller, With<SheetText>>>,
    look: Look,
    mut canvas: Canvas<Shown>,
) {
    // Moving the selection draws the page again, and must not scroll its text back.
    let same_page = text.filter(|_| menus.sheet.is_some());
    let scrolled = same_page.map(|text| text.position).unwrap_or_default();
    if let (Some(sheet), Some((_, cursor))) = (composed, menus.stack.last_mut()) {
        debug!("menu: {}", sheet.title);
        cursor.fit(sheet.rows.len());
        menus.sheet = Some(Arc::new(sheet));
    }
    let picture = (look.theme.title_image.as_ref()).and_then(|image| images.get(image));
    let backdrop = match (menus.bottom(), picture, windows.single()) {
        (Some(Page::Title), Some(picture), Ok(window)) => {
            let aspect = picture.aspect_ratio().ratio();
            Backdrop::Picture {
                aspect,
                window_is_wider: window.width() > window.height() * aspect,
            }
        }
        (Some(Page::Title | Page::Ending(_)), ..) => Backdrop::Screen {
            map_shows: facts.on_map,
        },
        _ => Backdrop::Game,
    };
    let shown = menus.sheet.clone().zip(menus.stack.last());
    let shown = shown.map(|(sheet, &(_, cursor))| Shown {
        sheet,
        cursor,
        backdrop,
    });
    canvas.show(&look, Layer::Menu, shown, |root, shown| {
        drawing::draw(root, &look, shown, scrolled);
    });
}
