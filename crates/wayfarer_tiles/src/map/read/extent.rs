//! Which of Tiled's tiles a map covers.

use bevy::prelude::*;
use wayfarer_core::{Diagnostic, Diagnostics};

use crate::map::{MAX_SIDE, budget::Budget, data::Block, element::Element};

/// The column and row in Tiled of the map's top left tile, and the map's size.
pub(super) fn of(root: &Element, problems: &mut Diagnostics) -> Result<(IVec2, UVec2), Diagnostic> {
    let layers: Vec<_> = root
        .descendants()
        .filter(|it| &*it.name == "layer")
        .collect();
    let is_infinite = root.flag("infinite") == Some(true);
    let (mut budget, mut painted) = (Budget::LAYERS, None);
    for block in layers.iter().flat_map(|it| Block::all(it, is_infinite)) {
        budget.spend(block.count(), &block.element.place)?;
        if is_infinite {
            for (index, _) in block
                .decode()?
                .iter()
                .enumerate()
                .filter(|(_, id)| **id != 0)
            {
                let bounds = painted.get_or_insert(IRect::default());
                *bounds = bounds.union_point(block.position(index));
            }
        }
    }
    // Tile 0,0 is always in it, so that where possible the numbers are those that Tiled shows.
    let (corner, size) = match painted {
        Some(bounds) => (bounds.min, bounds.size().as_uvec2() + 1),
        None => (IVec2::ZERO, root.size().max(UVec2::ONE)),
    };
    let place = root.place_of("infinite");
    if size.max_element() > MAX_SIDE {
        let UVec2 { x, y } = size;
        let message =
            format!("with 0,0 the map covers {x} by {y} tiles, and a side may have {MAX_SIDE}");
        return Err(Diagnostic::error("limit", place, message));
    }
    if corner != IVec2::ZERO {
        let IVec2 { x, y } = corner;
        let message =
            format!("tiles count from the top left, so 0,0 in the game is {x},{y} in Tiled");
        let help = "painting farther up or left will renumber them; to fix the numbers, clear Infinite in the map's properties";
        problems.push(Diagnostic::warning("shifted-map", place, message).with_help(help));
    }
    let mut budget = Budget::LAYERS;
    for layer in layers {
        budget.spend(size.element_product() as usize, &layer.place)?;
    }
    Ok((corner, size))
}
