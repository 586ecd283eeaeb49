//! A frame of the map rules, as the crowd and the map grow.

use std::{fmt::Write, io::ErrorKind, sync::Arc, time::Duration};

use bevy::prelude::*;
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use wayfarer_core::{Chance, CurrentRoom, Id, testing::TestAppExt};
use wayfarer_tiles::{Area, Habit, MapCharacter, Maps, prelude::*};

/// A square map with a pillar on every eighth tile each way.
fn map(side: i32) -> TileMap {
    let mut tiles = String::new();
    for Tile { x, y } in Area::sized(Tile::default(), side, side).tiles() {
        write!(tiles, "{},", 1 + u8::from(x % 8 == 7 && y % 8 == 7)).unwrap();
    }
    let text = format!(
        r#"<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
            <tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="2" columns="2">
                <image source="tiles.png" width="32" height="16"/>
                <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
            </tileset>
            <layer width="{side}" height="{side}"><data encoding="csv">{tiles}</data></layer>
        </map>"#
    );
    let map = TileMap::read("field.tmx", |path| match path.ends_with("field.tmx") {
        true => Ok(text.clone().into_bytes()),
        false => Err(ErrorKind::NotFound.into()),
    });
    assert!(map.problems.is_empty(), "{:?}", map.problems);
    map
}

/// A game at 60 frames a second, whose wanderers are between tiles most of the time.
fn game(side: i32, wanderers: i32) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TilesPlugin))
        .insert_resource(Chance::seeded(1))
        .set_frame_time(Duration::from_secs(1) / 60);
    let maps = Maps::from_iter([(Id::new("field"), Arc::new(map(side)))]);
    maps.install(app.world_mut());
    app.world_mut().resource_mut::<CurrentRoom>().enter("field");
    app.update();
    let mut board = app.world_mut().resource_mut::<Board>();
    for n in 0..wanderers {
        let mut wanderer = MapCharacter::new(format!("w{n}"), Tile::new(n % 32 * 8, n / 32 * 8));
        let period = Duration::from_millis(100);
        wanderer.set_habit(Habit::Wander { period, area: None });
        board.add(wanderer).unwrap();
    }
    (0..120).for_each(|_| app.update());
    let everyone = app.world().resource::<Board>().characters().iter();
    assert!(everyone.filter(|it| it.is_stepping()).count() as i32 >= wanderers / 2);
    app
}

fn wanderers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("wanderers");
    for count in [0, 100, 300, 1000] {
        let mut app = game(256, count);
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::from_parameter(count), |bencher| {
            bencher.iter(|| app.update());
        });
    }
}

fn idle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("idle_map");
    for side in [16, 256, 1024] {
        let mut app = game(side, 0);
        group.bench_function(BenchmarkId::from_parameter(side), |bencher| {
            bencher.iter(|| app.update());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = wanderers, idle
}
criterion_main!(benches);
