use std::{
    io,
    sync::mpsc::{self, Receiver, TryRecvError},
    thread,
};

use bevy::prelude::*;
use bevy_wayfarer::prelude::*;

pub fn plugin(app: &mut App) {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let mut typed = io::stdin().lines().map_while(Result::ok);
        typed.try_for_each(|line| sender.send(line))
    });
    app.insert_non_send(lines)
        .add_systems(Update, read.in_set(WayfarerSystems::Input))
        .add_systems(Update, (tell, ask).chain().in_set(WayfarerSystems::View));
}

fn tell(mut narration: MessageReader<Narration>) {
    for paragraph in narration.read() {
        match paragraph.kind {
            NarrationKind::Heading => println!("\n== {} ==", paragraph.text),
            NarrationKind::Dialogue => {} // `ask` shows it
            _ => println!("{}", paragraph.text),
        }
    }
}

fn ask(mut changes: MessageReader<DialogueChanged>) {
    for DialogueChanged(prompt) in changes.read() {
        match prompt {
            Some(Prompt::Line { speaker, text, .. }) => {
                let speaker = speaker.as_deref().unwrap_or_default();
                println!("{speaker:>8} | {text} [Enter]");
            }
            Some(Prompt::Choice(options)) => {
                for (number, option) in (1..).zip(options) {
                    println!("{number:>8} | {option}");
                }
            }
            _ => {}
        }
    }
}

fn read(
    lines: NonSend<Receiver<String>>,
    status: Res<LoadStatus>,
    activity: Res<Activity>,
    dialogue: Res<Dialogue>,
    mut intents: ResMut<Intents>,
    mut exit: MessageWriter<AppExit>,
) {
    if status.has_failed() {
        exit.write(AppExit::error());
    }
    // What is typed during a scene waits for its end.
    let in_scene = activity.is_busy() && dialogue.current().is_none();
    if !status.is_ready() || in_scene {
        return;
    }
    match (lines.try_recv(), dialogue.current()) {
        (Ok(_), Some(Prompt::Line { .. })) => intents.send(Intent::Confirm),
        (Ok(line), _) => intents.send(Intent::Line(line)),
        (Err(TryRecvError::Disconnected), _) => _ = exit.write(AppExit::Success),
        (Err(TryRecvError::Empty), _) => {}
    }
}
