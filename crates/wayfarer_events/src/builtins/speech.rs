use bevy::prelude::*;
use wayfarer_core::{
    NarrationKind,
    footprint::{Aspect, Footprint},
    internal::narrate_highlighted,
};

use crate::{
    Action, ActionContext, Dialogue, EndReason, EventEngine, OpenPrompt, Prompt, VocabularyAppExt,
    internal::{Args, Signature},
    params::{DeclareFootprint, Params, Resolver, ScriptText},
};

pub(super) fn plugin(app: &mut App) {
    app.add_action::<Say>("say")
        .add_action::<Speaking<Dialog>>("dialog")
        .add_action::<Speaking<DialogAs>>("dialog_as");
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

        let (text, highlights) = self.text.fill_highlighted(cx.variables());
        cx.run.note_line(Prompt::line(None, &text));
        let world = cx.world_for_showing();
        let mut engine = world.resource_mut::<EventEngine>();
        if engine.said + text.len() > MOST_MIB << 20 {
            return Err(format!("scripts said over {MOST_MIB} MiB without pausing; a loop needs a `wait` or a way out").into());
        }
        engine.said += text.len();
        narrate_highlighted(world, NarrationKind::Story, text, highlights);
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

impl Speech for Dialog {
    fn text(&self) -> &ScriptText {
        &self.text
    }
}

impl Speech for DialogAs {
    fn text(&self) -> &ScriptText {
        &self.text
    }

    fn speaker(&self, world: &World) -> Option<String> {
        Some(self.speaker.fill(world.resource()))
    }
}

/// The parameters of a word that shows a line of dialogue.
pub trait Speech: Params {
    /// What is said.
    fn text(&self) -> &ScriptText;

    /// Who says it.
    fn speaker(&self, _world: &World) -> Option<String> {
        None
    }

    /// The name of their picture.
    fn portrait(&self) -> Option<String> {
        None
    }
}

/// The action that shows a [`Speech`], and waits for the player to close it.
#[derive(Debug)]
pub struct Speaking<S>(S);

impl<S: Speech> Params for Speaking<S> {
    fn signature() -> Signature {
        S::signature()
    }

    fn parse(args: &mut Args<'_>, resolver: &mut Resolver<'_>) -> Option<Self> {
        S::parse(args, resolver).map(Self)
    }
}

impl<S: Speech> Speaking<S> {
    fn line(&self, world: &World) -> Result<Prompt> {
        let (speaker, portrait) = (self.0.speaker(world), self.0.portrait());
        let (text, highlights) = self.0.text().fill_highlighted(world.resource());
        let bytes = speaker.as_ref().map_or(0, String::len) + text.len();
        world.resource::<Dialogue>().check_room(bytes)?;
        Ok(Prompt::Line {
            speaker,
            text,
            highlights,
            portrait,
        })
    }
}

impl<S: Speech> Action for Speaking<S> {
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
