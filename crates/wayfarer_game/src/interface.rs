//! The game file's `interface`: a HUD, and what the player is shown and allowed.

use bevy::prelude::*;
use serde::{Deserialize, de::IgnoredAny};
use wayfarer_core::{
    Diagnostic, Diagnostics, Intent, document::DocumentNode, internal::SessionHooks,
};
use wayfarer_events::{Expression, ScriptBuilder};
use wayfarer_tiles::Colour;
use wayfarer_world::internal::HidesScore;

use crate::screen::Gauge;

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<SessionHooks>().allows = |world, intent| {
        let interface = world.get_resource::<Interface>();
        interface.is_none_or(|it| match intent {
            Intent::Save(_) => it.can_save(world),
            Intent::Undo => it.can_undo(world),
            _ => true,
        })
    };
}

/// The fields that are `IgnoredAny` hold script, which [`ScriptBuilder`] reads.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InterfaceDef {
    show_score: Option<bool>,
    item_verbs: Option<Vec<String>>,
    can_save: IgnoredAny,
    can_undo: IgnoredAny,
    hud: Vec<HudDef>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct HudDef {
    text: IgnoredAny,
    value: IgnoredAny,
    max: IgnoredAny,
    r#if: IgnoredAny,
    #[serde(deserialize_with = "crate::theme::colour")]
    colour: Option<Colour>,
    corner: Corner,
}

/// A corner of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is its name")]
#[non_exhaustive]
pub enum Corner {
    TopLeft,
    #[default]
    TopRight,
    BottomLeft,
    BottomRight,
}

/// What the game file's `interface` asks of a view. The resource exists once a game has loaded.
#[derive(Resource, Debug)]
pub struct Interface {
    shows_score: bool,
    pub(crate) item_verbs: Vec<String>,
    can_save: Expression<bool>,
    can_undo: Expression<bool>,
    hud: Vec<HudItem>,
}

#[derive(Debug)]
struct HudItem {
    text: Expression<String>,
    bar: Option<(Expression<f64>, Expression<f64>)>,
    is_shown: Expression<bool>,
    colour: Option<Colour>,
    corner: Corner,
}

impl Interface {
    pub(crate) fn read(
        def: &InterfaceDef,
        node: DocumentNode<'_>,
        script: &mut ScriptBuilder,
        problems: &mut Diagnostics,
    ) -> Self {
        let hud = def.hud.iter().zip(node.field("hud").items());
        Self {
            shows_score: def.show_score.unwrap_or(true),
            item_verbs: def.item_verbs.clone().unwrap_or_else(|| vec!["use".into()]),
            can_save: script.conditions(node.field("can_save"), &[]),
            can_undo: script.conditions(node.field("can_undo"), &[]),
            hud: hud
                .map(|(def, node)| HudItem::read(def, node, script, problems))
                .collect(),
        }
    }

    pub(crate) fn install(self, world: &mut World) {
        match self.shows_score {
            true => _ = world.remove_resource::<HidesScore>(),
            false => world.insert_resource(HidesScore),
        }
        world.insert_resource(self);
    }

    /// Whether the player is to see the score and the turn.
    pub fn shows_score(&self) -> bool {
        self.shows_score
    }

    /// Whether the player may save now. A condition that fails forbids nothing.
    pub fn can_save(&self, world: &World) -> bool {
        self.can_save.get(world).unwrap_or(true)
    }

    /// Whether the player may undo now. A condition that fails forbids nothing.
    pub fn can_undo(&self, world: &World) -> bool {
        self.can_undo.get(world).unwrap_or(true)
    }

    /// What the HUD shows now, in written order. An item whose expression fails is an error.
    pub fn hud(&self, world: &World) -> impl Iterator<Item = Result<(Corner, Gauge)>> {
        self.hud
            .iter()
            .filter_map(|item| item.gauge(world).transpose())
    }
}

impl HudItem {
    fn read(
        def: &HudDef,
        node: DocumentNode<'_>,
        script: &mut ScriptBuilder,
        problems: &mut Diagnostics,
    ) -> Self {
        let (value, max) = (node.field("value"), node.field("max"));
        if value.is_written() != max.is_written() {
            let message = "a bar needs both `value` and `max`";
            problems.push(Diagnostic::error("missing-field", node.place(), message));
        }
        let mut number = |node| script.number(node, "0", &[]);
        Self {
            bar: value.is_written().then(|| (number(value), number(max))),
            text: script.text(node.field("text"), "", &[]),
            is_shown: script.conditions(node.field("if"), &[]),
            colour: def.colour,
            corner: def.corner,
        }
    }

    fn gauge(&self, world: &World) -> Result<Option<(Corner, Gauge)>> {
        if !self.is_shown.get(world)? {
            return Ok(None);
        }
        let bar = match self.bar {
            Some((value, max)) => Some((value.get(world)?, max.get(world)?)),
            None => None,
        };
        let gauge = Gauge {
            label: self.text.get(world)?,
            bar,
            colour: self.colour,
        };
        Ok(Some((self.corner, gauge)))
    }
}
