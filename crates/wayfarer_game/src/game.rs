use bevy::{asset::AssetPath, prelude::*};
use wayfarer_core::{Catalogue, Chance, Id, save::Snapshot};
use wayfarer_world::rules;

use crate::theme::ThemeDef;

/// The game that is being played. The resource exists once its files have loaded without error.
#[derive(Resource)]
pub struct Game {
    pub(crate) title: String,
    /// With any `{@key}` still in it.
    pub(crate) written_title: String,
    pub(crate) theme: ThemeDef,
    pub(crate) path: AssetPath<'static>,
    pub(crate) start: Id,
    pub(crate) seed: Option<u64>,
    /// The state before the player entered the first room.
    pub(crate) beginning: Snapshot,
}

wayfarer_core::opaque_debug!(Game);

/// Triggered once, when [`Game`] exists and the player has yet to enter the first room.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct Opening;

/// Insert this before the game loads to override its file, as `--start` and `--seed` do.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct GameOverrides {
    /// The first room.
    pub start: Option<Id>,
    /// The seed of [`Chance`].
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

    pub(crate) fn begin(world: &mut World) {
        if let Some(start) = rules::room(world, &world.resource::<Self>().start) {
            rules::begin(world, start).expect("it is a room");
        }
    }

    pub(crate) fn restart(world: &mut World) {
        let (beginning, seed) = (
            world.resource::<Self>().beginning.clone(),
            world.resource::<Self>().seed,
        );
        // Drawn from the old game's luck, so that a recording can repeat it.
        let seed = seed.unwrap_or_else(|| world.resource_mut::<Chance>().pick(u64::MAX));
        beginning.restore(world);
        wayfarer_events::internal::restart_variables(world);
        world.insert_resource(Chance::seeded(seed));
        Self::begin(world);
    }
}
