//! Each way to add an action, and a condition, to the event engine. It needs no window.

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use bevy_wayfarer::prelude::*;

const SCRIPT: &str = r#"(events: [(
    name: "storm",
    actions: [
        "soak 3",
        "countdown 3",
        (parallel: [["shelter the old barn,0.5"], ["thunder 2"]]),
        (if: ["wetter_than 2"], then: ["say You are soaked to the skin."]),
    ],
)])"#;

fn main() -> AppExit {
    App::new()
        .add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))))
        .add_plugins((EventsPlugin, CoroutinePlugin))
        .init_resource::<Wetness>()
        .add_action_system("soak", soak)
        .add_lasting_action_system("countdown", countdown)
        .add_action::<Shelter>("shelter")
        .add_async_action("thunder", OnSave::Restart, thunder)
        .add_condition_system("wetter_than", wetter_than)
        .add_events("storm.events.ron", SCRIPT)
        .add_systems(Update, print_until_the_end.in_set(WayfarerSystems::View))
        .run()
}

#[derive(Resource, Default)]
struct Wetness(u32);

#[derive(Clone, Params)]
struct Amount {
    amount: u32,
}

/// A plain system runs once.
fn soak(soak: InRef<Amount>, mut wetness: ResMut<Wetness>) {
    wetness.0 += soak.amount;
}

/// A lasting system runs on every frame, with the saved progress of its own run.
fn countdown((from, mut counted): (InRef<Amount>, InMut<u32>)) -> ActionProgress {
    println!("{}...", from.amount - *counted);
    *counted += 1;
    if *counted < from.amount {
        ActionProgress::Running
    } else {
        ActionProgress::Done
    }
}

/// A type has the whole life cycle.
#[derive(Params)]
struct Shelter {
    place: String,
    seconds: f32,
}

impl Action for Shelter {
    type State = Duration;

    fn start(&self, _: &mut Duration, _: &mut ActionContext) -> Result {
        println!("You duck into {}.", self.place);
        Ok(())
    }

    fn update(&self, waited: &mut Duration, cx: &mut ActionContext) -> Result {
        *waited += cx.delta();
        if waited.as_secs_f32() >= self.seconds {
            cx.stop();
        }
        Ok(())
    }

    fn cleanup(&self, _: &mut Duration, _: &mut ActionContext, why: EndReason) {
        println!("You leave {} ({why:?}).", self.place);
    }
}

/// An `async` function reads as a script does, but cannot be saved half-way.
async fn thunder(claps: Amount) -> Result {
    for _ in 0..claps.amount {
        co::sleep(0.1).await;
        run_line("say Thunder rolls.").await?;
    }
    Ok(())
}

fn wetter_than(than: InRef<Amount>, wetness: Res<Wetness>) -> bool {
    wetness.0 > than.amount
}

fn print_until_the_end(
    mut narration: MessageReader<Narration>,
    ended: MessageReader<EventEnded>,
    mut exit: MessageWriter<AppExit>,
) {
    narration
        .read()
        .for_each(|paragraph| println!("{}", paragraph.text));
    if !ended.is_empty() {
        exit.write(AppExit::Success);
    }
}
