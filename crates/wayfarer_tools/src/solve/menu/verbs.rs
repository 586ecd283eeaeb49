//! Each verb, with the nouns on which it could change something that matters.

use bevy::prelude::*;
use wayfarer_core::{
    footprint::{Aspect, Effect, StatePart, Subject},
    internal::FootprintInternals,
};
use wayfarer_game::internal::{exits_on_map, is_solid, walks_to_doors};
use wayfarer_world::{Daytime, Door, Doors, Object, Stack, internal::VerbInfo, rules};

use super::{Builder, lists::Members};
use crate::solve::{
    moves::{Kind, Move},
    noun::Noun,
    relevance::{Worth, id_of, is_carried},
};

/// Every part of a pile up to this size is tried. Where several moves do as well as one, the parts
/// of a larger pile are reached a few at a time.
const MOST_COUNTED: u32 = 100;
const COUNTED_AT_A_TIME: u32 = 16;
/// Where they do not, every part of a pile up to this size is tried.
const MOST_COUNTED_AT_ONCE: u32 = 1000;

impl Builder<'_> {
    /// Those that take the player through a door, or else all the others.
    pub(super) fn verbs(&mut self, going: bool) {
        let (world, relevance) = (self.world, self.relevance);
        let room = rules::player_room(world);
        let exits = room.into_iter().flat_map(|room| rules::exits(world, room));
        let mut ways: Vec<_> =
            (exits.map(|(_, it)| Object::Direction(it.direction().clone()))).collect();
        let seen_ways = ways.clone();
        // An event may reveal a hidden door before the rule runs.
        let doors = room.and_then(|it| world.get::<Doors>(it));
        for &door in doors.into_iter().flat_map(|it| it.as_slice()) {
            let way = (world.get::<Door>(door)).map(|it| Object::Direction(it.direction().clone()));
            ways.extend(way.filter(|it| !seen_ways.contains(it)));
        }
        let things = || self.in_reach.iter().map(|&thing| Object::Thing(thing));
        let (firsts, others): (Vec<_>, Vec<_>) = (
            [Object::Nothing]
                .into_iter()
                .chain(ways)
                .chain(things())
                .collect(),
            [Object::Nothing].into_iter().chain(things()).collect(),
        );
        let verbs = relevance.verbs.iter();
        for verb in verbs.filter(|it| it.footprint.has_effect(&Effect::Goes) == going) {
            let (mut members, changes) = (Members::default(), Changes::of(verb));
            let is_prepared = self.phrases.prepares(&verb.id);
            for first in &firsts {
                let is_refused = matches!(first, Object::Direction(_))
                    && !(verb.takes_ways && (is_prepared || seen_ways.contains(first)));
                if is_refused || !self.may_matter(verb, &changes, first) {
                    continue;
                }
                let applies_alone = (verb.applies)(world, first, &Object::Nothing);
                let may_come_to_apply = is_prepared
                    && (matches!(first, Object::Direction(_))
                        || (first.thing().is_some() && !going));
                for other in others.iter().take(if *first == Object::Nothing {
                    1
                } else {
                    usize::MAX
                }) {
                    if (verb.applies)(world, first, other)
                        || (*other == Object::Nothing && may_come_to_apply)
                        || (applies_alone && self.phrases.tells_second_noun(&verb.id))
                    {
                        self.command(verb, first, other, &mut members);
                    }
                }
            }
            if verb.takes_lists {
                self.lists(verb, members);
            }
        }
    }

    /// Whether the verb, with this first noun, writes anything that a rule reads.
    fn may_matter(&self, verb: &VerbInfo, changes: &Changes, first: &Object) -> bool {
        let (world, relevance) = (self.world, self.relevance);
        let id = first.thing().and_then(|thing| id_of(world, thing));
        let matters = |part: &StatePart| match (part.aspect, &part.subject, first.thing()) {
            (Aspect::Place, Subject::Thing, Some(thing)) => self.worth(thing) != Worth::Idle,
            (Aspect::Worn, Subject::Thing, _) => {
                id.is_some_and(|id| relevance.read.contains(Aspect::Worn, id))
            }
            (Aspect::Place, Subject::Thing, None) => false,
            (Aspect::Monster, ..) => relevance.has_monsters,
            (Aspect::Score | Aspect::Visited, ..) => relevance.reads(part.aspect),
            _ => true,
        };
        if changes.goes_back && !relevance.keeps_previous_room {
            return false;
        }
        relevance.tries_everything
            || !verb.footprint.is_declared()
            || (changes.talks && id.is_some_and(|id| relevance.is_worth_talking_to(id)))
            || changes.parts.iter().any(matters)
    }

    /// What the thing is worth here and now.
    fn worth(&self, thing: Entity) -> Worth {
        let world = self.world;
        if (self.keys.as_ref()).is_some_and(|keys| !keys.is_of_use(world, thing)) {
            Worth::Idle
        } else if self.menu.region.is_some() && is_solid(world, thing) {
            Worth::Matters
        } else {
            self.relevance.worth(world, thing)
        }
    }

    fn command(&mut self, verb: &VerbInfo, first: &Object, other: &Object, members: &mut Members) {
        let Some(kind) = self.kind(verb, first) else {
            return;
        };
        let other = other.thing().map(Noun::Thing);
        match *first {
            Object::Direction(ref way) => self.door(verb, Noun::Way(way.clone()), other, kind),
            Object::Thing(thing) => {
                let portions = self.portions(verb, thing);
                for portion in &portions {
                    let nouns: Vec<_> =
                        [portion.clone()].into_iter().chain(other.clone()).collect();
                    self.add(verb, &nouns, Move::of_kind(kind));
                }
                let whole = Vec::from_iter([Noun::Thing(thing)].into_iter().chain(other.clone()));
                if !self.phrases.lines(self.world, verb, &whole).is_empty() {
                    members.add(other, portions, kind);
                }
            }
            _ => self.add(verb, &[], Move::of_kind(kind)),
        }
    }

    /// How far the command sets the player back, unless it is left out.
    fn kind(&mut self, verb: &VerbInfo, first: &Object) -> Option<Kind> {
        let (world, relevance) = (self.world, self.relevance);
        let kind = (verb.footprint.effects()).find_map(|effect| match effect {
            Effect::Moves(Subject::Thing, Subject::Here) => {
                let thing = first.thing()?;
                let is_wanted =
                    (self.keys.as_mut()).is_none_or(|it| it.is_worth_dropping(world, thing));
                let is_futile = self.worth(thing) == Worth::Helps;
                Some(is_wanted.then_some(if is_futile {
                    Kind::Futile
                } else {
                    Kind::Setback
                }))
            }
            // Even a key may be better off in something that is carried or sent elsewhere.
            Effect::Moves(Subject::Thing, Subject::Other) => {
                Some(self.keys.is_none().then_some(Kind::Setback))
            }
            Effect::Closes(..) => {
                let kind = if relevance.closing_may_help {
                    Kind::Setback
                } else {
                    Kind::Futile
                };
                Some(self.keys.is_none().then_some(kind))
            }
            _ => None,
        });
        match kind.filter(|_| verb.is_built_in) {
            Some(setback) => setback.filter(|_| relevance.drops),
            None => Some(Kind::Plain),
        }
    }

    fn door(&mut self, verb: &VerbInfo, way: Noun, other: Option<Noun>, kind: Kind) {
        let (world, mut played) = (self.world, Move::of_kind(kind));
        let (Noun::Way(direction), Some(room)) = (&way, rules::player_room(world)) else {
            return;
        };
        if verb.footprint.has_effect(&Effect::Goes) {
            // To step onto a door of the map is to go through it.
            let is_drawn = exits_on_map(world).any(|(drawn, _)| drawn == direction);
            if is_drawn && !self.is_ticking && rules::door_open(world, room, direction) {
                return;
            }
            let mut exits = rules::exits(world, room).map(|(_, door)| door);
            let beyond = exits
                .find(|it| it.direction() == direction)
                .and_then(|it| it.leads_to());
            let is_plain = |&it: &Entity| {
                (self.keys.as_mut()).is_some_and(|keys| keys.is_plain_step(world, room, it))
            };
            played.steps_to = beyond
                .filter(is_plain)
                .and_then(|it| id_of(world, it).cloned());
        } else if verb
            .footprint
            .effects()
            .any(|it| matches!(it, Effect::Opens(..)))
        {
            played.opens = Some(direction.clone());
        }
        self.add(
            verb,
            &Vec::from_iter([way].into_iter().chain(other)),
            played,
        );
    }

    /// The thing, and if it is a pile whose size can matter, its parts.
    fn portions(&mut self, verb: &VerbInfo, thing: Entity) -> Vec<Noun> {
        let footprint = &verb.footprint;
        let splits = !verb.is_built_in || footprint.may_write(Aspect::Place);
        let pile = (self.world.get::<Stack>(thing))
            .filter(|_| splits && self.worth(thing) == Worth::Matters);
        let most = match pile.map_or(0, |pile| pile.count) {
            count @ ..=MOST_COUNTED => count.saturating_sub(1),
            count @ ..=MOST_COUNTED_AT_ONCE if self.lists_count() => count - 1,
            _ => {
                if self.lists_count() || !verb.is_built_in {
                    let most = if self.lists_count() {
                        MOST_COUNTED_AT_ONCE
                    } else {
                        MOST_COUNTED
                    };
                    self.doubt(format!(
                        "a pile of over {most} can be divided in too many ways"
                    ));
                }
                COUNTED_AT_A_TIME
            }
        };
        let parts = (1..=most).map(|count| Noun::Some(thing, count));
        [Noun::Thing(thing)].into_iter().chain(parts).collect()
    }

    /// Adds `played` in each wording of the command.
    pub(super) fn add(&mut self, verb: &VerbInfo, nouns: &[Noun], played: Move) {
        let lines = self.phrases.lines(self.world, verb, nouns);
        let uses_position = self.menu.region.is_some() && self.uses_position(verb, nouns);
        for line in lines.iter() {
            let has_words = nouns.iter().any(|noun| matches!(noun, Noun::Words(_)));
            let targets = match nouns.is_empty() || has_words {
                true => self.targets_of_line(line),
                false => self.targets_of_nouns(nouns, walks_to_doors(&verb.id)),
            };
            let line = line.clone();
            self.add_near(
                Move {
                    line,
                    ..played.clone()
                },
                &targets,
                uses_position,
            );
        }
    }

    fn uses_position(&self, verb: &VerbInfo, nouns: &[Noun]) -> bool {
        let mut things = nouns.first().into_iter().flat_map(Noun::things);
        verb.footprint.may_read(Aspect::Position.of("player"))
            && (!verb.is_built_in
                || self.relevance.ground_may_change
                || things.any(|it| is_solid(self.world, it)))
    }

    /// Having dropped something before a door with no way back, the player drops more in a fixed
    /// order, goes through, or takes it again. Anything else could have been done before.
    pub(super) fn departure(&mut self) -> Option<Departure> {
        let (world, room) = (self.world, rules::player_room(self.world)?);
        let keys = (self.keys.as_mut()).filter(|_| rules::daytime(world) == Daytime::Day)?;
        let (last, later) = keys.last_dropped(world, room)?;
        let open = rules::exits(world, room).filter(|&(door, _)| rules::is_open(world, door));
        let leaving = open.filter(|(_, door)| {
            (door.leads_to()).is_some_and(|it| keys.is_leaving(world, room, it))
        });
        let ways: Vec<_> = (leaving.map(|(_, door)| Noun::Way(door.direction().clone()))).collect();
        let later = later.into_iter().filter(|&it| is_carried(world, it));
        let later: Vec<_> = (later.filter(|&it| keys.is_worth_dropping(world, it))).collect();
        Some(Departure { ways, last, later })
    }

    pub(super) fn depart(&mut self, Departure { ways, last, later }: Departure) {
        let world = self.world;
        for verb in self.relevance.verbs.iter().filter(|it| it.is_built_in) {
            let moves_to = |to: Subject| {
                verb.footprint
                    .has_effect(&Effect::Moves(Subject::Thing, to))
            };
            if verb.footprint.has_effect(&Effect::Goes) && verb.takes_ways {
                ways.iter()
                    .for_each(|way| self.add(verb, std::slice::from_ref(way), default()));
            } else if moves_to("player".into())
                && (verb.applies)(world, &Object::Thing(last), &Object::Nothing)
            {
                self.add(verb, &[Noun::Thing(last)], default());
            } else if moves_to(Subject::Here) && self.relevance.drops {
                for &thing in &later {
                    self.add(verb, &[Noun::Thing(thing)], Move::of_kind(Kind::Futile));
                }
            }
        }
    }
}

pub(super) struct Departure {
    /// The open doors with no way back.
    ways: Vec<Noun>,
    /// What was dropped last.
    last: Entity,
    /// What may be dropped after that.
    later: Vec<Entity>,
}

/// What a verb's footprint says, read once for all its nouns.
struct Changes {
    parts: Vec<StatePart>,
    talks: bool,
    goes_back: bool,
}

impl Changes {
    fn of(verb: &VerbInfo) -> Self {
        let footprint = &verb.footprint;
        // To let a turn pass is left to the idle lines.
        let only_waits = verb.is_built_in && footprint.has_effect(&Effect::PassesTurn);
        Self {
            parts: footprint.parts_written().filter(|_| !only_waits).collect(),
            talks: footprint.has_effect(&Effect::Talks),
            goes_back: verb.is_built_in
                && footprint
                    .plain_reads()
                    .any(|it| it.aspect == Aspect::PreviousRoom),
        }
    }
}
