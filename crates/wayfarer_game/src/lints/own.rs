//! The lints that a game or a plugin adds to the built-in ones.

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, Directory, document::Document, internal::Sealed};
use wayfarer_events::summary::Summary;
use wayfarer_world::WorldFile;

/// Adds lints.
pub trait LintAppExt: Sealed {
    /// Adds a lint whose warnings have this `code`, which a game file can then `allow`.
    ///
    /// It runs under [`Linting`](super::Linting), after the built-in lints, unless a fault may have
    /// hidden a definition or a line.
    fn add_lint(
        &mut self,
        code: &'static str,
        lint: impl Fn(&LintContext<'_>, &mut Diagnostics) + Send + Sync + 'static,
    ) -> &mut Self;
}

/// A game that has been read, and has yet to start.
#[derive(Debug)]
#[non_exhaustive]
pub struct LintContext<'a> {
    /// The app's world. It has the resources of the game's own kinds of file, but not yet the rooms
    /// and things.
    pub world: &'a World,
    /// The game's rooms and things.
    pub directory: &'a Directory,
    /// The world files that define them.
    pub worlds: &'a [&'a Document<WorldFile>],
    /// Every event and line.
    pub script: &'a Summary,
}

impl LintAppExt for App {
    fn add_lint(
        &mut self,
        code: &'static str,
        lint: impl Fn(&LintContext<'_>, &mut Diagnostics) + Send + Sync + 'static,
    ) -> &mut Self {
        let run = Box::new(lint);
        self.world_mut()
            .get_resource_or_init::<OwnLints>()
            .0
            .push(OwnLint { code, run });
        self
    }
}

#[derive(Resource, Default)]
struct OwnLints(Vec<OwnLint>);

struct OwnLint {
    code: &'static str,
    run: Box<dyn Fn(&LintContext<'_>, &mut Diagnostics) + Send + Sync>,
}

fn lints(world: &World) -> &[OwnLint] {
    world.get_resource::<OwnLints>().map_or(&[], |it| &it.0)
}

/// The code of each added lint.
pub(crate) fn own_codes(world: &World) -> impl Iterator<Item = &'static str> {
    lints(world).iter().map(|lint| lint.code)
}

pub(super) fn check(game: &super::Parts<'_>, problems: &mut Diagnostics) {
    let context = LintContext {
        world: game.world,
        directory: game.directory,
        worlds: &game.worlds,
        script: game.script,
    };
    for lint in lints(game.world) {
        (lint.run)(&context, problems);
    }
}
