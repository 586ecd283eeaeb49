//! Quests and the journal. A quest's stage is the variable `quest.ID`.

use std::collections::VecDeque;

use bevy::prelude::*;
use wayfarer_core::{
    Diagnostic, Id,
    footprint::{Aspect, Effect, Footprint, Test},
};
use wayfarer_events::{params::Resolver, prelude::*};

use crate::{
    fighter::{held_id, set},
    menu::{Call, Menu, Sheet, menu_action, with_detail},
    params::{QuestRef, unknown_id},
    rules::Rules,
    wording::{tell, text, word},
};

/// Every quest has these stages, which end it.
const LAST_STAGES: [&str; 2] = ["done", "failed"];

pub(crate) fn plugin(app: &mut App) {
    app.add_action::<SetQuest>("set_quest")
        .add_action::<OpenJournal>("open_journal")
        .add_function::<QuestText>("quest_text")
        .add_condition::<QuestIs>("quest");
}

pub(crate) fn variable(quest: &Id) -> Id {
    format!("quest.{quest}").into()
}

fn is_last(stage: &Id) -> bool {
    LAST_STAGES.contains(&stage.as_str())
}

fn check_stage(quest: &Id, stage: &Id, resolver: &Resolver<'_>) -> Result<(), Diagnostic> {
    let (rules, last) = (Rules::of(resolver.world()), LAST_STAGES.map(Id::new));
    let known = rules
        .quests
        .get(quest)
        .into_iter()
        .flat_map(|it| it.stages.ids())
        .chain(&last);
    match known.clone().any(|it| it == stage) {
        true => Ok(()),
        false => Err(unknown_id(
            &format!("stage of `{quest}` called"),
            stage,
            resolver.place(),
            known,
        )),
    }
}

/// Begins a quest or takes it to another stage, and tells the player.
#[derive(Params)]
#[param(check, footprint)]
struct SetQuest {
    quest: QuestRef,
    /// One of its own, `done` or `failed`.
    stage: Id,
}

impl CheckParams for SetQuest {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        check_stage(&self.quest, &self.stage, resolver)
    }
}

impl DeclareFootprint for SetQuest {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().does(Effect::Sets(
            variable(&self.quest),
            self.stage.as_str().into(),
        ))
    }
}

impl Action for SetQuest {
    type State = ();

    fn start(&self, _: &mut (), cx: &mut ActionContext<'_>) -> Result {
        let (variable, stage) = (variable(&self.quest), &self.stage);
        let key = match held_id(cx.world(), &variable) {
            Some(before) if before == *stage => return Ok(()),
            _ if is_last(stage) => format!("rpg.quest.{stage}"),
            Some(_) => "rpg.quest.updated".into(),
            None => "rpg.quest.new".into(),
        };
        set(cx.world_mut(), &variable, stage.as_str());
        tell(cx.world_mut(), |world| {
            let name = Rules::of(world)
                .quests
                .require(&self.quest)?
                .name
                .get(world);
            // A name that fails must not undo what a footprint has promised.
            Ok(text(
                world,
                &key,
                &[("quest", &name.unwrap_or_else(|_| self.quest.to_string()))],
            ))
        })
    }
}

/// The quest is at this stage; without one, it has begun, and may have ended.
#[derive(Params)]
#[param(check, footprint)]
struct QuestIs {
    quest: QuestRef,
    stage: Option<Id>,
}

impl CheckParams for QuestIs {
    fn check(&self, resolver: &mut Resolver<'_>) -> Result<(), Diagnostic> {
        self.stage
            .iter()
            .try_for_each(|it| check_stage(&self.quest, it, resolver))
    }
}

impl DeclareFootprint for QuestIs {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        let variable = variable(&self.quest);
        Footprint::new().holds_when(match &self.stage {
            Some(stage) => Test::OneOf(variable, vec![stage.as_str().into()]),
            None => Test::IsTrue(variable),
        })
    }
}

impl Condition for QuestIs {
    fn holds(&self, cx: &mut ConditionContext<'_>) -> Result<bool> {
        let value = cx.variables().get(variable(&self.quest));
        Ok(match &self.stage {
            Some(stage) => matches!(value, Some(Value::Text(text)) if *stage == text.as_str()),
            None => value.is_some_and(|it| *it != Value::Bool(false)),
        })
    }
}

/// What the journal says of the quest's present stage. It is empty before the quest begins.
#[derive(Params)]
#[param(footprint)]
struct QuestText {
    quest: QuestRef,
}

impl DeclareFootprint for QuestText {
    fn footprint(&self, resolver: &Resolver<'_>) -> Footprint {
        let rules = Rules::of(resolver.world());
        let texts = rules
            .quests
            .get(&self.quest)
            .into_iter()
            .flat_map(|it| it.stages.values());
        (Footprint::new().reads(Aspect::Variable.of(variable(&self.quest))))
            .with_each(texts.map(|it| it.footprint(resolver)), Footprint::and)
    }
}

impl ScriptFunction for QuestText {
    type Output = String;

    fn value(&self, cx: &mut ConditionContext<'_>) -> Result<String> {
        let (rules, stage) = (
            Rules::of(cx.world()),
            held_id(cx.world(), variable(&self.quest)),
        );
        let stages = &rules.quests.require(&self.quest)?.stages;
        stage
            .and_then(|it| stages.get(&it))
            .map_or(Ok(default()), |it| it.get(cx.world()))
    }
}

/// Shows the quests that have begun, and waits.
#[derive(Params)]
#[param(footprint)]
struct OpenJournal;

impl DeclareFootprint for OpenJournal {
    fn footprint(&self, _: &Resolver<'_>) -> Footprint {
        Footprint::new().writes(Aspect::Dialogue)
    }
}

menu_action!(OpenJournal, bool);

impl Menu for OpenJournal {
    /// Whether it is open.
    type Page = bool;

    fn first(&self) -> bool {
        true
    }

    fn choose(&self, _: &mut World, is_open: bool, _: &mut VecDeque<Call>) -> Result<Option<bool>> {
        Ok(is_open.then_some(true))
    }

    fn sheet(&self, world: &World, _: &bool) -> Result<Sheet<bool>> {
        let (rules, mut sheet) = (
            Rules::of(world),
            Sheet::titled(word(world, "rpg.quest.title")),
        );
        let begun = rules
            .quests
            .iter()
            .filter_map(|(id, quest)| Some((quest, held_id(world, variable(id))?)));
        let mut begun: Vec<_> = begun.collect();
        begun.sort_by_key(|(_, stage)| is_last(stage));
        for (quest, stage) in &begun {
            let mark = is_last(stage).then(|| word(world, &format!("rpg.quest.mark.{stage}")));
            let name = with_detail(world, &quest.name.get(world)?, &mark.unwrap_or_default());
            let entry = quest
                .stages
                .get(stage)
                .map_or(Ok(default()), |it| it.get(world))?;
            sheet.lines.push(if entry.is_empty() {
                name.clone()
            } else {
                format!("{name}: {entry}")
            });
            sheet.offer(name, true).text = entry;
        }
        let mut sheet = sheet.ending_with(world, "rpg.close", false);
        if begun.is_empty() {
            sheet.screen.hints[0].text = word(world, "rpg.quest.none");
            sheet.lines.push(word(world, "rpg.quest.none"));
        }
        Ok(sheet)
    }
}
