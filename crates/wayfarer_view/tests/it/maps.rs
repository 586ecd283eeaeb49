use bevy::{
    input::ButtonState::{Pressed, Released},
    prelude::{KeyCode::*, *},
};
use wayfarer_tiles::{Board, Tile};
use wayfarer_view::*;

use crate::support::*;

pub const WORLD: &str = r#"(
    rooms: {"yard": (description: "Hens scratch about.", map: "yard.tmx")},
    items: {"egg": (description: "", location: "yard", tile: (2, 7))},
    weapons: {"stick": (description: "", bonus: 1.0, location: "player")},
    monsters: {"fox": (description: "A fox!", strength: 0.5)},
)"#;

const TALK: &str = r#"(name: "ada", trigger: Talk("ada"), actions: ["dialog Hello."])"#;

/// A square of grass with the player at 5,5 and Ada at 5,2. None of its pictures exists.
pub fn yard(side: usize) -> String {
    let tiles = vec!["1"; side * side].join(",");
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
            <image source="grass.png" width="16" height="16"/>
        </tileset>
        <layer id="1" name="ground" width="{side}" height="{side}"><data encoding="csv">{tiles}</data></layer>
        <objectgroup id="2" name="objects">
            <object id="1" type="start" x="80" y="80" width="16" height="16"/>
            <object id="2" type="character" name="ada" x="80" y="32" width="16" height="16"/>
        </objectgroup>
        </map>"#
    )
}

pub fn open_yard(side: usize, events: &str, view: bevy::app::PluginGroupBuilder) -> Session {
    let (map, events) = (yard(side), format!("{TALK}, {events}"));
    Session::open(game(WORLD, &events, &[("yard.tmx", &map)]), view)
}

pub fn small_yard(events: &str) -> Session {
    open_yard(10, events, untitled())
}

impl Session {
    pub fn player(&self) -> Tile {
        self.resource::<Board>().player().tile()
    }

    /// The middle of each sprite or mesh.
    fn places_of<C: Component>(&mut self) -> Vec<Vec3> {
        let world = self.app.world_mut();
        let mut found = world.query_filtered::<&Transform, With<C>>();
        found.iter(world).map(|it| it.translation).collect()
    }

    /// Where a point of the world is in the window.
    pub fn on_screen(&mut self, point: Vec2) -> Vec2 {
        let world = self.app.world_mut();
        let mut cameras = world.query::<(&Camera, &GlobalTransform)>();
        let (camera, at) = cameras.single(world).unwrap();
        camera.world_to_viewport(at, point.extend(0.0)).unwrap()
    }

    pub fn click_tile(&mut self, x: f32, y: f32) {
        let centre = tile_centre(self.resource::<Board>().map().unwrap(), Vec2::new(x, y));
        let place = self.on_screen(centre);
        self.click_at(place);
    }
}

#[test]
fn a_tap_is_one_step_and_a_held_key_walks_until_it_is_let_go() {
    let mut play = small_yard("");
    play.tap(&[ArrowRight]);
    play.run(12);
    assert_eq!(play.player(), Tile::new(6, 5));

    play.key(KeyA, Pressed, false);
    play.run_until(|play| play.player().x == 3);
    play.key(KeyA, Released, false);
    play.run(20);
    assert!((2..=3).contains(&play.player().x));
}

#[test]
fn a_key_that_was_held_in_a_save_is_not_held_after_loading() {
    use wayfarer_core::{Intent, Intents};

    let mut play = small_yard("");
    let send = |play: &mut Session, intent| {
        play.app.world_mut().resource_mut::<Intents>().send(intent);
    };
    play.key(ArrowLeft, Pressed, false);
    play.run(2);
    send(&mut play, Intent::Save("walking".into()));
    play.run(1);
    play.key(ArrowLeft, Released, false);
    play.run(2);
    send(&mut play, Intent::Load("walking".into()));
    play.run(25);
    assert_eq!(play.player(), Tile::new(4, 5));
}

#[test]
fn a_click_walks_up_and_talks_and_closing_the_talk_does_not_start_it_again() {
    let mut play = small_yard("");
    play.click_tile(7.0, 2.0);
    play.run_until(|play| play.player() == Tile::new(7, 2));
    play.click_tile(5.0, 2.0);
    play.run_until(|play| play.screen().contains("Hello."));
    assert_eq!(play.player(), Tile::new(6, 2));
    play.tap(&[Space]);
    play.run(5);
    assert_eq!((play.line(), play.focus()), (None, Focus::Map));
}

#[test]
fn missing_pictures_get_stand_ins_sorted_by_row() {
    let mut play = small_yard("");
    play.run_until(|play| play.places_of::<Sprite>().len() == 3);
    let mut figures = play.places_of::<Sprite>();
    figures.sort_by(|a, b| a.z.total_cmp(&b.z));
    assert!(figures.iter().all(|it| depth::FIGURES.contains(&it.z)));
    let centres: Vec<_> = figures.iter().map(|it| (it.x, it.y)).collect();
    assert_eq!(centres, [(88.0, -40.0), (88.0, -88.0), (40.0, -120.0)]);
}

#[test]
fn only_the_chunks_near_the_view_exist() {
    let mut play = open_yard(256, "", untitled());
    let chunks = |play: &mut Session| play.places_of::<MeshMaterial2d<ColorMaterial>>().len();
    play.run_until(|play| chunks(play) > 0);
    assert_eq!(chunks(&mut play), 2);
    let mut board = play.app.world_mut().resource_mut::<Board>();
    board.place("player", Tile::new(128, 128)).unwrap();
    play.run(1);
    assert_eq!(chunks(&mut play), 4);
}

#[test]
fn art_pixels_cover_whole_screen_pixels_at_any_size_in_mid_step() {
    let mut play = open_yard(64, "", untitled());
    let mut board = play.app.world_mut().resource_mut::<Board>();
    board.place("player", Tile::new(30, 30)).unwrap();
    play.key(ArrowRight, Pressed, false);
    for (width, height, zoom) in [(1280, 720, 3.0), (1001, 803, 4.0), (481, 900, 2.0)] {
        play.resize(width, height);
        let corner = play.on_screen(Vec2::new(480.0, -480.0));
        let next = play.on_screen(Vec2::new(481.0, -481.0));
        assert!(corner.abs_diff_eq(corner.round(), 0.01), "{corner}");
        assert!((next - corner).abs_diff_eq(Vec2::splat(zoom), 0.01));
    }
}

#[test]
fn a_game_keeps_its_own_camera() {
    let mut play = open_yard(64, "", untitled().disable::<ViewCameraPlugin>());
    let place = Transform::from_xyz(300.0, -100.0, 0.0);
    play.app.world_mut().spawn((Camera2d, place));
    play.run_until(|play| play.places_of::<Sprite>().len() == 3);
    play.click_tile(7.0, 6.0);
    play.run_until(|play| play.player() == Tile::new(7, 6));
    assert_eq!(play.places_of::<Camera>(), [place.translation]);
}

#[test]
fn narration_passes_over_the_map_and_stays_in_the_log() {
    let mut play = small_yard(r#"(name: "cry", actions: ["say A cock crows."])"#);
    play.assert_shows("A cock crows.");
    play.run_until(|play| !play.screen().contains("A cock crows."));
    play.tap(&[Tab]);
    play.assert_shows("A cock crows.");
    play.tap(&[Escape]);
    assert_eq!(play.focus(), Focus::Map);
}

#[test]
fn the_fight_menu_attacks_with_a_weapon() {
    let awake = r#"location: "yard", tile: (7, 5), status: (active: true)"#;
    let world = WORLD.replace("strength: 0.5", awake);
    let mut play = Session::open(game(&world, "", &[("yard.tmx", &yard(10))]), untitled());
    play.tap(&[ArrowRight]);
    play.run_until(|play| play.focus() == Focus::Fight);
    play.assert_shows("Fox\nAttack with stick");
    play.tap(&[Enter]);
    play.assert_shows("falls dead");
    assert_eq!(play.focus(), Focus::Map);
}

#[cfg(feature = "gamepad")]
#[test]
fn a_gamepad_walks_and_opens_the_menu() {
    let mut play = small_yard("");
    let pad = play.app.world_mut().spawn(Gamepad::default()).id();
    let mut touch = |change: fn(&mut Gamepad), frames| {
        change(&mut play.app.world_mut().get_mut::<Gamepad>(pad).unwrap());
        play.run(frames);
    };
    touch(
        |pad| _ = pad.analog_mut().set(GamepadAxis::LeftStickY, -0.9),
        1,
    );
    touch(
        |pad| _ = pad.analog_mut().set(GamepadAxis::LeftStickY, -0.2),
        15,
    );
    touch(|pad| pad.digital_mut().press(GamepadButton::Start), 3);
    assert_eq!(
        (play.player(), play.focus()),
        (Tile::new(5, 6), Focus::Menu)
    );
}

#[test]
fn the_log_can_be_read_during_a_dialogue() {
    let mut play = small_yard(r#"(name: "talk", actions: ["dialog One.", "dialog Two."])"#);
    play.run(5);
    play.tap(&[Space, Tab]);
    play.run(5);
    play.assert_shows("Turn 0");
    play.assert_shows("One.");
    assert_eq!(play.line(), Some("Two."));
    play.tap(&[Tab]);
    play.assert_hides("One.");
    assert_eq!((play.line(), play.focus()), (Some("Two."), Focus::Dialogue));
}

#[test]
fn a_rooms_caption_waits_for_the_end_of_a_cutscene() {
    let mut play = small_yard(
        r#"(name: "scene", trigger: Enter, actions: ["lock_controls", "say A cock crows.", "wait 6"])"#,
    );
    play.assert_shows("A cock crows.");
    play.assert_hides("Hens");
    play.assert_hides("egg");
    play.run(125);
    play.assert_shows("Hens scratch about.");
}

#[test]
fn text_follows_its_alignment_and_the_parallax_from_its_origin() {
    let sign = r#"<objectgroup parallaxx="0.5"><object x="16" y="32" width="40" height="20">
        <text halign="right" valign="bottom">Inn</text></object></objectgroup></map>"#;
    let map = yard(10)
        .replace("</map>", sign)
        .replace("<map ", r#"<map parallaxoriginx="60" "#);
    let mut play = Session::open(game(WORLD, "", &[("yard.tmx", &map)]), untitled());
    let (camera, texts) = (play.places_of::<Camera>()[0], play.places_of::<Text2d>());
    assert_eq!(texts.len(), 1);
    assert_eq!(
        texts[0].xy(),
        Vec2::new(56.0 + (camera.x - 60.0) / 2.0, -52.0)
    );
}
