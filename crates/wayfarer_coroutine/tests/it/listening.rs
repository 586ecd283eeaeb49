use std::{path::Path, time::Duration};

use bevy::{
    asset::{
        AssetLoader, LoadContext,
        io::{
            AssetSourceBuilder, AssetSourceId, Reader,
            memory::{Dir, MemoryAssetReader},
        },
    },
    prelude::*,
    tasks::AsyncComputeTaskPool,
};
use wayfarer_coroutine::prelude::*;

use crate::support::*;

#[derive(Message, Event, Clone, Debug, PartialEq)]
struct Ping(u32);

#[derive(EntityEvent, Clone, Debug, PartialEq)]
struct Hit(Entity);

fn observers(app: &mut App) -> usize {
    let world = app.world_mut();
    world.query::<&Observer>().iter(world).count()
}

/// For work on other threads, which takes no set number of ticks.
fn eventually<T: 'static>(app: &mut App, mut handle: CoroutineHandle<T>) -> Result<T> {
    for _ in 0..10_000 {
        if let Some(result) = handle.try_take() {
            return result;
        }
        app.update();
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("{handle:?} never finished");
}

#[test]
fn every_waiter_gets_the_first_message_written_after_it_began() {
    let mut app = app();
    app.add_message::<Ping>().world_mut().write_message(Ping(0));
    for _ in 0..2 {
        app.start_coroutine(async { log(co::message::<Ping>().await.0) });
    }
    app.update();
    virtual_time(&mut app).pause();
    app.world_mut().write_message_batch([Ping(1), Ping(2)]);
    app.update();
    assert_eq!(logged(), "1 1");
}

#[test]
fn listeners_miss_nothing_in_a_burst() {
    let mut app = app();
    app.add_message::<Ping>().start_coroutine(async {
        let mut messages = co::MessageListener::<Ping>::start();
        let mut events = co::EventListener::<Ping>::start();
        loop {
            log(messages.next().await.0 + events.next().await.unwrap().0);
        }
    });
    for n in 1..=3 {
        app.world_mut().write_message(Ping(n));
        app.world_mut().trigger(Ping(10 * n));
    }
    app.update();
    assert_eq!(logged(), "11 22 33");
}

#[test]
fn a_message_listener_misses_nothing_while_asleep_paused_or_held_back() {
    #[derive(Resource)]
    struct Held;

    let mut app = app();
    app.add_message::<Ping>().configure_sets(
        Update,
        CoroutineSystems.run_if(not(resource_exists::<Held>)),
    );
    let listener = app.start_coroutine(async {
        let mut pings = co::MessageListener::<Ping>::start();
        co::ticks(5).await;
        loop {
            log(pings.next().await.0);
        }
    });
    let ping = |app: &mut App, numbers: std::ops::Range<u32>| {
        for number in numbers {
            app.world_mut().write_message(Ping(number));
            app.update();
        }
    };
    ping(&mut app, 0..5);
    assert_eq!(logged(), "0 1 2 3 4");
    listener.pause();
    ping(&mut app, 5..9);
    listener.resume();
    app.insert_resource(Held);
    ping(&mut app, 9..13);
    app.world_mut().remove_resource::<Held>();
    ping(&mut app, 13..14);
    assert_eq!(logged(), "5 6 7 8 9 10 11 12 13");
}

#[test]
fn an_event_wakes_its_waiter_and_leaves_no_observer() {
    let mut app = app();
    let before = observers(&mut app);
    let mut heard = app.start_coroutine(co::event::<Ping>());
    let stopped = app.start_coroutine(co::event::<Ping>());
    assert_eq!(observers(&mut app), before + 2);
    stopped.stop_now(app.world_mut());
    app.world_mut().trigger(Ping(1));
    app.world_mut().trigger(Ping(2));
    app.update();
    assert_eq!((value(&mut heard), observers(&mut app)), (Ping(1), before));
}

#[test]
fn an_event_from_a_coroutine_arrives_in_the_same_tick() {
    let mut app = app();
    let mut heard = app.start_coroutine(co::event::<Ping>());
    app.start_coroutine(async {
        co::next_frame().await;
        co::with_world(|world| world.trigger(Ping(1)));
    });
    app.update();
    assert_eq!(value(&mut heard), Ping(1));
}

#[test]
fn an_entity_event_is_heard_only_on_its_entity() {
    let mut app = app();
    let [target, other] = [(); 2].map(|()| app.world_mut().spawn_empty().id());
    let mut heard = app.start_coroutine(co::entity_event::<Hit>(target));
    app.world_mut().trigger(Hit(other));
    app.update();
    app.world_mut().trigger(Hit(target));
    app.world_mut().despawn(target);
    app.update();
    assert_eq!(value(&mut heard), Hit(target));
}

#[test]
fn waiting_on_a_despawned_entity_gives_an_error() {
    let mut app = app();
    let target = app.world_mut().spawn_empty().id();
    let before = app.start_coroutine(co::entity_event::<Hit>(target)).claim();
    app.world_mut().despawn(target);
    let after = app.start_coroutine(co::entity_event::<Hit>(target)).claim();
    app.update();
    for mut handle in [before, after] {
        assert_eq!(
            own_error(handle.try_take().unwrap()),
            CoroutineError::NoEntity(target)
        );
    }
}

#[test]
fn a_task_on_bevys_pool_and_a_channel_from_a_thread_can_be_awaited() {
    let mut app = app();
    let (sender, receiver) = async_channel::bounded(1);
    let handle = app.start_coroutine(async {
        let task = AsyncComputeTaskPool::get().spawn(async move { receiver.recv().await });
        Ok(task.await? * 2)
    });
    app.update();
    std::thread::spawn(move || sender.try_send(21));
    assert_eq!(eventually(&mut app, handle).unwrap(), 42);
}

#[derive(Asset, TypePath)]
struct Note(Vec<u8>);

#[derive(TypePath)]
struct NoteLoader;

impl AssetLoader for NoteLoader {
    type Asset = Note;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Note> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Note(bytes))
    }
}

fn asset_app() -> App {
    app_with(|app: &mut App| {
        let root = Dir::default();
        root.insert_asset_text(Path::new("a.note"), "hello");
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        let assets = AssetPlugin {
            watch_for_changes_override: Some(false),
            ..default()
        };
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins(assets)
            .init_asset::<Note>()
            .register_asset_loader(NoteLoader);
    })
}

#[test]
fn a_loaded_asset_is_there_when_the_wait_ends() {
    let mut app = asset_app();
    let handle = app.start_coroutine(async {
        let note = co::load::<Note>("a.note").await?;
        Ok(co::with_resource(|notes: &mut Assets<Note>| {
            notes.get(&note).unwrap().0.clone()
        }))
    });
    assert_eq!(eventually(&mut app, handle).unwrap(), b"hello");
}

#[test]
fn an_asset_that_fails_to_load_is_an_error() {
    let mut app = asset_app();
    let handle = app.start_coroutine(co::load::<Note>("missing.note"));
    let error = eventually(&mut app, handle).unwrap_err();
    assert!(first_line(&error).contains("missing.note"), "{error}");
}

#[test]
fn an_asset_added_by_hand_is_ready_and_one_nobody_loads_is_an_error() {
    let (ready, ticks) = finish(&mut asset_app(), async {
        let added = co::with_resource(|notes: &mut Assets<Note>| notes.add(Note(vec![])));
        let unknown = Handle::<Note>::default();
        [
            co::asset(&added).await.is_ok(),
            co::asset(&unknown).await.is_ok(),
        ]
    });
    assert_eq!((ready, ticks), ([true, false], 0));
}

#[test]
fn assets_without_their_plugin_are_an_error() {
    let (result, _) = finish(&mut app(), co::load::<Note>("a.note"));
    assert!(first_line(&result.unwrap_err()).contains("add `AssetPlugin`"));
}
