//! Finds the moves that are worth trying in some state of a control, a thing or two at a time.

use wayfarer_world::{Door, Doors, Item, Lock, Monster};

use super::*;

impl Learner {
    pub(super) fn read_menu(
        &mut self,
        model: &mut Model,
        witness: &Witness<'_>,
        nouns: [Option<Entity>; 2],
        cube: &mut Cube,
    ) -> Result<Vec<Cube>, GaveUp> {
        self.put_in_state(witness)?;
        let (world, control) = (self.player.app.world(), witness.control);
        if nouns[0].is_none() {
            self.controls[control.index()].locations = Locations::of(world);
        }
        let mut guard = self.guard_here(witness);
        for noun in nouns.into_iter().flatten() {
            guard.noun(noun);
            // A lock can be closed only with its key.
            let verbs = self.player.relevance.verbs.iter();
            (verbs.filter(|_| world.get::<Lock>(noun).is_some()))
                .for_each(|verb| guard.tools(verb, noun));
        }
        let near = guard.near(true);
        let rest = cube.split(&guard.into_literals());
        let mut in_reach = rules::in_reach(world);
        (self.seen).extend(
            in_reach
                .iter()
                .filter_map(|&it| Observation::of_thing(world, it)),
        );
        in_reach.retain(|&it| nouns.contains(&Some(stack_or_thing(world, it))));
        let menu = self.add_menu(model, control, &in_reach)?;

        let world = self.player.app.world();
        let locations = &self.controls[control.index()].locations;
        let may_be_near = |&thing: &Entity| {
            stack_or_thing(world, thing) == thing
                && (self.cells.find(&Cell::Place(thing)).is_some()
                    || self
                        .cells
                        .find(&Cell::Count(thing, rules::player(world)))
                        .is_some()
                    || locations.holders(thing).iter().any(|it| near.contains(it)))
        };
        let things = self.layout.things.iter().copied().filter(may_be_near);
        let tasks: Vec<_> = match nouns {
            [None, _] => {
                let doors = rules::player_room(world).and_then(|it| world.get::<Doors>(it));
                let doors = doors.into_iter().flat_map(|it| it.as_slice()).copied();
                let singles = doors.filter(|_| menu.takes_commands).chain(things);
                let singles = singles.map(|it| Task::Menu(Some(it), None));
                singles
                    .chain(menu.has_lists.then_some(Task::Lists))
                    .collect()
            }
            [Some(first), None]
                if menu.takes_commands
                    && (!in_reach.is_empty()
                        || (menu.tells_second_nouns && world.get::<Door>(first).is_some())) =>
            {
                let pairs_any = menu.tells_second_nouns || world.get::<Monster>(first).is_some();
                let holds = |it| world.get::<Item>(it).is_some_and(|it| it.holds_things());
                let others = things.filter(|&it| it != first && (pairs_any || holds(it)));
                others.map(|it| Task::Menu(Some(first), Some(it))).collect()
            }
            _ => Vec::new(),
        };
        tasks
            .into_iter()
            .for_each(|task| self.add_task(control, task, cube.clone()));
        if nouns[0].is_none() {
            self.controls[control.index()].wait = menu.wait;
        }
        Ok(rest)
    }

    pub(super) fn read_lists(
        &mut self,
        model: &mut Model,
        witness: &Witness<'_>,
        cube: &mut Cube,
    ) -> Result<Vec<Cube>, GaveUp> {
        self.put_in_state(witness)?;
        let mut guard = self.guard_here(witness);
        self.layout.things.iter().for_each(|&it| guard.scope(it));
        let rest = cube.split(&guard.into_literals());
        self.add_menu(
            model,
            witness.control,
            &rules::in_reach(self.player.app.world()),
        )?;
        Ok(rest)
    }

    fn add_menu(
        &mut self,
        model: &mut Model,
        control: Node,
        in_reach: &[Entity],
    ) -> Result<menu::Menu, GaveUp> {
        let mut menu = menu::menu(&mut self.player, in_reach, true);
        for entry in std::mem::take(&mut menu.entries) {
            self.add_move(model, control, entry.played);
        }
        if menu.doubts.is_empty() {
            Ok(menu)
        } else {
            Err(GaveUp)
        }
    }
}
