//! What the view's panels are built from.

pub(crate) mod editor;
pub(crate) mod gauge;
pub(crate) mod highlights;
pub(crate) mod hint;
pub(crate) mod images;
pub(crate) mod list;
pub(crate) mod placing;
pub(crate) mod scroller;

use std::fmt;

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    text::{FontFeatureTag, FontFeatures, LineHeight},
    window::PrimaryWindow,
};
use wayfarer_core::{Catalogue, WayfarerSystems};

use crate::{
    Control, KeyBindings, Theme, ViewSystems,
    controls::{HasTouchBar, layout::Layout},
};

/// The height of a line of text, as a multiple of its size.
pub(crate) const LEADING: f32 = 1.3;
/// The size of the text in the dialogue box, in ems.
pub(crate) const DIALOGUE_SIZE: f32 = 1.08;

pub(crate) fn plugin(app: &mut App) {
    let fit = Fit {
        em: 24.0,
        dialogue_lines: 3,
    };
    app.insert_resource(fit)
        .init_resource::<WindowSize>()
        .init_resource::<Sides>()
        .init_resource::<placing::Subjects>()
        .add_systems(
            Update,
            (
                scroller::respond
                    .in_set(WayfarerSystems::Input)
                    .after(ViewSystems::Deal)
                    .before(ViewSystems::Respond),
                fit_window.in_set(ViewSystems::Follow),
                (scroller::place, list::show_place)
                    .chain()
                    .in_set(WayfarerSystems::View)
                    .after(ViewSystems::Draw),
            ),
        );
}

/// What keeps the panels and the camera out of each other's way.
#[derive(Resource, Default)]
pub(crate) struct Sides {
    /// Where the dialogue box is, while it is open.
    pub box_at_top: Option<bool>,
    /// The shares of the window's width, at its left and its right, that a panel hides.
    pub covered: (f32, f32),
}

/// The sizes that follow from the window's.
#[derive(Resource, PartialEq)]
struct Fit {
    /// The size of ordinary text in logical pixels. Every other length is a multiple of it.
    ///
    /// It moves in steps, since Bevy keeps a glyph atlas for each size that it has ever drawn.
    em: f32,
    /// The theme's, or as many as leave room for a choice.
    dialogue_lines: usize,
}

/// The window's size in logical pixels. It is apart from [`Fit`], a change of which redraws everything.
#[derive(Resource, Default, PartialEq)]
struct WindowSize(Vec2);

fn fit_window(
    window: Single<&Window, With<PrimaryWindow>>,
    theme: Res<Theme>,
    mut fit: ResMut<Fit>,
    mut size: ResMut<WindowSize>,
) {
    /// In ems: the dialogue box's frame and speaker, and two options.
    const AROUND_DIALOGUE: f32 = 10.0;

    size.set_if_neq(WindowSize(window.size()));
    let fitting = (window.height() / 26.0).min(window.width() / 34.0);
    let size = (fitting.max(16.0) * theme.text_scale).clamp(8.0, 120.0);
    let em = (size / 2.0).round() * 2.0;
    let lines = (window.height() / em - AROUND_DIALOGUE) / (DIALOGUE_SIZE * LEADING);
    fit.set_if_neq(Fit {
        em,
        dialogue_lines: theme.dialogue_lines.min(lines as usize).max(1),
    });
}

/// The view's layers from back to front. A game's own interface, at index 0, is above the map's
/// fade and below the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layer {
    Fade = -1,
    Areas = 99,
    Text,
    Pictures,
    Hud,
    /// The fight menu, or a hint.
    Corner,
    Screen,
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
    fit: Res<'w, Fit>,
    window: Res<'w, WindowSize>,
    keys: Option<Res<'w, KeyBindings>>,
    layout: Res<'w, Layout>,
    touch_bar: Res<'w, HasTouchBar>,
}

impl Look<'_> {
    pub fn is_changed(&self) -> bool {
        self.theme.is_changed()
            || self.catalogue.is_changed()
            || self.fit.is_changed()
            || self.touch_bar.is_changed()
    }

    /// If so, the player has no keys to be told of, and rows must be tall enough for a finger.
    pub fn has_touch_bar(&self) -> bool {
        self.touch_bar.0
    }

    pub fn window(&self) -> Vec2 {
        self.window.0
    }

    pub fn pixels(&self, ems: f32) -> f32 {
        (self.fit.em * ems).round()
    }

    /// The lines in one page of the dialogue box.
    pub fn dialogue_lines(&self) -> usize {
        self.fit.dialogue_lines
    }

    /// Roughly the pixels that a panel of these paragraphs takes, if it is at most `widest` ems wide.
    ///
    /// A panel's place is chosen before it is laid out, or it would be seen to jump.
    pub fn guess_size<'a>(
        &self,
        paragraphs: impl IntoIterator<Item = &'a str>,
        size: f32,
        widest: f32,
    ) -> Vec2 {
        const LETTER_WIDTH: f32 = 0.45;
        const PADDING: Vec2 = Vec2::new(2.0, 0.5);

        let mut whole = PADDING;
        for paragraph in paragraphs {
            let width = paragraph.chars().count() as f32 * size * LETTER_WIDTH + PADDING.x;
            let lines = (width / widest).floor() + 1.0;
            whole.x = whole.x.max(width.min(widest));
            whole.y += lines * size * LEADING + PADDING.y;
        }
        whole * self.fit.em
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

    pub fn fill(&self, key: &str, values: &[(&str, &dyn fmt::Display)]) -> String {
        self.catalogue.text(key, values)
    }

    /// The line that a menu types for the player, in the game's own verbs.
    pub fn command(&self, verb: &str, things: &[&str]) -> Option<String> {
        wayfarer_world::command_line(&self.catalogue, verb, things)
    }

    /// The names of the keys that mean `control`.
    pub fn key_names(&self, control: Control) -> impl Iterator<Item = String> {
        let keys = self.keys.iter().flat_map(move |keys| keys.inputs(control));
        keys.map(|&key| {
            let message = format!("view.key.{key:?}").to_lowercase();
            let named = self.catalogue.get(&message, &[]);
            named.unwrap_or_else(|| self.layout.name(key))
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

    /// Text on a plain ground, to be read over anything.
    pub fn label(&self, node: Node, text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
        (
            self.ground(node),
            children![self.highlighted(text, &[], size, colour)],
        )
    }

    /// The plain ground of a label, laid out as `node` says.
    pub fn ground(&self, node: Node) -> impl Bundle + use<> {
        let node = Node {
            padding: self.pad(0.6, 0.2),
            align_items: AlignItems::Start,
            border_radius: BorderRadius::all(self.em(0.25)),
            ..node
        };
        (
            node,
            BackgroundColor(self.theme.background.with_alpha(0.975)),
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

/// Puts a node into the layout or takes it out. It counts as changed only if it is.
fn display_if(node: &mut Mut<Node>, shown: bool) {
    let display = if shown { Display::Flex } else { Display::None };
    if node.display != display {
        node.display = display;
    }
}

/// A node whose children run from top to bottom.
pub(crate) fn column() -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        ..default()
    }
}

/// A column that gives up height when its parent has too little, for a list or scroller inside.
pub(crate) fn shrinking_column() -> Node {
    Node {
        min_height: px(0),
        ..column()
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
