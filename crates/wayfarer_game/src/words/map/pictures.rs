//! Pictures over the map.

use bevy::prelude::*;
use wayfarer_core::{
    Id,
    footprint::{Aspect, Footprint},
};
use wayfarer_events::{Abandoned, params::Resolver, prelude::*};
use wayfarer_tiles::{Stage, stage::ShownPicture};

use super::{
    params::{PictureName, UpTo},
    stage,
};

/// More would only hide each other.
const MOST_PICTURES: usize = 64;

pub(super) fn plugin(app: &mut App) {
    app.add_action::<ShowPicture>("show_picture")
        .add_action::<HidePicture>("hide_picture")
        .add_observer(|abandoned: On<Abandoned>, mut stage: ResMut<Stage>| {
            stage
                .pictures
                .retain(|it| Id::new(&unfinished(&it.name)) != abandoned.0);
        });
}

fn unfinished(picture: &str) -> String {
    format!("picture {picture}")
}

/// Lays a picture over the map, or moves it to the front, and goes on. It stays in every room until
/// `hide_picture`, unless this event fails or is cancelled.
#[derive(Params)]
#[param(footprint)]
struct ShowPicture {
    name: PictureName,
    /// From 0 at the left edge to 1 at the right.
    #[param(default = 0.5)]
    across: UpTo<1>,
    /// From 0 at the top to 1 at the bottom.
    #[param(default = 0.25)]
    down: UpTo<1>,
}

impl DeclareFootprint for ShowPicture {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for ShowPicture {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let picture = ShownPicture::new(&*self.name, self.across.0, self.down.0);
        cx.set_unfinished(&unfinished(&self.name), true);
        cx.change(|world| {
            let pictures = &mut stage(world).pictures;
            let changed = pictures.last() != Some(&picture);
            pictures.retain(|it| it.name != picture.name);
            pictures.push(picture);
            pictures.drain(..pictures.len().saturating_sub(MOST_PICTURES));
            Ok(changed)
        })
    }
}

/// Takes a picture away.
#[derive(Params)]
#[param(footprint)]
struct HidePicture {
    /// Without it, all go.
    name: Option<PictureName>,
}

impl DeclareFootprint for HidePicture {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Screen)
    }
}

impl Action for HidePicture {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        cx.change(|world| {
            let pictures = &mut stage(world).pictures;
            let is_named =
                |it: &mut ShownPicture| self.name.as_ref().is_none_or(|name| **name == it.name);
            Ok(pictures.extract_if(.., is_named).count() > 0)
        })
    }
}
