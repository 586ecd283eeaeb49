use bevy::prelude::*;
use wayfarer_coroutine::{co::TweenEnd, prelude::*};

use crate::support::*;

const LINEAR: EaseFunction = EaseFunction::Linear;

#[derive(Component)]
struct Look {
    color: Color,
    weights: Vec<f32>,
}

fn slide(entity: Entity, x: f32) -> impl Future<Output = Result<TweenEnd>> {
    co::tween(
        entity,
        |at: &mut Transform| &mut at.translation.x,
        x,
        1.0,
        LINEAR,
    )
}

fn app_and_entity() -> (App, Entity) {
    let mut app = app();
    let look = Look {
        color: Color::WHITE,
        weights: vec![0.0; 2],
    };
    let entity = app
        .world_mut()
        .spawn((Transform::from_xyz(4.0, 0.0, 0.0), look))
        .id();
    (app, entity)
}

fn xs(app: &mut App, entity: Entity, ticks: usize) -> Vec<f32> {
    let step = |_| {
        app.update();
        app.world().get::<Transform>(entity).unwrap().translation.x
    };
    (0..ticks).map(step).collect()
}

#[test]
fn a_tween_starts_from_the_present_value_and_replaces_the_last() {
    let (mut app, entity) = app_and_entity();
    let mut out = app.start_coroutine(slide(entity, 12.0));
    assert_eq!(xs(&mut app, entity, 2), [6.0, 8.0]);
    // This moves the component in memory.
    app.world_mut().entity_mut(entity).insert(Name::new("door"));
    let mut back = app.start_coroutine(slide(entity, 0.0));
    assert_eq!(xs(&mut app, entity, 1), [6.0]);
    assert_eq!(value(&mut out), TweenEnd::Replaced);
    assert_eq!(xs(&mut app, entity, 3), [4.0, 2.0, 0.0]);
    assert_eq!(value(&mut back), TweenEnd::Finished);
}

#[test]
fn a_replaced_tween_stays_replaced_when_the_later_one_has_ended() {
    let (mut app, entity) = app_and_entity();
    let mut held = app.start_coroutine(slide(entity, 12.0));
    held.pause();
    finish(&mut app, slide(entity, 0.0)).0.unwrap();
    held.resume();
    assert_eq!(xs(&mut app, entity, 1), [0.0]);
    assert_eq!(value(&mut held), TweenEnd::Replaced);
}

#[test]
fn only_tweens_of_overlapping_fields_replace_each_other() {
    let (mut app, entity) = app_and_entity();
    let other = app.world_mut().spawn(Transform::default()).id();
    let weight = |index: usize| {
        co::tween(
            entity,
            move |it: &mut Look| &mut it.weights[index],
            1.0,
            1.0,
            LINEAR,
        )
    };
    let vector =
        |field: fn(&mut Transform) -> &mut Vec3| co::tween(entity, field, Vec3::ONE, 1.0, LINEAR);
    let mut tweens = [
        app.start_coroutine(slide(entity, 12.0)),
        app.start_coroutine(weight(0)),
        app.start_coroutine(weight(1)),
        app.start_coroutine(slide(other, 12.0)),
        app.start_coroutine(vector(|at| &mut at.scale)),
        app.start_coroutine(vector(|at| &mut at.translation)),
        app.start_coroutine(weight(0)),
    ];
    run(&mut app, 4);
    let replaced = tweens.each_mut().map(|it| value(it) == TweenEnd::Replaced);
    assert_eq!(replaced, [true, true, false, false, false, false, false]);
}

#[test]
fn a_colour_fades_to_one_of_another_space_in_real_time() {
    let (mut app, entity) = app_and_entity();
    virtual_time(&mut app).pause();
    let red = Color::srgb(1.0, 0.0, 0.0);
    app.start_coroutine(co::real::tween(
        entity,
        |it: &mut Look| &mut it.color,
        red,
        0.5,
        LINEAR,
    ));
    let [half, end] = [(); 2].map(|()| {
        app.update();
        app.world().get::<Look>(entity).unwrap().color
    });
    assert!((half.to_srgba().green - 0.5).abs() < 1e-5, "{half:?}");
    assert_eq!(end, red);
}

#[test]
fn a_tween_fails_when_its_entity_goes() {
    let (mut app, entity) = app_and_entity();
    let mut tween = app.start_coroutine(slide(entity, 12.0)).claim();
    app.world_mut().despawn(entity);
    app.update();
    let result = tween.try_take().unwrap();
    assert_eq!(own_error(result), CoroutineError::NoEntity(entity));
}

#[test]
fn a_tween_between_units_that_do_not_mix_fails() {
    #[derive(Component, Clone)]
    struct Unit(char);

    impl bevy::math::TryStableInterpolate for Unit {
        type Error = ();

        fn try_interpolate_stable(&self, other: &Self, _: f32) -> Result<Self, ()> {
            (self.0 == other.0).then(|| self.clone()).ok_or(())
        }
    }

    let mut app = app();
    let entity = app.world_mut().spawn(Unit('m')).id();
    let tween = co::tween(entity, |it: &mut Unit| it, Unit('%'), 1.0, LINEAR);
    let error = own_error(finish(&mut app, tween).0);
    assert!(matches!(error, CoroutineError::MismatchedUnits(_)));
}
