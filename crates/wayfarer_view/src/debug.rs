//! A panel for the author, over the running game.
//!
//! The panel is a grid of letters. Only the rows that can be seen are ever made, and those a few
//! times a second, so its cost hardly grows with the game.

mod areas;
mod console;
mod drawing;
mod grid;
mod index;
mod input;
mod journal;
mod line;
mod pages;
mod pane;
mod screen;

use std::time::Duration;

use bevy::{prelude::*, window::PrimaryWindow};
use wayfarer_core::{LoadStatus, WayfarerSystems};
use wayfarer_events::{EventEnded, ScriptProblem};

use crate::{ViewSystems, ui::Sides};
use console::Console;
use grid::Grid;
use index::Index;
use journal::Journal;
use pane::Pane;

/// How often the game is looked at, when no key has been pressed.
const REFRESH: Duration = Duration::from_millis(100);

/// Opens on [`Control::Debug`](crate::Control::Debug): running events, why any event has not
/// started, trigger areas, variables, coroutines, problems, and a console for script lines.
///
/// It is not in [`WayfarerViewPlugins`](crate::WayfarerViewPlugins), so that no game ships it by
/// accident.
#[derive(Debug, Default)]
pub struct DebugOverlayPlugin;

impl Plugin for DebugOverlayPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<Overlay>()
            .init_resource::<Index>()
            .init_resource::<Journal>()
            .init_resource::<Console>()
            .init_resource::<Shown>()
            .add_message::<EventEnded>()
            .add_message::<ScriptProblem>()
            .add_systems(
                Update,
                (
                    input::respond
                        .in_set(WayfarerSystems::Input)
                        .after(ViewSystems::Deal)
                        .before(ViewSystems::Respond),
                    (
                        index::expire.run_if(resource_changed::<LoadStatus>),
                        journal::record,
                        console::listen,
                        refresh.run_if(is_due),
                        drawing::draw,
                        areas::draw,
                        areas::follow_camera,
                    )
                        .chain()
                        .in_set(ViewSystems::Draw),
                ),
            );
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Closed,
    /// It has the keys.
    Working,
    /// It shows, and the game has the keys.
    Watching,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Now,
    Events,
    Variables,
    Coroutines,
    Problems,
    Console,
}

impl Tab {
    const ALL: [Self; 6] = {
        use Tab::*;
        [Now, Events, Variables, Coroutines, Problems, Console]
    };
}

#[derive(Resource)]
struct Overlay {
    mode: Mode,
    tab: Tab,
    /// One for each tab but the console.
    panes: [Pane; 5],
    on_left: bool,
    shows_areas: bool,
    /// Whether it was the overlay that paused the clock.
    has_paused: bool,
    /// The real time at which to look at the game again.
    due: Option<Duration>,
}

impl Default for Overlay {
    fn default() -> Self {
        Self {
            mode: default(),
            tab: default(),
            panes: [
                Pane::of::<pages::Now>(),
                Pane::of::<pages::Events>(),
                Pane::of::<pages::Variables>(),
                Pane::of::<pages::Coroutines>(),
                Pane::of::<pages::Problems>(),
            ],
            on_left: false,
            shows_areas: true,
            has_paused: false,
            due: None,
        }
    }
}

impl Overlay {
    /// The open tab's list, unless that is the console.
    fn pane(&mut self) -> Option<&mut Pane> {
        self.panes.get_mut(self.tab as usize)
    }

    /// The address of the event that is selected on its tab.
    fn chosen_event(&self) -> Option<&str> {
        self.panes[Tab::Events as usize].chosen()
    }

    fn grid(&self, world: &mut World) -> Grid {
        let size = window(world).map_or(Vec2::ZERO, Window::size);
        Grid::new(size, self.on_left)
    }
}

/// What is to be drawn.
#[derive(Resource, Default)]
struct Shown {
    screen: Option<std::sync::Arc<screen::Screen>>,
    areas: Option<std::sync::Arc<areas::Areas>>,
}

fn window(world: &mut World) -> Option<&Window> {
    let mut windows = world.query_filtered::<&Window, With<PrimaryWindow>>();
    windows.single(world).ok()
}

fn is_due(overlay: Res<Overlay>, time: Res<Time<Real>>) -> bool {
    overlay.due.is_some_and(|due| due <= time.elapsed())
}

fn refresh(world: &mut World) {
    world.resource_scope(|world, mut overlay: Mut<Overlay>| {
        if overlay.mode == Mode::Closed {
            overlay.due = None;
            world.resource_mut::<Journal>().stop_watching();
            world.resource_mut::<Sides>().covered = default();
            return world.insert_resource(Shown::default());
        }
        overlay.due = Some(world.resource::<Time<Real>>().elapsed() + REFRESH);
        let covered = overlay.grid(world).covered;
        world.resource_mut::<Sides>().covered = covered;
        Index::renew(world);
        Journal::watch_variables(world);
        let screen = Some(screen::compose(&mut overlay, world).into());
        let areas = areas::gather(&overlay, world).map(Into::into);
        world.insert_resource(Shown { screen, areas });
    });
}
