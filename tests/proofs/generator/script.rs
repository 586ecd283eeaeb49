//! The events of a game: one that wins it, and a few that help or hinder.

use super::{
    dice::Dice,
    lines::{COUNTER, Lines},
    map,
    phrases::Phrases,
    plan::{Feature, Plan, Style},
    slots,
    world::Setting,
};
use crate::words::{WORDS, Word};

/// Keeps a draft from being won while it is rehearsed.
const NEVER: &str = "variable_set never";

pub struct Script<'a> {
    plan: &'a Plan,
    setting: &'a Setting,
    dice: &'a Dice,
    pub lines: Lines<'a>,
    pub phrases: Phrases<'a>,
    /// The last one is the goal.
    events: Vec<Event>,
    /// The events that take over a step of another, as RON.
    subroutines: Vec<String>,
    /// Whether the goal is in a behaviour, and goes by a variable of its holder.
    has_holder: bool,
}

#[derive(Default)]
struct Event {
    name: String,
    trigger: String,
    /// Its other fields, as RON.
    fields: Vec<String>,
    conditions: Vec<String>,
    /// Its lines and blocks, as RON.
    steps: Vec<String>,
}

fn quoted(line: impl AsRef<str>) -> String {
    format!("{:?}", line.as_ref())
}

fn trigger_named(name: &str) -> &'static Word {
    WORDS.triggers.iter().find(|it| it.name == name).unwrap()
}

impl<'a> Script<'a> {
    pub fn draw(plan: &'a Plan, setting: &'a Setting, dice: &'a Dice) -> Self {
        let mut script = Self {
            plan,
            setting,
            dice,
            lines: Lines::new(plan, setting, dice),
            phrases: Phrases::new(plan, setting, dice),
            events: Vec::new(),
            subroutines: Vec::new(),
            has_holder: plan.function.is_some() && dice.percent(25),
        };
        script.add_opening();
        if plan.has(Feature::Counter) {
            script.add_counter();
        }
        // An action that names an event needs an earlier one to name.
        let count = if plan.action.takes("event") {
            2
        } else {
            dice.pick([0, 1, 1, 1, 2])
        };
        for index in (0..count).rev() {
            script.add_event(index);
        }
        if plan.has(Feature::Timer) {
            script.add_timer();
        }
        script.add_goal(count == 0);
        script
    }

    /// The conditions that the events have so far.
    pub fn guards(&mut self) -> impl Iterator<Item = &mut String> {
        let conditions = self.events.iter_mut().flat_map(|it| &mut it.conditions);
        conditions.filter(|it| *it != NEVER)
    }

    /// Lets the goal be met, on these further conditions.
    pub fn open_goal(&mut self, conditions: Vec<String>) {
        let goal = self.events.last_mut().expect("there is a goal");
        goal.conditions.splice(..1, conditions);
    }

    pub fn to_ron(&self) -> String {
        let event = |event: &Event| {
            let fields: String = event.fields.iter().map(|it| format!(", {it}")).collect();
            format!(
                "  (name: {:?}, trigger: {}{fields}, conditions: {:?}, actions: [{}]),\n",
                event.name,
                event.trigger,
                event.conditions,
                event.steps.join(", "),
            )
        };
        let (own, held) = (self.events).split_at(self.events.len() - usize::from(self.has_holder));
        let [own, held] = [own, held].map(|it| it.iter().map(event).collect::<String>());
        let mut fields = vec![format!("events: [\n{own}{}]", self.subroutines.concat())];
        if self.has_holder {
            let start = r#"params: ["goes:int"], variables: {"tries": 0}"#;
            fields.push(format!(
                "behaviours: {{\"quest\": ({start}, events: [\n{held}])}}"
            ));
        }
        format!("({})", fields.join(", "))
    }

    /// A world file with the holder of the goal.
    pub fn holder_file(&self) -> Option<String> {
        let file = r#"(items: {"charm": (behaviours: ["quest 1"])})"#;
        self.has_holder.then(|| file.into())
    }

    fn add_opening(&mut self) {
        let mut steps = Vec::new();
        if self.plan.style == Style::Map && self.dice.percent(97) {
            steps.push(quoted(format!("char_speed player,{}", map::FAST)));
        }
        if self.plan.has(Feature::Money) {
            steps.push(quoted("set_money player,2"));
        }
        if !steps.is_empty() {
            self.events.push(Event {
                name: "opening".into(),
                trigger: "Enter".into(),
                fields: vec!["once: true".into()],
                steps,
                ..Event::default()
            });
        }
    }

    /// Something happens after a few turns.
    fn add_counter(&mut self) {
        let mut event = self.event("counter", trigger_named("Turn"));
        let limit = self.dice.range(2..=3);
        let count = quoted(format!("variable_math {COUNTER},+,1"));
        let is_due = quoted(format!("variable_is {COUNTER},>=,{limit}"));
        event.steps = if self.dice.percent(60) {
            let ending = quoted(self.dice.pick(["lose", "lose", "win"]));
            vec![count, format!("(if: [{is_due}], then: [{ending}])")]
        } else {
            let action = quoted(self.lines.any_action());
            vec![format!(
                "(if: [{is_due}], then: [{action}], else: [{count}])"
            )]
        };
        self.events.push(event);
    }

    /// Something happens a few frames after something else, while the player plays on.
    fn add_timer(&mut self) {
        let dice = self.dice;
        let mut event = self.event("timer", self.usual_trigger());
        let wait = quoted(dice.pick(["wait 0.03", "wait 0.05", "wait 0.08"]));
        let door = dice.any(&self.setting.rooms[0].doors);
        let [before, after] = match door {
            Some(door) if dice.percent(30) => {
                let door = format!("{},{}", self.setting.rooms[0].id, door.direction);
                [format!("open_door {door}"), format!("close_door {door}")]
            }
            _ if dice.percent(40) => ["set_variable a,1", "clear_variable a"].map(Into::into),
            _ if dice.percent(25) => ["say Hurry", "lose"].map(Into::into),
            _ => [self.lines.any_action(), self.lines.any_action()],
        };
        event.steps = vec![quoted(before), wait, quoted(after)];
        self.finish(event, true);
    }

    /// The event with index 0 comes last, and uses the plan's action.
    fn add_event(&mut self, index: usize) {
        let dice = self.dice;
        let follows_plan = dice.percent(if index == 0 { 35 } else { 20 });
        let is_for_turns = index == 0 && self.plan.action.about.contains("`Turn` event");
        let trigger = if is_for_turns && dice.percent(70) {
            trigger_named("Turn")
        } else if follows_plan {
            self.plan.trigger
        } else {
            self.usual_trigger()
        };
        let mut event = self.event(&format!("event{index}"), trigger);
        if dice.percent(35) {
            event.conditions.push(self.lines.any_condition());
        }
        if index == 0 {
            event.steps.extend(self.planned_step());
        }
        if event.steps.is_empty() || dice.percent(65) {
            let at = dice.range(0..=event.steps.len());
            event.steps.insert(at, self.step());
        }
        let is_background = self.plan.style != Style::Calm && dice.percent(10);
        self.finish(event, is_background);
    }

    fn add_goal(&mut self, takes_planned_action: bool) {
        let dice = self.dice;
        let last_room = &self.setting.rooms[1..].last();
        let mut event = match last_room {
            _ if self.plan.action.about.contains("`Touch`") && dice.percent(50) => {
                self.event("goal", trigger_named("Touch"))
            }
            Some(room) if dice.percent(40) => Event {
                name: "goal".into(),
                trigger: "Enter".into(),
                fields: vec![format!("room: {:?}", room.id)],
                ..Event::default()
            },
            _ if dice.percent(10) => self.event("goal", self.plan.trigger),
            _ => self.event("goal", self.usual_trigger()),
        };
        event.conditions.push(NEVER.into());
        if takes_planned_action {
            event.steps.extend(self.planned_step());
        } else if dice.percent(12) {
            event.steps.push(quoted(self.lines.any_action()));
        }
        if self.has_holder {
            let attempt = quoted("set_variable self.tries,{self.tries + 1}");
            event.steps.push(format!(
                "(if: [\"{{self.tries < goes}}\"], then: [{attempt}, \"return\"])"
            ));
        }
        let win = quoted("win");
        event.steps.push(if dice.percent(12) {
            let otherwise = quoted(dice.pick(["lose", "say Missed", "set_variable a,2"]));
            format!("(if: [\"chance 0.5\"], then: [{win}], else: [{otherwise}])")
        } else {
            win
        });
        self.add_planned_condition(&mut event);
        self.finish(event, false);
    }

    /// The plan's condition guards the goal or another event.
    fn add_planned_condition(&mut self, goal: &mut Event) {
        let Some(condition) = self.lines.condition(self.plan.condition) else {
            return;
        };
        let other = self.events.last_mut().filter(|it| it.name != "opening");
        match other {
            Some(other) if self.dice.percent(50) => other.conditions.push(condition),
            _ => goal.conditions.push(condition),
        }
    }

    fn usual_trigger(&self) -> &'static Word {
        let has_character = self.plan.has(Feature::Character);
        match (self.dice.range(1..=100), self.plan.style) {
            (1..=70, _) if self.plan.has_slots => trigger_named("Command"),
            (1..=25, _) if has_character => trigger_named("Talk"),
            (26..=40, Style::Text) => trigger_named(self.dice.pick(["Enter", "Turn", "Rising"])),
            (26..=55, Style::Map) => self.dice.pick(&WORDS.triggers),
            _ => trigger_named("Command"),
        }
    }

    /// An event with its trigger, room and area, and nothing to do yet.
    fn event(&mut self, name: &str, trigger: &Word) -> Event {
        let dice = self.dice;
        let mut fields = Vec::new();
        match self.setting.map_size {
            Some((width, height)) if dice.percent(75) => {
                let (x, y) = (dice.range(0..=width - 1), dice.range(0..=height - 1));
                let width = dice.range(1..=2).min(width - x);
                fields.push(format!("room: {:?}", self.setting.rooms[0].id));
                fields.push(format!("area: (x: {x}, y: {y}, width: {width}, height: 1)"));
            }
            _ if dice.percent(45) => {
                fields.push(format!("room: {:?}", dice.pick(&self.setting.rooms).id));
            }
            _ => {}
        }
        Event {
            name: name.into(),
            trigger: self.trigger(name, trigger),
            fields,
            ..Event::default()
        }
    }

    fn trigger(&mut self, event: &str, word: &Word) -> String {
        if word.takes("phrase") {
            self.lines.usage.words.insert(word.label());
            let count = self.dice.pick([1, 1, 1, 1, 2]);
            let phrases: Vec<_> = (0..count).map(|_| self.phrases.draw(event)).collect();
            return format!("{}({phrases:?})", word.name);
        }
        match self.lines.arguments(word).as_deref() {
            Some([]) => word.name.clone(),
            Some([argument]) => format!("{}({argument:?})", word.name),
            Some(arguments) => format!("{}({arguments:?})", word.name),
            None => self.trigger(event, trigger_named("Command")),
        }
    }

    fn finish(&mut self, mut event: Event, is_background: bool) {
        let dice = self.dice;
        self.use_slots(&mut event);
        let has_usual_rule = self.phrases.verbs.iter().any(|it| it.0 == event.name);
        if (has_usual_rule || event.trigger.contains('*')) && dice.percent(55) {
            let at = dice.pick([0, event.steps.len()]);
            event.steps.insert(at, quoted("proceed"));
        }
        // A number that grows without end would make the game too large to search.
        let accumulates = std::mem::take(&mut self.lines.accumulates);
        if dice.percent(if accumulates { 90 } else { 30 }) {
            event.fields.push("once: true".into());
        }
        if is_background {
            event.fields.push("background: true".into());
        }
        if event.trigger == "Called" {
            self.add_caller(&event.name);
        }
        self.lines.events.push(event.name.clone());
        self.events.push(event);
    }

    /// Lets an event with one phrase read its slots.
    fn use_slots(&self, event: &mut Event) {
        let phrase =
            (event.trigger.strip_prefix("Command([\"")).and_then(|it| it.strip_suffix("\"])"));
        let Some(phrase) = phrase.filter(|it| self.plan.has_slots && !it.contains('"')) else {
            return;
        };
        let (phrase, dice) = (self.phrases.english(phrase), self.dice);
        let condition = || slots::condition(phrase, self.setting, dice);
        event
            .conditions
            .extend(condition().filter(|_| dice.percent(55)));
        if let Some(test) = condition().filter(|_| dice.percent(25)) {
            let steps = std::mem::take(&mut event.steps).join(", ");
            event.steps = vec![format!("(if: [{test:?}], then: [{steps}])")];
        }
        if let Some(action) = slots::action(phrase, dice).filter(|_| dice.percent(50)) {
            event.steps.insert(0, quoted(action));
        }
    }

    fn add_caller(&mut self, callee: &str) {
        let mut caller = self.event(&format!("{callee}_caller"), trigger_named("Command"));
        let how = self.dice.pick(["call", "start_event"]);
        caller.steps.push(quoted(format!("{how} {callee}")));
        self.events.push(caller);
    }

    fn planned_step(&mut self) -> Option<String> {
        let line = self.lines.action(self.plan.action)?;
        Some(self.perhaps_in_block(quoted(line)))
    }

    fn step(&mut self) -> String {
        let line = self.line();
        self.perhaps_in_block(line)
    }

    fn line(&mut self) -> String {
        quoted(match self.dice.range(1..=100) {
            1..=5 => "lose".into(),
            6..=14 if self.plan.has(Feature::Timer) => "wait 0.06".into(),
            15..=30
                if self.plan.style == Style::Calm
                    && let Some(item) = self.dice.any(self.setting.things_of("item")) =>
            {
                format!(
                    "move_item {},{}",
                    item.id,
                    self.dice.pick(["player", "storage"])
                )
            }
            _ => self.lines.any_action(),
        })
    }

    /// Moves the step to an event of its own, and its last parameter to one of that event's.
    fn as_subroutine(&mut self, step: &str) -> Option<String> {
        let (start, value) = step.strip_suffix('"')?.rsplit_once([' ', ','])?;
        if value.is_empty() || step.contains(['{', '(']) {
            return None;
        }
        let name = format!("subroutine{}", self.subroutines.len());
        let line = format!("{}{{given}}\"", &step[..start.len() + 1]);
        self.subroutines.push(format!(
            "  (name: {name:?}, trigger: Called, params: [\"given:value\"], actions: [{line}]),\n"
        ));
        Some(quoted(format!("call {name},{value}")))
    }

    /// Puts the step under `cases`, after a `return`, in a menu or in another event.
    fn with_flow(&mut self, step: String) -> String {
        let (condition, other) = (self.lines.any_condition(), self.line());
        match self.dice.range(1..=5) {
            1 => format!(
                "(cases: [(if: [{condition:?}], then: [{other}]), (if: [{:?}], then: [{step}])], else: [])",
                self.lines.any_condition()
            ),
            2 => format!(r#"(if: [{condition:?}], then: ["return"]), {step}"#),
            3 => format!(
                r#"(while: [], do: [(choice: [(text: "One", once: true, then: [{step}]), (text: "Two", then: ["break"])])])"#
            ),
            _ => self.as_subroutine(&step).unwrap_or(step),
        }
    }

    fn perhaps_in_block(&mut self, step: String) -> String {
        if step == quoted("break") {
            return format!("(while: [], do: [{}, {step}])", self.line());
        }
        if self.lines.uses_expression(35) {
            return self.with_flow(step);
        }
        match self.dice.range(1..=100) {
            1..=7 => format!("(if: [{:?}], then: [{step}])", self.lines.any_condition()),
            8..=14 => {
                let (condition, other) = (self.lines.any_condition(), self.step());
                format!("(if: [{condition:?}], then: [{step}], else: [{other}])")
            }
            15..=21 => {
                let guard = self.dice.percent(40).then(|| self.lines.any_condition());
                let (guard, other) = (Vec::from_iter(guard), self.step());
                format!(
                    r#"(choice: [(text: "One", if: {guard:?}, then: [{step}]), (text: "Two", then: [{other}])])"#
                )
            }
            22..=24 => format!("(parallel: [[{step}], [{}]])", self.step()),
            25..=27 => format!(
                r#"(while: ["variable_is laps,<,2"], do: [{step}, "variable_math laps,+,1"])"#
            ),
            28..=31 => {
                let condition = self.lines.any_condition();
                let late = format!(r#"(if: [{condition:?}], then: ["dialog Well."]), {step}"#);
                match self.dice.percent(50) {
                    true => format!("(parallel: [[{late}], [{}]])", self.line()),
                    false => late,
                }
            }
            _ => step,
        }
    }
}
