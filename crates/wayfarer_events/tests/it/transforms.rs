//! The words that change a transform, and Bevy's types as parameters.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::prelude::*;
use wayfarer_events::prelude::*;

use crate::stage::*;

fn stage(actions: &str) -> Stage {
    let mut stage = Stage::running(actions);
    let world = stage.world_mut();
    world.spawn((
        ScriptName::new("cart"),
        Saved,
        Transform::from_xyz(4.0, 0.0, 7.0),
    ));
    world.spawn(ScriptName::new("ghost"));
    stage
}

fn cart(stage: &Stage) -> Transform {
    let cart = stage.world().resource::<EntityNames>().get("cart").unwrap();
    *stage.world().get(cart).unwrap()
}

fn track<T>(stage: &mut Stage, frames: usize, read: impl Fn(Transform) -> T) -> Vec<T> {
    let frame = |_| {
        stage.frame();
        read(cart(stage))
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_move_follows_its_easing_and_keeps_z_unless_that_is_given() {
    let mut stage = stage(r#""entity_move cart,20:0,1,quadratic_in", "entity_move_by cart,1:2:3""#);
    let expected = [4.0, 5.0, 8.0, 13.0].map(|x| vec3(x, 0.0, 7.0));
    assert_eq!(track(&mut stage, 4, |it| it.translation), expected);
    assert_eq!(
        track(&mut stage, 1, |it| it.translation),
        [vec3(21.0, 2.0, 10.0)]
    );
}

#[test]
fn a_move_to_an_entity_allows_for_the_parents_of_both() {
    let mut stage = stage(r#""entity_move cart,post""#);
    let cart_entity = stage.world().resource::<EntityNames>().get("cart").unwrap();
    let world = stage.world_mut();
    let post = (ScriptName::new("post"), Transform::from_xyz(1.0, 0.0, 0.0));
    world
        .spawn(Transform::from_xyz(9.0, 6.0, 0.0))
        .with_child(post);
    (world.spawn((Saved, Transform::from_scale(Vec3::splat(2.0))))).add_child(cart_entity);
    assert_eq!(
        track(&mut stage, 1, |it| it.translation),
        [vec3(5.0, 3.0, 0.0)]
    );
}

#[test]
fn a_turn_to_takes_the_shortest_way_and_a_turn_by_the_whole_way() {
    let degrees = |it: Transform| it.right().xy().to_angle().to_degrees().round();
    let mut short = stage(r#""entity_rotate cart,270,0.5""#);
    assert_eq!(track(&mut short, 3, degrees), [0.0, -45.0, -90.0]);
    let mut whole = stage(r#""entity_rotate_by cart,480,1""#);
    assert_eq!(
        track(&mut whole, 5, degrees),
        [0.0, 120.0, -120.0, 0.0, 120.0]
    );
}

#[test]
fn they_run_in_parallel_take_expressions_and_are_saved_mid_way() {
    let actions = r#""set_variable far,10", "set_variable who,cart", (parallel: [
        ["entity_move {who},{vec(far, far * 2)},1,back_out"],
        ["entity_scale cart,{far / 5},{far / 10}"],
        ["entity_rotate cart,10:20:30,1"],
    ])"#;
    let (mut first, mut second) = (stage(actions), stage(actions));
    first.frames(2);
    second.frames(9);
    let save = first.world().save_game().unwrap();
    second.world_mut().load_save(save).unwrap();
    assert_eq!(
        track(&mut second, 4, |it| it),
        track(&mut first, 4, |it| it)
    );
    let end = cart(&second);
    assert_eq!(
        (end.translation, end.scale),
        (vec3(10.0, 20.0, 7.0), Vec3::splat(2.0))
    );
}

#[test]
fn a_missing_entity_or_transform_fails_the_event() {
    for (line, cause) in [
        ("entity_move ghost,1:1", "`ghost` has no `Transform`"),
        ("entity_move cart,ghost", "`ghost` has no `Transform`"),
        ("entity_scale nobody,2", "no entity is named `nobody`"),
        (
            "entity_move_by cart,3e38:0\", \"entity_move_by cart,3e38:0",
            "the transform would not be finite",
        ),
    ] {
        let mut stage = stage(&format!("\"{line}\""));
        stage.frame();
        assert_eq!(
            stage.take_problems(),
            [format!("{cause}; the event `main` was stopped")]
        );
    }
}

#[derive(Asset, TypePath)]
struct Tune;

#[derive(Params, Debug)]
struct Flash {
    at: Vec2,
    towards: Vec3,
    colour: Color,
    length: Duration,
    tune: Handle<Tune>,
}

fn flashing(line: &str) -> Stage {
    let mut stage = Stage::running(&format!("\"{line}\""));
    stage.init_asset::<Tune>().add_action_system(
        "flash",
        |it: InRef<Flash>, mut log: ResMut<Log>| {
            let (colour, tune) = (it.colour.to_srgba().to_hex(), it.tune.path().unwrap());
            log.push(format!(
                "{} {} {colour} {:?} {tune}",
                it.at, it.towards, it.length
            ));
        },
    );
    stage
}

#[test]
fn bevy_s_types_are_parameters() {
    let mut stage = flashing("flash 1:-2.5, 0 : 1 : 0,255:128:0,0.25,tunes/a.ogg#intro");
    assert_eq!(
        stage.logged_frame(),
        ["[1, -2.5] [0, 1, 0] #FF8000 250ms tunes/a.ogg#intro"]
    );
    let warnings: Vec<_> = stage
        .load_problems()
        .into_iter()
        .map(|it| it.message)
        .collect();
    assert_eq!(warnings, ["there is no file `tunes/a.ogg`"]);

    let mut stage =
        flashing("flash {vec(1, 2)},{vec(1, 2, 3)},{'white'},{1 + random(0, 0)},{lower('A.OGG')}");
    assert_eq!(stage.logged_frame(), ["[1, 2] [1, 2, 3] #FFFFFF 1s a.ogg"]);
}

#[test]
fn their_mistakes_are_found_at_load() {
    assert_eq!(
        flashing("flash 1:2:3,1:x:3,#12345,-1,../secret.ogg").faults(),
        [
            "expected `x:y`, found `1:2:3`",
            "expected a number, found `x`",
            "expected a colour such as `#ff8000` or `255:128:0`, found `#12345`",
            "expected a number of seconds, found `-1`",
            "`../secret.ogg` is outside the assets folder",
        ]
    );
    assert_eq!(
        stage(r#""entity_move cart,{x}:{y},1,sine_inout", "entity_move cart,5""#).faults(),
        [
            "expected numbers, found `{x}:{y}`",
            "there is no easing `sine_inout`",
            "expected `x:y` or `x:y:z`, found `5`",
        ]
    );
}

#[test]
fn moves_and_turns_by_an_amount_add_up() {
    let mut stage = stage(
        r#"(parallel: [["entity_move_by cart,8:0,1"], ["entity_move_by cart,0:4,0.5"],
            ["entity_rotate_by cart,60,1"], ["entity_rotate_by cart,30,0.5"]])"#,
    );
    stage.frames(5);
    assert_eq!(cart(&stage).translation, vec3(12.0, 4.0, 7.0));
    assert!(cart(&stage).right().abs_diff_eq(Vec3::Y, 1e-5));
}
