//! The events and variables that the importer adds, to do what Tuxemon's engine does.

use wayfarer_core::{Diagnostic, FilePlace};

use super::{
    Translator,
    texts::{MAP_SLOTS, keys_for},
    variables::value_of,
};
use crate::import::{
    line::{Call, Line},
    script::{Event, Step, line, step},
    source::{Map, Written},
};

const ARRIVE: &str = "(arrive)";
const BEGIN: &str = "(begin)";
const NEW_MAP: &str = "(new map)";
const KEEP_LOCK: &str = "(keep the lock)";
pub(super) const FAINT: &str = "(faint)";
pub(super) const EVENTS: [&str; 5] = [ARRIVE, BEGIN, NEW_MAP, KEEP_LOCK, FAINT];

const MAP_FILE: &str = "map_file";
pub(super) const MAP_SLUG: &str = "map_slug";
pub(super) const MAP_TYPE: &str = "map_type";
pub(super) const MAP_INSIDE: &str = "map_inside";
pub(super) const PLAYER_NAME: &str = "player_name";
pub(super) const TINT: &str = "screen_tint";
pub(super) const HANDED_ON: &str = "lock_handed_on";
pub(super) const TODAY: &str = "today";
pub(super) const SCRATCH: &str = "scratch";
pub(super) const VARIABLES: [&str; 9] = [
    MAP_FILE,
    MAP_SLUG,
    MAP_TYPE,
    MAP_INSIDE,
    PLAYER_NAME,
    TINT,
    HANDED_ON,
    TODAY,
    SCRATCH,
];

/// Tuxemon's colour for no tint.
pub(super) const NO_TINT: &str = "255:255:255:0";

fn helper(
    name: &str,
    trigger: &'static str,
    comment: &str,
    origin: FilePlace,
    actions: Vec<Step>,
) -> Event {
    Event {
        name: name.into(),
        trigger,
        comment: comment.into(),
        origin,
        actions,
        ..Event::default()
    }
}

impl Translator<'_> {
    /// One of the importer's variables, which is then kept up to date.
    pub(super) fn want(&mut self, variable: &'static str) -> &'static str {
        self.wanted.insert(variable);
        variable
    }

    /// The global ones. `interrupted` are the shared events that a change of map ends.
    pub(super) fn helpers(&mut self, interrupted: &[String]) -> Vec<Event> {
        let mut set_up = vec![step("set_variable", &[PLAYER_NAME, "Player"])];
        set_up.extend((self.survey.asks_for_tint).then(|| step("set_variable", &[TINT, NO_TINT])));
        let mut events = vec![Event {
            conditions: vec![step("not variable_set", &[PLAYER_NAME])],
            ..helper(
                BEGIN,
                "Enter",
                "What Tuxemon starts a game with.",
                FilePlace::default(),
                set_up,
            )
        }];

        let mut forget = vec![step("fadeout_music", &[])];
        forget.extend(
            self.visit_flags
                .iter()
                .map(|flag| step("clear_variable", &[flag])),
        );
        forget.extend(interrupted.iter().map(|name| step("cancel_event", &[name])));
        events.push(helper(
            NEW_MAP,
            "Called",
            "What Tuxemon ends with a map.",
            FilePlace::default(),
            forget,
        ));

        if let Some(place) = self.hand_over.clone() {
            let comment = "A lock that an event hands on outlasts the locks and unlocks of others.";
            events.push(Event {
                conditions: vec![step("variable_set", &[HANDED_ON])],
                ..helper(
                    KEEP_LOCK,
                    "While",
                    comment,
                    place,
                    vec![step("lock_controls", &["keep"])],
                )
            });
        }
        if let Some(place) = self.faint.clone() {
            let comment = "Takes the player to where the variable teleport_faint says.";
            events.push(helper(FAINT, "Called", comment, place, self.faint_places()));
        }
        events
    }

    fn faint_places(&mut self) -> Vec<Step> {
        let (variable, survey) = (self.variable("teleport_faint"), self.survey);
        let mut steps = Vec::new();
        for (value, place) in survey.values.get("teleport_faint").into_iter().flatten() {
            let text = format!("transition_teleport {}", value.replace(' ', ","));
            let teleport = |this: &mut Self, call: &Call| {
                this.teleport(call, [0, 1, 2].map(|it| call.arg(it)))
            };
            match Line::action(Written {
                text,
                place: place.clone(),
            })
            .call()
            .map(|call| teleport(self, call))
            {
                _ if self.lessons.refused.contains(&super::key(place)) => {}
                Some(Ok((go, _))) => steps.push(Step::when(
                    line("variable_set", &[&variable, &value_of(value)]),
                    vec![go],
                )),
                Some(Err(problem)) => self
                    .problems
                    .push(problem.with_help("`teleport_faint` does not go there")),
                None => {
                    let message = format!(
                        "`teleport_faint` cannot go to `{value}`, which is not `map.tmx x y`"
                    );
                    self.problems
                        .push(Diagnostic::warning("bad-value", place.clone(), message));
                }
            }
        }
        steps
    }

    /// The event that tells shared events and texts which map this is.
    pub(super) fn arrival(&self, map: &Map) -> Event {
        let is_inside = map
            .property("inside")
            .is_some_and(|it| !it.eq_ignore_ascii_case("false"));
        let mut facts = vec![
            (MAP_SLUG, value_of(map.slug())),
            (
                MAP_TYPE,
                value_of(map.property("map_type").unwrap_or("notype")),
            ),
            (MAP_INSIDE, is_inside.to_string()),
        ];
        facts.retain(|(variable, _)| self.wanted.contains(variable));
        for (slot, variable) in MAP_SLOTS
            .into_iter()
            .filter(|it| self.wanted.contains(it.1))
        {
            let keys = keys_for(slot, map);
            let names: Vec<_> = keys.iter().map(|key| self.in_main_language(key)).collect();
            facts.push((variable, value_of(&names.join(" - "))));
        }

        let file = [MAP_FILE, &value_of(&map.id)];
        let mut actions = vec![step("call", &[NEW_MAP]), step("set_variable", &file)];
        actions.extend(
            facts
                .iter()
                .map(|(variable, value)| step("set_variable", &[variable, value])),
        );
        let scenario = map
            .property("scenario")
            .and_then(|it| self.loaded.get(it)?.as_ref());
        actions.extend(scenario.map(|flag| step("set_variable", &[flag])));
        Event {
            conditions: vec![step("not variable_set", &file)],
            ..helper(
                ARRIVE,
                "Enter",
                "A teleport within the map resets nothing.",
                map.place.clone(),
                actions,
            )
        }
    }
}
