use bevy::prelude::*;
use wayfarer_core::{
    NarrateExt, NarrationKind,
    footprint::{Aspect, Footprint},
};

use crate::{
    Action, ActionContext, Dialogue, EndReason, EventEngine, OpenPrompt, Prompt, Vocabulary,
    VocabularyAppExt,
    params::{DeclareFootprint, Params, Resolver, ScriptText},
    vocabulary::Deed,
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Say>("say");
    let speak = |speaker, text| Deed::Step(std::sync::Arc::new(Speak { speaker, text }));
    let actions = &mut app.world_mut().resource_mut::<Vocabulary>().actions;
    actions.add("dialog", true, move |line: Dialog| speak(None, line.text));
    actions.add("dialog_as", true, move |line: DialogAs| {
        speak(Some(line.speaker), line.text)
    });
}

/// Tells the player something, and goes on.
#[derive(Params)]
#[param(footprint)]
struct Say {
    text: ScriptText,
}

impl DeclareFootprint for Say {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new()
    }
}

impl Action for Say {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        const MOST_MIB: usize = 16;

        let text = self.text.fill(cx.variables());
        cx.run.note_line(Prompt::line(None, &text));
        let world = cx.world_for_showing();
        let mut engine = world.resource_mut::<EventEngine>();
        if engine.said + text.len() > MOST_MIB << 20 {
            return Err(format!("scripts said over {MOST_MIB} MiB without pausing; a loop needs a `wait` or a way out").into());
        }
        engine.said += text.len();
        world.narrate(NarrationKind::Story, text);
        Ok(())
    }
}

/// Shows a line of dialogue, and waits for the player to close it.
#[derive(Params)]
#[param(footprint)]
struct Dialog {
    text: ScriptText,
}

impl DeclareFootprint for Dialog {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Dialogue)
    }
}

/// As `dialog`, with the name of who is speaking.
#[derive(Params)]
#[param(footprint)]
struct DialogAs {
    speaker: ScriptText,
    text: ScriptText,
}

impl DeclareFootprint for DialogAs {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Dialogue)
    }
}

struct Speak {
    speaker: Option<ScriptText>,
    text: ScriptText,
}

impl Speak {
    fn line(&self, world: &World) -> Result<Prompt> {
        let speaker = (self.speaker.as_ref()).map(|speaker| speaker.fill(world.resource()));
        let text = self.text.fill(world.resource());
        let bytes = speaker.as_ref().map_or(0, String::len) + text.len();
        world.resource::<Dialogue>().check_room(bytes)?;
        Ok(Prompt::Line { speaker, text })
    }
}

impl Action for Speak {
    type State = Option<OpenPrompt>;

    fn start(&self, open: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        let line = self.line(cx.world())?;
        *open = Some(OpenPrompt::open(cx.world_for_showing(), line));
        Ok(())
    }

    fn update(&self, open: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        match open {
            Some(open) if open.answer(cx.world()).is_none() => {
                if open.is_in_other_language(cx.world()) {
                    let line = self.line(cx.world())?;
                    open.reword(cx.world_for_showing(), line);
                }
            }
            _ => {
                // Noted only now, since a parallel branch may have queued a line meanwhile.
                if let Some(open) = open {
                    cx.run.note_line(open.prompt().clone());
                }
                cx.stop();
            }
        }
        Ok(())
    }

    fn resume(&self, open: &mut Self::State, cx: &mut ActionContext<'_>) -> Result {
        open.iter()
            .for_each(|open| open.reopen(cx.world_for_showing()));
        Ok(())
    }

    fn cleanup(&self, open: &mut Self::State, cx: &mut ActionContext<'_>, _: EndReason) {
        open.iter()
            .for_each(|open| open.close(cx.world_for_showing()));
    }
}
