//! An `<object>` together with its template.

use bevy::{asset::AssetPath, prelude::*};

use super::{
    Properties,
    cache::TiledFile,
    element::Element,
    files::{Files, Kind, beside},
};

const SHAPES: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];

/// Whatever the object does not say is taken from its template.
pub(super) struct Instance<'a> {
    pub own: &'a Element,
    file: &'a AssetPath<'static>,
    pub template: Option<(&'a Element, &'a TiledFile)>,
}

impl<'a> Instance<'a> {
    /// `file` is the one that `own` is in.
    pub fn new(own: &'a Element, file: &'a AssetPath<'static>, files: &'a Files<'_>) -> Self {
        let template = own.filled("template").map(|path| beside(file, path));
        let template = template.and_then(|path| files.get(&path, Kind::Template));
        Self {
            own,
            file,
            template: template.and_then(|file| Some((file.root.child("object")?, file))),
        }
    }

    /// The object's answer, or else its template's.
    pub fn find<T>(&self, ask: impl Fn(&'a Element) -> Option<T>) -> Option<T> {
        ask(self.own).or_else(|| ask(self.template?.0))
    }

    pub fn number(&self, attribute: &str) -> Option<f32> {
        self.find(|it| it.number(attribute))
    }

    pub fn position(&self) -> Vec2 {
        self.own.pair(["x", "y"], 0.0)
    }

    pub fn size(&self) -> Vec2 {
        ["width", "height"]
            .map(|side| self.number(side).unwrap_or(0.0))
            .into()
    }

    /// In radians, clockwise around its position.
    pub fn rotation(&self) -> f32 {
        self.number("rotation").unwrap_or(0.0).to_radians()
    }

    /// The element of its shape. A rectangle has none.
    pub fn shape(&self) -> Option<&'a Element> {
        self.find(|object| {
            object
                .children
                .iter()
                .find(|it| SHAPES.contains(&&*it.name))
        })
    }

    pub fn is(&self, shape: &str) -> bool {
        self.shape().is_some_and(|it| &*it.name == shape)
    }

    pub fn properties(&self) -> Properties {
        let mut properties = Properties::read(self.own, self.file);
        if let Some((template, file)) = self.template {
            properties.take_template(Properties::read(template, &file.path), &self.own.place);
        }
        properties
    }

    /// Its corners in pixels. `frame` is its box before it is turned, from its position.
    pub fn outline(&self, frame: Rect) -> Vec<Vec2> {
        let point = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
        };
        let corners: Vec<_> = match self.shape().and_then(|it| it.get("points")) {
            Some(points) => points.split(' ').filter_map(point).collect(),
            None if self.is("point") => vec![Vec2::ZERO],
            None => [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
                .map(|corner| frame.min + corner * frame.size())
                .into(),
        };
        let (position, turn) = (self.position(), Vec2::from_angle(self.rotation()));
        corners
            .into_iter()
            .map(|it| position + turn.rotate(it))
            .collect()
    }
}

/// The smallest box around some points.
pub(super) fn bounds(points: impl IntoIterator<Item = Vec2>) -> Rect {
    (points.into_iter()).fold(Rect::EMPTY, |bounds, it| bounds.union_point(it))
}
