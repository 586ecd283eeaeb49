//! The museum example, without its window.

#[path = "../../examples/museum/rules.rs"]
mod rules;

use std::{env, fs, path::Path, process::Command, time::Duration};

use bevy::{prelude::*, state::app::StatesPlugin};
use bevy_wayfarer::{
    core::{EntityProblem, SaveFolder, testing::TestAppExt},
    events::ScriptProblem,
    prelude::*,
    tools,
};
use rules::{Level, Prop, Screen, Steering};

/// One fixed step.
const FRAME: Duration = Duration::from_micros(15_625);

#[derive(Deref, DerefMut)]
struct Museum(App);

impl Museum {
    fn at_menu(saves: &Path) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin, rules::plugin))
            .insert_resource(SaveFolder(saves.into()))
            .set_frame_time(FRAME)
            .finish_loading()
            .unwrap();
        Self(app)
    }

    fn begin(saves: &Path) -> Self {
        let mut museum = Self::at_menu(saves);
        museum.go_to(Screen::Playing);
        museum.until(|it| it.count(Prop::Curator) == 1);
        museum
    }

    fn go_to(&mut self, screen: Screen) {
        self.insert_resource(NextState::Pending(screen));
        self.frame();
    }

    fn frame(&mut self) {
        self.update();
        self.finish_loading().unwrap();
        let world = self.world();
        let script = world.resource::<Messages<ScriptProblem>>();
        assert!(script.is_empty(), "{script:?}");
        let entities = world.resource::<Messages<EntityProblem>>();
        assert!(entities.is_empty(), "{entities:?}");
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        for _ in 0..2000 {
            if is_done(self) {
                return;
            }
            self.frame();
        }
        panic!("it never happened");
    }

    fn send(&mut self, intent: Intent) {
        self.world_mut().resource_mut::<Intents>().send(intent);
    }

    fn count(&mut self, prop: Prop) -> usize {
        let mut props = self.world_mut().query::<&Prop>();
        props.iter(self.world()).filter(|it| **it == prop).count()
    }

    fn transform(&mut self, name: &str) -> Mut<'_, Transform> {
        let entity = self.world().resource::<EntityNames>().get(name).unwrap();
        self.world_mut().get_mut(entity).unwrap()
    }

    fn is_locked(&mut self) -> bool {
        self.world().resource::<ControlLock>().is_locked()
    }

    fn is_talking(&mut self) -> bool {
        self.world().resource::<Dialogue>().current().is_some()
    }

    fn walk_into_the_cutscene(&mut self) {
        self.insert_resource(Steering(Vec2::X));
        self.until(Self::is_locked);
        self.insert_resource(Steering(Vec2::ZERO));
        (0..20).for_each(|_| self.frame());
    }

    /// Takes the last option of each choice, and gives the curator's place on each frame.
    fn finish_the_scene(&mut self) -> Vec<Vec3> {
        let mut path = Vec::new();
        while self.is_locked() {
            match self.world().resource::<Dialogue>().current() {
                Some(Prompt::Choice(_)) => self.send(Intent::Choose(1)),
                Some(_) => self.send(Intent::Confirm),
                None => {}
            }
            self.frame();
            path.push(self.transform("curator").translation);
        }
        path
    }

    fn enter_the_vault(&mut self) {
        self.walk_into_the_cutscene();
        self.finish_the_scene();
        self.transform("player").translation.x = 560.0;
        self.until(|it| it.count(Prop::Guard) > 0);
    }

    fn save(&self) -> String {
        self.world().save_game().unwrap()
    }
}

#[test]
fn each_level_checks_clean() {
    let problems = tools::check(|app| {
        app.add_plugins((StatesPlugin, rules::plugin))
            .load_events("museum/hall.events.ron");
    });
    assert!(!problems.has_errors(), "{problems}");
    let problems = tools::check(|app| {
        app.add_plugins((StatesPlugin, rules::plugin))
            .load_events("museum/vault.events.ron");
    });
    assert!(!problems.has_errors(), "{problems}");
}

#[test]
fn it_is_played_from_the_menu_to_the_opal_and_back() {
    let saves = tempfile::tempdir().unwrap();
    let mut museum = Museum::begin(saves.path());
    museum.enter_the_vault();
    assert_eq!(
        [Prop::Guard, Prop::Curator].map(|it| museum.count(it)),
        [100, 0]
    );
    museum.frame();
    assert_eq!(
        museum.world().resource::<EventEngine>().running().count(),
        100
    );

    *museum.transform("player") = *museum.transform("guard_57");
    museum.until(Museum::is_talking);
    museum.send(Intent::Confirm);
    museum.until(|it| !it.is_locked());
    assert_eq!(museum.transform("player").translation.x, -560.0);

    museum.transform("player").translation.x = 560.0;
    for expected in ["The opal is yours. Times caught: 1.", "So are 50 crowns."] {
        museum.until(Museum::is_talking);
        let shown = museum.world().resource::<Dialogue>().current();
        assert_eq!(shown, Some(&Prompt::line(None, expected)));
        museum.send(Intent::Confirm);
        museum.frame();
    }
    museum.frame();
    assert_eq!(*museum.world().resource::<State<Screen>>(), Screen::Menu);
    assert_eq!(
        [Prop::Guard, Prop::Thief].map(|it| museum.count(it)),
        [0, 0]
    );

    museum.go_to(Screen::Playing);
    museum.until(|it| it.count(Prop::Curator) == 1);
    assert_eq!(museum.world().resource::<Level>().name, "hall");
}

#[test]
fn a_save_in_mid_cutscene_goes_on_in_a_new_process() {
    const FOLDER: &str = "MUSEUM_TEST_SAVES";

    let ending =
        |museum: &mut Museum| format!("{:?}\n{}", museum.finish_the_scene(), museum.save());
    if let Some(saves) = env::var_os(FOLDER) {
        let mut museum = Museum::at_menu(saves.as_ref());
        museum.send(Intent::Load("scene".into()));
        // Paused, so that no frame of the scene passes before it is watched.
        museum.go_to(Screen::Paused);
        museum.until(Museum::is_locked);
        museum.insert_resource(NextState::Pending(Screen::Playing));
        return fs::write(Path::new(&saves).join("ending"), ending(&mut museum)).unwrap();
    }

    let saves = tempfile::tempdir().unwrap();
    let mut museum = Museum::begin(saves.path());
    museum.walk_into_the_cutscene();
    museum.send(Intent::Save("scene".into()));
    museum.go_to(Screen::Paused);
    assert!((-139.0..199.0).contains(&museum.transform("curator").translation.x));
    museum.insert_resource(NextState::Pending(Screen::Playing));

    let this_test = std::thread::current().name().unwrap().to_owned();
    let other = Command::new(env::current_exe().unwrap())
        .args(["--exact", &this_test])
        .env(FOLDER, saves.path())
        .output()
        .unwrap();
    assert!(
        other.status.success(),
        "{}",
        String::from_utf8_lossy(&other.stdout)
    );
    let theirs = fs::read_to_string(saves.path().join("ending")).unwrap();
    assert_eq!(theirs, ending(&mut museum));
}

#[test]
fn a_hundred_guards_go_on_from_a_save() {
    let saves = tempfile::tempdir().unwrap();
    let mut museum = Museum::begin(saves.path());
    museum.enter_the_vault();
    (0..10).for_each(|_| museum.frame());

    let mut loaded = Museum::begin(saves.path());
    loaded.go_to(Screen::Paused);
    loaded.world_mut().load_save(museum.save()).unwrap();
    loaded.until(|it| it.count(Prop::Guard) == 100);
    loaded.insert_resource(NextState::Pending(Screen::Playing));
    for museum in [&mut museum, &mut loaded] {
        (0..60).for_each(|_| museum.frame());
    }
    assert_eq!(loaded.save(), museum.save());
}

#[test]
fn a_dash_goes_equally_far_at_any_frame_rate() {
    for rate in [20, 64, 144] {
        let saves = tempfile::tempdir().unwrap();
        let mut museum = Museum::begin(saves.path());
        let player = museum.world().resource::<Directory>().player();
        let dash = (museum.set_frame_time(Duration::from_secs(1) / rate))
            .start_coroutine(rules::dash(player, Vec2::Y));
        museum.until(|_| dash.is_finished());
        assert_eq!(museum.transform("player").translation.y, 64.0);
    }
}
