//! Joins maps to the world: where its doors, items, monsters and characters are on each.

pub(crate) mod arrival;
pub(crate) mod characters;
mod events;
pub(crate) mod files;
pub(crate) mod followers;
pub(crate) mod holders;
pub(crate) mod layout;
pub(crate) mod mentions;
pub(crate) mod positions;
pub(crate) mod routes;
pub(crate) mod scenery;
pub(crate) mod staged;
pub(crate) mod sync;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<layout::Layouts>().add_plugins((
        arrival::plugin,
        positions::plugin,
        sync::plugin,
    ));
}

/// Whether the app can play maps, which takes `TilesPlugin`.
pub(crate) fn are_enabled(world: &World) -> bool {
    world.contains_resource::<layout::Layouts>()
}

/// Pairs two optional coordinates, which only make sense together.
pub(crate) fn both<X, Y>(x: Option<X>, y: Option<Y>) -> Result<Option<(X, Y)>, &'static str> {
    match (x, y) {
        (Some(x), Some(y)) => Ok(Some((x, y))),
        (None, None) => Ok(None),
        _ => Err("give both `x` and `y`, or neither"),
    }
}
