use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{Catalogue, Id, internal::Beginning};

use crate::theme::ThemeDef;

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(
        |_: On<Beginning>, _: If<Res<Game>>, mut commands: Commands| commands.trigger(Opening),
    );
}

/// The game that is being played. The resource exists once its files have loaded without error.
#[derive(Resource)]
pub struct Game {
    pub(crate) title: String,
    /// With any `{@key}` still in it.
    pub(crate) written_title: String,
    pub(crate) theme: ThemeDef,
    pub(crate) path: AssetPath<'static>,
}

wayfarer_core::opaque_debug!(Game);

/// Triggered as a game begins, when [`Game`] exists and the player has yet to enter the first room.
/// A restart does not trigger it.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct Opening;

/// Insert this before the game loads to override its file, as `--start` and `--seed` do.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct GameOverrides {
    /// The first room.
    pub start: Option<Id>,
    /// The seed of [`Chance`](wayfarer_core::Chance).
    pub seed: Option<u64>,
}

impl GameOverrides {
    /// Starts in this room, or with `None` where the file says.
    #[must_use]
    pub fn with_start(self, start: impl Into<Option<Id>>) -> Self {
        let start = start.into();
        Self { start, ..self }
    }

    /// Uses this seed, or with `None` the file's.
    #[must_use]
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        let seed = seed.into();
        Self { seed, ..self }
    }
}

impl Game {
    /// The title in the game's own language, by which saves know the game.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The title in the player's language.
    pub fn shown_title(&self, catalogue: &Catalogue) -> String {
        catalogue.languages().translate(&self.written_title).into()
    }

    /// How its file asks a view to look.
    pub fn theme(&self) -> &ThemeDef {
        &self.theme
    }

    /// The game file, or the lone world file.
    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }
}
