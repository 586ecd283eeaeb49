//! An app for scripts to run in, with actions that record what happens to them.

use std::time::Duration;

use bevy::prelude::*;
use wayfarer_core::{Diagnostics, prelude::*, testing::TestAppExt};
use wayfarer_events::{EventKey, ScriptProblem, Trigger, prelude::*};

pub const FRAME: Duration = Duration::from_millis(250);

#[derive(Resource, Default, Deref, DerefMut)]
pub struct Log(Vec<String>);

pub fn log(world: &mut World, entry: impl Into<String>) {
    world.resource_mut::<Log>().push(entry.into());
}

/// Logs each call, and stops on its `updates`th update. With 0, it fails on its second.
#[derive(Params)]
pub struct Probe {
    pub tag: Id,
    #[param(default = 1)]
    pub updates: u32,
}

impl Action for Probe {
    type State = u32;

    fn start(&self, _: &mut u32, cx: &mut ActionContext) -> Result {
        log(cx.world_mut(), format!("start {}", self.tag));
        Ok(())
    }

    fn update(&self, seen: &mut u32, cx: &mut ActionContext) -> Result {
        log(cx.world_mut(), format!("update {}", self.tag));
        *seen += 1;
        match (self.updates, *seen) {
            (0, 2) => return Err("the probe broke".into()),
            (wanted, seen) if wanted == seen => cx.stop(),
            _ => {}
        }
        Ok(())
    }

    fn resume(&self, seen: &mut u32, cx: &mut ActionContext) -> Result {
        log(cx.world_mut(), format!("resume {} after {seen}", self.tag));
        Ok(())
    }

    fn cleanup(&self, _: &mut u32, cx: &mut ActionContext, why: EndReason) {
        log(cx.world_mut(), format!("cleanup {} {why:?}", self.tag));
    }
}

#[derive(Params)]
struct Goto {
    room: Id,
}

#[derive(Params)]
pub struct Bell {
    pub notes: Vec<String>,
}

impl Trigger for Bell {
    fn ended(&self, world: &mut World, _: &EventKey, why: Option<EndReason>) {
        log(world, format!("bell {why:?}"));
    }
}

#[derive(Deref, DerefMut)]
pub struct Stage(pub App);

impl Stage {
    pub fn empty() -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, EventsPlugin))
            .set_frame_time(FRAME)
            .init_resource::<Log>()
            .insert_resource(Chance::seeded(1))
            .add_action::<Probe>("probe")
            .add_trigger::<Bell>("Bell")
            .add_action_system(
                "goto",
                |goto: InRef<Goto>, mut room: ResMut<CurrentRoom>| room.enter(&goto.room),
            );
        Self(app)
    }

    /// A stage with these events, before its first frame.
    pub fn new(events: &str) -> Self {
        let mut stage = Self::empty();
        stage.edit(events);
        stage
    }

    /// A stage with one event, `main`, that starts on the first frame.
    pub fn running(actions: &str) -> Self {
        Self::new(&format!(r#"(name: "main", actions: [{actions}])"#))
    }

    /// A stage with this whole file.
    pub fn with_file(file: &str) -> Self {
        let mut stage = Self::empty();
        stage.add_events("test.events.ron", file);
        stage
    }

    /// The message of each problem that loading finds.
    pub fn faults(mut self) -> Vec<String> {
        self.update();
        self.load_problems()
            .into_iter()
            .map(|it| it.message)
            .collect()
    }

    pub fn edit(&mut self, events: &str) {
        self.add_events("test.events.ron", format!("(events: [{events}])"));
    }

    pub fn load_problems(&self) -> Diagnostics {
        let mut problems = Diagnostics::default();
        problems.extend(self.world().resource::<LoadStatus>().problems().cloned());
        problems
    }

    /// Runs a frame, and gives what was said in it.
    pub fn frame(&mut self) -> Vec<String> {
        self.update();
        assert!(
            self.world().resource::<LoadStatus>().is_ready(),
            "{}",
            self.load_problems()
        );
        self.take_narration()
    }

    pub fn frames(&mut self, count: usize) -> Vec<String> {
        (0..count).flat_map(|_| self.frame()).collect()
    }

    pub fn send(&mut self, intent: impl Into<Intent>) -> Vec<String> {
        self.world_mut().resource_mut::<Intents>().send(intent);
        self.frame()
    }

    /// Runs a frame, and gives what was logged since the last time.
    pub fn logged_frame(&mut self) -> Vec<String> {
        self.frame();
        self.take_log()
    }

    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world_mut().resource_mut::<Log>())
    }

    pub fn take_problems(&mut self) -> Vec<String> {
        let mut problems = self.world_mut().resource_mut::<Messages<ScriptProblem>>();
        problems
            .drain()
            .map(|problem| problem.0.summary())
            .collect()
    }

    pub fn engine(&mut self) -> Mut<'_, EventEngine> {
        self.world_mut().resource_mut()
    }

    pub fn enter(&mut self, room: &str) {
        self.world_mut().resource_mut::<CurrentRoom>().enter(room);
    }

    pub fn ring(&mut self) {
        EventEngine::fire::<Bell>(self.world_mut(), |_, _| true);
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.world_mut()
            .resource_mut::<Variables>()
            .set(name, value);
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.world().resource::<Variables>().get(name).cloned()
    }

    pub fn dialogue(&self) -> &Dialogue {
        self.world().resource()
    }

    pub fn is_locked(&self) -> bool {
        self.world().resource::<ControlLock>().is_locked()
    }

    pub fn is_busy(&self) -> bool {
        !self
            .world()
            .resource::<wayfarer_core::Activity>()
            .busy()
            .is_empty()
    }
}

pub const NOTHING: [&str; 0] = [];
