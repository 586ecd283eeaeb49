//! Sprites, menus, the dialogue box and the keys.

use bevy::{color::palettes::tailwind, prelude::*};
use bevy_wayfarer::{core::SaveSlots, prelude::*};

use crate::rules::{Prop, Screen, Steering, ZONE_SIZE, can_move, dash};

const SLOT: &str = "museum";

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(tailwind::SLATE_900.into()))
        .add_observer(add_sprite)
        .add_systems(Startup, set_up)
        .add_systems(OnEnter(Screen::Menu), show_title)
        .add_systems(OnEnter(Screen::Paused), show_pause)
        .add_systems(
            Update,
            (
                (use_menus, steer, start_dash.run_if(can_move), answer)
                    .chain()
                    .in_set(WayfarerSystems::Input),
                show_dialogue.in_set(WayfarerSystems::View),
            ),
        );
}

#[derive(Component)]
struct DialogueBox;

fn set_up(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        DialogueBox,
        Text::default(),
        Visibility::Hidden,
        BackgroundColor(tailwind::SLATE_700.into()),
        Node {
            position_type: PositionType::Absolute,
            left: percent(10),
            right: percent(10),
            bottom: px(24),
            padding: px(24).all(),
            ..default()
        },
    ));
}

/// A load spawns entities too, so this is the one place that gives them their looks.
fn add_sprite(on: On<Add, Prop>, props: Query<&Prop>, mut commands: Commands) -> Result {
    let (colour, size) = match props.get(on.entity)? {
        Prop::Thief => (tailwind::SKY_300, Vec2::splat(18.0)),
        Prop::Guard => (tailwind::RED_400, vec2(20.0, 12.0)),
        Prop::Curator => (tailwind::AMBER_300, Vec2::splat(24.0)),
        Prop::Door => (tailwind::STONE_400, vec2(16.0, 200.0)),
        Prop::Gem => (tailwind::FUCHSIA_300, Vec2::splat(28.0)),
        Prop::Zone | Prop::EnteredZone => (tailwind::TEAL_300.with_alpha(0.08), ZONE_SIZE),
    };
    (commands.entity(on.entity)).insert(Sprite::from_color(colour, size));
    Ok(())
}

fn show_title(world: &mut World) {
    let has_save = SaveSlots::of(world).read(SLOT).is_ok();
    let keys = match has_save {
        true => "Enter: new game    C: continue",
        false => "Enter: new game",
    };
    let text = format!("THE MUSEUM\n\n{keys}\n\nArrows walk, Space dashes, Escape pauses");
    show_menu(world, Screen::Menu, text);
}

fn show_pause(world: &mut World) {
    let text = "PAUSED\n\nEscape: go on    S: save and quit";
    show_menu(world, Screen::Paused, text.into());
}

fn show_menu(world: &mut World, screen: Screen, text: String) {
    let mut menu = world.spawn((
        DespawnOnExit(screen),
        Text(text),
        TextLayout::justify(Justify::Center),
        BackgroundColor(tailwind::SLATE_950.into()),
        Node {
            margin: auto().all(),
            padding: px(32).all(),
            ..default()
        },
    ));
    menu.start_coroutine(pulse(menu.id()));
}

/// It is no part of a script, so it goes on while the game is paused.
async fn pulse(menu: Entity) -> Result {
    loop {
        for colour in [tailwind::AMBER_300.into(), Color::WHITE] {
            let ease = EaseFunction::SineInOut;
            co::tween(menu, |text: &mut TextColor| &mut text.0, colour, 1.0, ease).await?;
        }
    }
}

fn use_menus(
    keys: Res<ButtonInput<KeyCode>>,
    screen: Res<State<Screen>>,
    mut next: ResMut<NextState<Screen>>,
    mut intents: ResMut<Intents>,
) {
    for key in keys.get_just_pressed() {
        match (**screen, key) {
            (Screen::Menu, KeyCode::Enter) | (Screen::Paused, KeyCode::Escape) => {
                next.set(Screen::Playing);
            }
            (Screen::Menu, KeyCode::KeyC) => {
                intents.send(Intent::Load(SLOT.into()));
                next.set(Screen::Playing);
            }
            (Screen::Playing, KeyCode::Escape) => next.set(Screen::Paused),
            (Screen::Paused, KeyCode::KeyS) => {
                intents.send(Intent::Save(SLOT.into()));
                next.set(Screen::Menu);
            }
            _ => {}
        }
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut steering: ResMut<Steering>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let x = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    steering.0 = vec2(x, axis(KeyCode::ArrowDown, KeyCode::ArrowUp)).normalize_or_zero();
}

fn start_dash(
    keys: Res<ButtonInput<KeyCode>>,
    steering: Res<Steering>,
    player: Single<Entity, (With<Player>, With<Prop>)>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::Space) {
        (commands.entity(*player)).start_coroutine(dash(*player, steering.0));
    }
}

fn answer(
    keys: Res<ButtonInput<KeyCode>>,
    screen: Res<State<Screen>>,
    mut intents: ResMut<Intents>,
) {
    for key in keys
        .get_just_pressed()
        .filter(|_| *screen == Screen::Playing)
    {
        match key {
            KeyCode::Space => intents.send(Intent::Confirm),
            KeyCode::Digit1 => intents.send(Intent::Choose(0)),
            KeyCode::Digit2 => intents.send(Intent::Choose(1)),
            _ => {}
        }
    }
}

fn show_dialogue(
    mut changes: MessageReader<DialogueChanged>,
    dialogue_box: Single<(&mut Text, &mut Visibility), With<DialogueBox>>,
) {
    let Some(DialogueChanged(prompt)) = changes.read().last() else {
        return;
    };
    let (mut shown, mut visibility) = dialogue_box.into_inner();
    shown.0 = match prompt {
        Some(Prompt::Line {
            speaker: Some(speaker),
            text,
            ..
        }) => format!("{speaker}: {text}"),
        Some(Prompt::Line { text, .. }) => text.clone(),
        Some(Prompt::Choice(options)) => {
            let numbered = (1..)
                .zip(options)
                .map(|(n, option)| format!("{n}. {option}"));
            numbered.collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    };
    *visibility = match prompt {
        Some(_) => Visibility::Visible,
        None => Visibility::Hidden,
    };
}
