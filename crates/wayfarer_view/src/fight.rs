use std::sync::Arc;

use bevy::prelude::*;
use wayfarer_core::{ControlLock, Identity, Intents};
use wayfarer_world::{Thing, Weapon, rules};

use crate::{
    Controls, Focus, ViewSystems,
    facts::{Facts, capitalised},
    ui::{
        Canvas, Layer, Look,
        list::{self, Cursor, Row, Step},
        placing::{Place, Side, Subjects},
        scroller::{ScrolledBy, Scroller},
        shrinking_column,
    },
};

/// The menu's width, in ems.
const NARROWEST: f32 = 11.0;
const WIDEST: f32 = 28.0;

/// Offers the ways to attack while a monster on a map is fighting the player.
#[derive(Debug, Default)]
pub struct FightMenuPlugin;

impl Plugin for FightMenuPlugin {
    fn build(&self, app: &mut App) {
        crate::init(app);
        app.init_resource::<FightMenu>().add_systems(
            Update,
            (
                respond.in_set(ViewSystems::Respond),
                size_up.pipe(follow).in_set(ViewSystems::Follow),
                draw.in_set(ViewSystems::Draw),
            ),
        );
    }
}

#[derive(Resource, Default)]
struct FightMenu {
    fight: Option<Arc<Fight>>,
    cursor: Cursor,
    /// The player would rather walk, until the fight changes.
    dismissed: bool,
}

#[derive(PartialEq)]
struct Fight {
    foes: String,
    /// The rounds that they have fought between them.
    rounds: u32,
    rows: Vec<Row>,
    /// The command for each row but the last, which dismisses the menu.
    commands: Vec<String>,
}

fn size_up(world: &World, facts: Res<Facts>, look: Look) -> Option<Fight> {
    if !facts.on_map || facts.standing.is_none() || facts.outcome.is_some() {
        return None;
    }
    let named = |thing| {
        let id = &world.get::<Identity>(thing)?.id;
        Some((id, world.get::<Thing>(thing)?.name()))
    };
    let foes: Vec<_> = rules::hostiles(world).filter_map(named).collect();
    if foes.is_empty() {
        return None;
    }
    let carried = rules::contents(world, rules::player(world)).iter();
    let weapons = carried.filter(|&&thing| world.get::<Weapon>(thing).is_some());
    let weapons: Vec<_> = weapons.copied().filter_map(named).collect();

    let (mut rows, mut commands) = (Vec::new(), Vec::new());
    for (foe, name) in &foes {
        let armed = weapons.iter().filter_map(|(weapon, name)| {
            let label = look.fill("view.fight.attack_with", &[("weapon", name)]);
            Some((label, look.command("attack", &[foe, weapon])?))
        });
        let mut ways: Vec<_> = armed.collect();
        if ways.is_empty() {
            let command = look.command("attack", &[foe]);
            ways.extend(command.map(|command| (look.word("view.fight.attack"), command)));
        }
        for (label, command) in ways {
            rows.push(Row::new(label, if foes.len() > 1 { name } else { "" }));
            commands.push(command);
        }
    }
    rows.push(Row::new(look.word("view.fight.move"), ""));
    let names: Vec<_> = foes.iter().map(|(_, name)| capitalised(name)).collect();
    let rounds = rules::hostiles(world).map(|foe| match world.get(foe) {
        Some(&wayfarer_world::MonsterState::Active { round, .. }) => round,
        _ => 0,
    });
    Some(Fight {
        foes: names.join(", "),
        rounds: rounds.fold(0, u32::wrapping_add),
        rows,
        commands,
    })
}

fn follow(
    In(fight): In<Option<Fight>>,
    lock: Res<ControlLock>,
    mut menu: ResMut<FightMenu>,
    mut controls: ResMut<Controls>,
) {
    if menu.fight.as_deref() != fight.as_ref() {
        *menu = FightMenu {
            fight: fight.map(Arc::new),
            ..default()
        };
    }
    let open = menu.fight.is_some() && !menu.dismissed && !lock.is_locked();
    controls.claim(Focus::Fight, open);
}

fn respond(
    mut controls: ResMut<Controls>,
    mut menu: ResMut<FightMenu>,
    mut intents: ResMut<Intents>,
) {
    let Some(fight) = menu.fight.clone() else {
        return;
    };
    // The key that walked the player into the fight may still be down.
    let step = controls.take_with(Focus::Fight, |press| {
        (!press.is_repeat()).then(|| menu.cursor.respond(press, fight.rows.len()))?
    });
    if let Some(Step::Chose(row)) = step {
        match fight.commands.get(row) {
            Some(command) => intents.send(command.as_str()),
            None => menu.dismissed = true,
        }
    }
}

fn draw(
    menu: Res<FightMenu>,
    controls: Res<Controls>,
    subjects: Res<Subjects>,
    mut place: Local<Option<Place>>,
    look: Look,
    mut canvas: Canvas<((Arc<Fight>, Place), Cursor)>,
) {
    let fight = (menu.fight.clone()).filter(|_| controls.front() == Focus::Fight);
    *place = fight.as_ref().map(|fight| {
        let labels = fight.rows.iter().map(|row| &*row.label);
        let size = look.guess_size(labels.chain([&*fight.foes]), 1.0, WIDEST);
        let size = size.max(Vec2::X * look.pixels(NARROWEST));
        subjects.clearest(size, *place, [Side::Right, Side::Left].map(Place::bottom))
    });
    let shown = fight.zip(*place).map(|placed| (placed, menu.cursor));
    canvas.show(
        &look,
        Layer::Corner,
        shown,
        |root, ((fight, place), cursor)| {
            let danger = look.theme.danger;
            let frame = Node {
                min_width: look.em(NARROWEST),
                max_width: percent(100),
                padding: look.pad(0.4, 0.4),
                row_gap: look.em(0.2),
                ..shrinking_column()
            };
            let heading = Node {
                padding: look.pad(0.75, 0.0),
                ..default()
            };
            root.spawn(place.screen(&look)).with_children(|screen| {
                screen
                    .spawn(look.framed(frame, danger))
                    .with_children(|frame| {
                        let heading = (heading, ScrolledBy(Focus::Fight));
                        Scroller::spawn_fitted(frame, &look, heading, default(), |text| {
                            text.spawn(look.text(&fight.foes, 1.15, danger));
                        });
                        list::draw(frame, &look, Focus::Fight, &fight.rows, *cursor);
                    });
            });
        },
    );
}
