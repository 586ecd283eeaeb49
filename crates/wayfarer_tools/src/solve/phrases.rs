//! The lines that it takes to reach every `Command` event of a room, and to get past each.
//!
//! Two lines that mean the same to the rules differ only in their [`Signature`], so one of each is
//! enough.

mod book;
mod commands;
mod filling;

use std::{cell::RefCell, rc::Rc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayfarer_core::{
    Id,
    footprint::{Cause, Effect},
};
use wayfarer_events::summary::EventSummary;
use wayfarer_game::internal::walks_to_doors;
use wayfarer_tiles::Maps;
use wayfarer_world::{
    Object,
    intercept::Phrase,
    internal::{self, PhraseWording, Slot, VerbInfo},
};

use super::{
    noun::Noun,
    scripts::{EventFacts, SlotUses, noted_slots},
};
pub(super) use book::Phrasebook;
use filling::{Filled, Filler, Situation};

const STAR: &str = "*";
/// The first of these that means nothing in the game stands for any words that mean nothing.
const NONSENSE: [&str; 3] = ["nothing", "zzyzx", "qqxqq"];

/// Which events' phrases match a line, and whether it takes a turn. `None` if the parser asks a question.
type Signature = Option<(Vec<bool>, bool)>;

/// A `Command` event.
#[derive(Clone)]
struct Listener {
    phrases: Vec<Phrase>,
    facts: EventFacts,
    uses: SlotUses,
    always_starts: bool,
    /// One of its conditions asks where the player is or looks.
    asks_position: bool,
}

#[derive(Default)]
pub(super) struct RoomPhrases {
    listeners: Vec<Listener>,
    /// The signatures of the lines so far that only events without effect take.
    harmless: HashSet<Signature>,
    /// Those of the lines so far that fill the slots of such events.
    stock_replies: HashSet<Signature>,
    nonsense: String,
    /// Each phrase as it is written.
    pub literal: Vec<String>,
    /// Lines that a phrase takes and that differ from those: in what else would take them, or in
    /// what their usual rule would do.
    pub variants: Vec<String>,
    /// Lines whose usual rule does nothing.
    pub idle: Vec<IdleLine>,
    /// By verb, or under `None` for any: the nouns of the phrases, which a list can hold too.
    pub nouns: Vec<(Option<Id>, Vec<String>)>,
    /// A noun to end a list with, where it matters that something is left once a phrase has had its
    /// own: a bare `*` takes that, and until then no turn passes.
    pub rest_of_list: Option<String>,
    /// Whether a phrase takes commands by their last words, so that any further word gets past it.
    has_leading_star: bool,
    /// Whether an event with a phrase and an effect asks where the player is or looks.
    pub asks_position: bool,
    /// The verbs that the phrases name.
    pub verbs: HashSet<Id>,
    /// The verbs of the phrases that have a second noun, or words after a `*`.
    two_noun_verbs: HashSet<Id>,
    /// The verbs of the phrases that have slots.
    slot_verbs: VerbSet,
    /// Those that an event with a `*` and other effects may `proceed` to.
    prepared_verbs: VerbSet,
    /// Why some lines that could matter are missing.
    pub doubts: Vec<String>,
    lines: RefCell<HashMap<(Id, Vec<Noun>), Rc<[String]>>>,
}

#[derive(Default)]
struct VerbSet {
    ids: HashSet<Id>,
    has_all: bool,
}

impl VerbSet {
    /// Adds the verbs of a phrase's readings, or every verb if any may begin the phrase.
    fn add(&mut self, readings: &[(Id, Vec<String>)], begins_with_any: bool) {
        self.ids
            .extend(readings.iter().map(|(verb, _)| verb.clone()));
        self.has_all |= begins_with_any;
    }

    fn contains(&self, verb: &Id) -> bool {
        self.has_all || self.ids.contains(verb)
    }
}

pub(super) struct IdleLine {
    pub line: String,
    /// Whether a phrase matches it, and no other line of the room does as well.
    pub is_taken: bool,
    pub takes_turn: bool,
}

fn phrases_of(event: &EventSummary) -> impl Iterator<Item = Phrase> {
    let texts = match event.cause() {
        Some(Cause::Command(phrases)) => &phrases[..],
        _ => &[],
    };
    let holder = noted_slots(event).find_map(|it| it.holder.as_ref());
    (texts.iter()).filter_map(move |text| Some(internal::with_holder(text.parse().ok()?, holder)))
}

/// The wordings of an event's phrases in the player's language, with `*` for each slot.
pub(super) fn wordings_of(
    world: &World,
    event: &EventSummary,
) -> impl Iterator<Item = PhraseWording> {
    let wordings = phrases_of(event).flat_map(|phrase| internal::wordings(world, &phrase));
    wordings.map(|mut wording| {
        let slots = wording
            .words
            .iter_mut()
            .filter(|it| Slot::of_word(it).is_some());
        slots.for_each(|word| *word = STAR.into());
        wording
    })
}

impl RoomPhrases {
    fn new(
        world: &World,
        verbs: &[VerbInfo],
        listeners: &[Listener],
        situation: Situation,
    ) -> Self {
        let mut wordings = Vec::new();
        for listener in listeners {
            let own = listener
                .phrases
                .iter()
                .flat_map(|it| internal::wordings(world, it));
            wordings.extend(own.map(|wording| (wording, listener)));
        }
        let is_meaningless = |word: &&str| {
            !internal::is_known_word(world, &Id::new(word))
                && !wordings
                    .iter()
                    .any(|(it, _)| it.words.iter().any(|known| known == word))
        };
        let nonsense = NONSENSE.into_iter().find(is_meaningless);
        let mut room = Self {
            asks_position: listeners
                .iter()
                .any(|it| it.asks_position && it.facts.has_effect),
            listeners: listeners.to_vec(),
            nonsense: nonsense.unwrap_or(NONSENSE[2]).into(),
            ..default()
        };
        let mut filler = Filler::new(world, situation, &wordings);
        for (wording, listener) in &wordings {
            let has_slots = wording.words.iter().any(|it| Slot::of_word(it).is_some());
            for filled in filler.fill(wording, &listener.uses) {
                // There are many such lines, and no other way to word them.
                if has_slots && filled.readings.is_empty() && !filled.text.contains(STAR) {
                    if !room.repeats_stock_reply(world, listener, &filled.text) {
                        room.literal.push(filled.text);
                    }
                } else {
                    room.add_wording(world, verbs, &filled, &listener.facts);
                }
            }
            if has_slots {
                let is_any = wording.words[0] == STAR || wording.words[0] == Slot::Words.word();
                room.slot_verbs.add(&wording.readings, is_any);
            }
        }
        room.doubts = filler.doubts;
        room.literal
            .retain(|line| !is_about_the_session(world, line));
        room.idle = room.idle_lines(world, verbs);
        room
    }

    fn add_wording(
        &mut self,
        world: &World,
        verbs: &[VerbInfo],
        wording: &Filled,
        facts: &EventFacts,
    ) {
        let nonsense = self.nonsense.clone();
        let fill = |text: &str| text.replace(STAR, &nonsense);
        let text = wording.text.clone();
        if facts.adds_to_command || facts.has_sequel || (text == STAR && facts.has_effect) {
            self.rest_of_list = Some(nonsense.clone());
        }
        if facts.adds_to_command && text.contains(STAR) {
            self.prepared_verbs
                .add(&wording.readings, text.starts_with(STAR));
        }
        if text == STAR {
            return;
        }
        let mut candidates = vec![fill(&text)];
        let without_stars = text.split(' ').filter(|word| *word != STAR);
        candidates.push(without_stars.collect::<Vec<_>>().join(" "));
        for (verb, nouns) in &wording.readings {
            self.verbs.insert(verb.clone());
            let nouns: Vec<_> = nouns.iter().map(|noun| fill(noun)).collect();
            let nouns: Vec<_> = nouns.iter().map(String::as_str).collect();
            candidates.extend(internal::spellings(world, verb, &nouns));
            candidates.extend(rewordings(world, verb, &fill(&text)));
            // A phrase without a second noun takes any, and the rule refuses one that is nonsense.
            if let [noun] = nouns[..] {
                candidates.extend(internal::spellings(world, verb, &[noun, &nonsense]));
            }
            if nouns.len() > 1 || text.contains("* ") {
                self.two_noun_verbs.insert(verb.clone());
            }
            if facts.has_effect {
                let nouns = nouns.into_iter().map(Into::into).collect();
                self.nouns.push((Some(verb.clone()), nouns));
            }
        }
        if let Some(rest) = text.strip_prefix("* ").map(fill) {
            self.has_leading_star = true;
            for verb in verbs {
                let bare = internal::spellings(world, &verb.id, &[]);
                candidates.extend(bare.map(|line| format!("{line} {rest}")));
                candidates.extend(internal::spellings(world, &verb.id, &[&rest]));
                candidates.extend(internal::spellings(world, &verb.id, &[&nonsense, &rest]));
            }
            if facts.has_effect {
                self.nouns
                    .push((None, vec![nonsense.clone(), rest.clone()]));
                self.nouns.push((None, vec![rest]));
            }
        }
        let refusal_counts = facts.adds_to_command || facts.proceeds_once;
        // A list may be the only way to have the usual rule refuse what the phrase takes, or to get
        // past another phrase that takes the same words.
        let signatures = Vec::from_iter(candidates.iter().map(|it| self.signature(world, it)));
        let is_shared = |it: &Signature| {
            (it.as_ref()).is_some_and(|(matches, _)| matches.iter().filter(|it| **it).count() > 1)
        };
        if refusal_counts || signatures.iter().any(is_shared) {
            let lists = candidates.iter().map(|line| format!("{line}, {nonsense}"));
            let lists = lists
                .filter(|it| refusal_counts || !signatures.contains(&self.signature(world, it)));
            candidates.extend(lists.collect::<Vec<_>>());
        }

        let has_maps = world.resource::<Maps>().iter().next().is_some();
        let mut seen = HashSet::new();
        candidates.retain(|line| {
            // What the parser makes of the nouns decides what `proceed` does, and where the player walks.
            let rule = internal::parse(world, line)
                .filter(|_| refusal_counts || (has_maps && facts.has_effect));
            let rule = rule.map(|it| {
                let is_known = |object: &Object| !matches!(object, Object::Words(_));
                (
                    it.verb().map(Id::new),
                    Vec::from_iter(it.objects(world).iter().map(is_known)),
                )
            });
            let signature = self.signature(world, line);
            let is_taken = signature.as_ref().is_none_or(|it| it.0.contains(&true));
            is_taken && !is_about_the_session(world, line) && seen.insert((signature, rule))
        });
        // Even for an event without effect, which would otherwise be reported as never reached.
        candidates.extend(self.door_lines(world, verbs, wording));
        let literal = fill(&text);
        if !self.repeats_harmless_line(world, &literal) {
            self.literal.push(literal);
        }
        candidates.retain(|line| !self.repeats_harmless_line(world, line));
        self.variants.extend(candidates);
    }

    /// The commands about a door that end in the phrase's last words. On a map these walk to the
    /// door, or nowhere if there is none, and not to what those words name.
    fn door_lines(&self, world: &World, verbs: &[VerbInfo], wording: &Filled) -> Vec<String> {
        let text = &wording.text;
        let mut lines = Vec::new();
        for verb in verbs.iter().filter(|it| walks_to_doors(&it.id)) {
            let second_nouns = wording
                .readings
                .iter()
                .filter_map(|(id, nouns)| match &nouns[..] {
                    [first, second] if *id == verb.id && first == STAR => Some(second.as_str()),
                    _ => None,
                });
            for rest in second_nouns.chain(text.strip_prefix("* ")) {
                let rest = rest.replace(STAR, &self.nonsense);
                if !verb.takes_ways {
                    let bare = internal::spellings(world, &verb.id, &[]).take(1);
                    lines.extend(bare.map(|line| format!("{line} {rest}")));
                    continue;
                }
                // Few rooms have a door both ways.
                for way in ["north", "southwest"].map(|it| internal::way(world, &Id::new(it))) {
                    lines.extend(internal::spellings(world, &verb.id, &[&way, &rest]));
                }
            }
        }
        lines
    }

    /// Whether a line of a verb that only phrases know gets the same stock reply as an earlier line,
    /// whatever things they name. `listener` is the event whose phrase it fills.
    fn repeats_stock_reply(&mut self, world: &World, listener: &Listener, line: &str) -> bool {
        let is_stock = |it: &Listener| it.facts.only_replies && !it.uses.decides;
        // On a map, the player walks to what the line names.
        if !is_stock(listener) || world.resource::<Maps>().iter().next().is_some() {
            return false;
        }
        let has_rule = internal::parse(world, line).is_none_or(|it| it.verb().is_some());
        let signature = self.signature(world, line);
        let takers_are_stock = signature.as_ref().is_some_and(|(matches, _)| {
            (self.listeners.iter().zip(matches)).all(|(it, matches)| !matches || is_stock(it))
        });
        takers_are_stock && !has_rule && !self.stock_replies.insert(signature)
    }

    /// Whether only events without effect take the line, and the same ones take an earlier line.
    fn repeats_harmless_line(&mut self, world: &World, line: &str) -> bool {
        let signature = self.signature(world, line);
        let is_harmless = signature.as_ref().is_some_and(|(matches, _)| {
            let mut pairs = self.listeners.iter().zip(matches);
            // What fills a slot may decide which of the events starts.
            let tells = |it: &Listener| it.facts.has_effect || !it.uses.slots.is_empty();
            pairs.all(|(listener, matches)| !(*matches && tells(listener)))
        });
        // On a map such a line may be out of the player's reach, and so stands for no other.
        let has_maps = world.resource::<Maps>().iter().next().is_some();
        let has_place = internal::parse(world, line).is_some_and(|command| {
            let objects = command.objects(world);
            let is_placed = |it: &Object| matches!(it, Object::Thing(_) | Object::Direction(_));
            let may_name_more = command.verb().is_none() || !objects.is_empty();
            objects.iter().any(is_placed) || (has_maps && may_name_more)
        });
        is_harmless && !has_place && !self.harmless.insert(signature)
    }

    fn idle_lines(&mut self, world: &World, verbs: &[VerbInfo]) -> Vec<IdleLine> {
        let nonsense = &*self.nonsense.clone();
        let only_waits = |verb: &&VerbInfo| verb.footprint.has_effect(&Effect::PassesTurn);
        let is_inert = |verb: &&VerbInfo| verb.footprint.parts_written().next().is_none();
        let built_in = || verbs.iter().filter(|verb| verb.is_built_in);
        let bare = (built_in().filter(only_waits)).chain(built_in().filter(is_inert));
        let refused = (verbs.iter().filter(|verb| !verb.takes_any_words)).flat_map(|verb| {
            let two =
                internal::spellings(world, &verb.id, &[nonsense, nonsense]).collect::<Vec<_>>();
            (internal::spellings(world, &verb.id, &[nonsense])
                .collect::<Vec<_>>()
                .into_iter())
            .chain(two)
        });
        let candidates = (bare.flat_map(|verb| internal::spellings(world, &verb.id, &[])))
            .chain(refused)
            .chain([nonsense.into()]);
        let mut seen = HashSet::new();
        let lines = candidates.filter_map(|line| {
            let (matches, takes_turn) = self.signature(world, &line)?;
            let is_taken = matches.contains(&true) && !self.repeats_harmless_line(world, &line);
            (!is_about_the_session(world, &line) && seen.insert((matches, takes_turn))).then_some(
                IdleLine {
                    line,
                    is_taken,
                    takes_turn,
                },
            )
        });
        let mut lines: Vec<_> = lines.collect();
        // A blank line lets a frame pass, and no phrase takes it.
        if !seen.contains(&(vec![false; self.listeners.len()], false)) {
            lines.push(IdleLine {
                line: String::new(),
                is_taken: false,
                takes_turn: false,
            });
        }
        lines
    }

    /// Whether an event may change the game before the verb's rule runs, and so make it apply to a
    /// thing that it does not apply to now.
    pub fn prepares(&self, verb: &Id) -> bool {
        self.prepared_verbs.contains(verb)
    }

    /// Whether a phrase may take the verb with a second noun otherwise than with none.
    pub fn tells_second_noun(&self, verb: &Id) -> bool {
        self.has_leading_star || self.two_noun_verbs.contains(verb)
    }

    /// Whether a phrase may take some command with two nouns otherwise than with one.
    pub fn tells_second_nouns(&self) -> bool {
        let has_two = |it: &Listener| it.uses.slots.iter().filter(|it| it.is_noun()).count() > 1;
        self.has_leading_star
            || !self.two_noun_verbs.is_empty()
            || self.listeners.iter().any(has_two)
    }

    /// Whether the order of a list decides that of events with effects, as it does once a slot
    /// fits one of its members.
    pub fn follows_list_order(&self, verb: &Id) -> bool {
        self.slot_verbs.contains(verb) && self.listeners.iter().any(|it| it.facts.has_effect)
    }

    fn signature(&self, world: &World, line: &str) -> Signature {
        let command = internal::parse(world, line)?;
        let matches = (self.listeners.iter())
            .map(|it| it.phrases.iter().any(|it| command.matches(world, it)));
        Some((matches.collect(), command.takes_a_turn(world)))
    }

    /// Whether a phrase may match the line.
    pub fn may_take(&self, world: &World, line: &str) -> bool {
        !self.listeners.is_empty()
            && self
                .signature(world, line)
                .is_none_or(|it| it.0.contains(&true))
    }
}

fn is_about_the_session(world: &World, line: &str) -> bool {
    wayfarer_core::internal::as_session_intent(line, world).is_some()
}

/// The line with its first word swapped for each way to begin the verb. A phrase takes `talk to to
/// ada` for `talk to ada`, though the parser finds no one in it.
fn rewordings(world: &World, verb: &Id, line: &str) -> Vec<String> {
    let Some((_, rest)) = line.split_once(' ') else {
        return Vec::new();
    };
    let spellings = (0..=2)
        .flat_map(|nouns| Vec::from_iter(internal::spellings(world, verb, &[STAR; 2][..nouns])));
    let mut lines = Vec::new();
    for spelling in spellings {
        let opening = spelling.split(" *").next().unwrap_or_default();
        let first_word = opening.split(' ').next().unwrap_or_default();
        lines.extend(
            [first_word, opening]
                .into_iter()
                .filter(|it| *it != STAR)
                .map(|it| format!("{it} {rest}")),
        );
    }
    lines.sort_unstable();
    lines.dedup();
    lines
}
