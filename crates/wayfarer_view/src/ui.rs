//! What the view's panels are built from.

pub(crate) mod editor;
pub(crate) mod list;
pub(crate) mod scroller;

use std::fmt::Display;

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    text::{FontFeatureTag, FontFeatures, LineHeight},
    window::PrimaryWindow,
};
use wayfarer_core::{Catalogue, WayfarerSystems};

use crate::{Control, KeyBindings, Theme, ViewSystems};

/// The height of a line of text, as a multiple of its size.
pub(crate) const LEADING: f32 = 1.3;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Em(24.0))
        .init_resource::<Sides>()
        .add_systems(
            Update,
            (
                fit_window.in_set(ViewSystems::Follow),
                scroller::place
                    .in_set(WayfarerSystems::View)
                    .after(ViewSystems::Draw),
            ),
        );
}

/// What keeps the player, the dialogue box and the captions out of each other's way.
#[derive(Resource, Default)]
pub(crate) struct Sides {
    /// Whether a box at the bottom of the window would hide the player.
    pub player_is_low: bool,
    /// Where the dialogue box is, while it is open.
    pub box_at_top: Option<bool>,
    /// The shares of the window's width, at its left and its right, that a panel hides.
    pub covered: (f32, f32),
}

/// The size of ordinary text in logical pixels. Every other length is a multiple of it.
///
/// It moves in steps, since Bevy keeps a glyph atlas for each size that it has ever drawn.
#[derive(Resource, PartialEq)]
struct Em(f32);

fn fit_window(window: Single<&Window, With<PrimaryWindow>>, theme: Res<Theme>, mut em: ResMut<Em>) {
    let fitting = (window.height() / 26.0).min(window.width() / 34.0);
    let size = (fitting.max(16.0) * theme.text_scale).clamp(8.0, 120.0);
    em.set_if_neq(Em((size / 2.0).round() * 2.0));
}

/// The view's layers from back to front. A game's own interface, at index 0, is above the map's
/// fade and below the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layer {
    Fade = -1,
    Areas = 99,
    Text,
    Fight,
    Dialogue,
    Menu,
    Captions,
    Problems,
    Debug,
}

/// The theme, the words and the size to draw with.
#[derive(SystemParam)]
pub(crate) struct Look<'w> {
    pub theme: Res<'w, Theme>,
    catalogue: Res<'w, Catalogue>,
    em: Res<'w, Em>,
    keys: Option<Res<'w, KeyBindings>>,
}

impl Look<'_> {
    pub fn is_changed(&self) -> bool {
        self.theme.is_changed() || self.catalogue.is_changed() || self.em.is_changed()
    }

    pub fn pixels(&self, ems: f32) -> f32 {
        (self.em.0 * ems).round()
    }

    pub fn em(&self, ems: f32) -> Val {
        px(self.pixels(ems))
    }

    pub fn pad(&self, across: f32, down: f32) -> UiRect {
        UiRect::axes(self.em(across), self.em(down))
    }

    pub fn word(&self, key: &str) -> String {
        self.fill(key, &[])
    }

    pub fn fill(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        self.catalogue.text(key, values)
    }

    /// The line that a menu types for the player, in the game's own verbs.
    pub fn command(&self, verb: &str, things: &[&str]) -> Option<String> {
        wayfarer_world::command_line(&self.catalogue, verb, things)
    }

    /// The names of the keys that mean `control`.
    pub fn key_names(&self, control: Control) -> impl Iterator<Item = String> {
        let keys = self.keys.iter().flat_map(move |keys| keys.inputs(control));
        keys.map(|key| {
            let code = format!("{key:?}");
            let named = self
                .catalogue
                .get(&format!("view.key.{}", code.to_lowercase()), &[]);
            named.unwrap_or_else(|| code.replace("Key", "").replace("Digit", ""))
        })
    }

    /// The name of the first key that means `control`.
    pub fn key_name(&self, control: Control) -> String {
        self.key_names(control).next().unwrap_or_default()
    }

    /// The style of a text or of one of its spans.
    pub fn style(&self, size: f32, colour: Color) -> (TextFont, LineHeight, TextColor) {
        let lining_figures = FontFeatureTag::new(b"lnum");
        let font = TextFont {
            font: (&self.theme.font).into(),
            font_size: self.pixels(size).into(),
            font_features: FontFeatures::builder().enable(lining_figures).build(),
            ..default()
        };
        let height = LineHeight::Px(self.pixels(size * LEADING));
        (font, height, TextColor(colour))
    }

    pub fn text(&self, text: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
        self.justified(text, size, colour, Justify::Left)
    }

    pub fn centred(&self, text: impl Into<String>, size: f32, colour: Color) -> impl Bundle {
        self.justified(text, size, colour, Justify::Center)
    }

    fn justified(
        &self,
        text: impl Into<String>,
        size: f32,
        colour: Color,
        justify: Justify,
    ) -> impl Bundle {
        (
            Text::new(text),
            TextLayout::new(justify, LineBreak::WordOrCharacter),
            self.style(size, colour),
        )
    }

    /// A framed box, laid out as `node` says.
    pub fn panel(&self, node: Node) -> impl Bundle {
        self.framed(node, self.theme.border)
    }

    pub fn framed(&self, node: Node, border: Color) -> impl Bundle {
        let shade = Color::BLACK.with_alpha(0.45);
        (
            Node {
                border: self.em(0.08).into(),
                border_radius: BorderRadius::all(self.em(0.35)),
                ..node
            },
            BackgroundColor(self.theme.panel),
            BorderColor::all(border),
            BoxShadow::new(shade, px(0), self.em(0.15), px(0), self.em(0.2)),
        )
    }
}

pub(crate) fn visible_if(shown: bool) -> Visibility {
    if shown {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}

/// A node whose children run from top to bottom.
pub(crate) fn column() -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        ..default()
    }
}

/// A column that covers its parent.
pub(crate) fn cover() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..column()
    }
}

/// One system's piece of the screen, drawn afresh whenever what it shows, an `M`, changes.
#[derive(SystemParam)]
pub(crate) struct Canvas<'w, 's, M: Send + 'static> {
    commands: Commands<'w, 's>,
    drawn: Local<'s, Option<(Entity, M)>>,
}

impl<M: PartialEq + Send> Canvas<'_, '_, M> {
    /// Shows `model` by calling `draw` on a node that covers the window, or shows nothing.
    pub fn show(
        &mut self,
        look: &Look,
        layer: Layer,
        model: Option<M>,
        draw: impl FnOnce(&mut ChildSpawnerCommands, &M),
    ) {
        if self.drawn.as_ref().map(|(_, drawn)| drawn) == model.as_ref() && !look.is_changed() {
            return;
        }
        if let Some((root, _)) = self.drawn.take() {
            self.commands.entity(root).try_despawn();
        }
        if let Some(model) = model {
            let name = Name::new(format!("{layer:?}"));
            let mut root = self
                .commands
                .spawn((name, cover(), GlobalZIndex(layer as i32)));
            root.with_children(|root| draw(root, &model));
            *self.drawn = Some((root.id(), model));
        }
    }
}
