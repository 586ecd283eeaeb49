use std::{env, fs, path::PathBuf};

use wayfarer_tiles::{Sides, TileMap};

#[test]
#[ignore = "needs a Tuxemon mod, whose folder is given by TUXEMON_MOD"]
fn every_tuxemon_map_reads_as_a_grid_with_collision() {
    let folder = PathBuf::from(env::var_os("TUXEMON_MOD").expect("set TUXEMON_MOD"));
    let files = fs::read_dir(folder.join("maps")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let (mut maps, mut fences, mut one_way, mut errors) = (0, 0, 0, 0);
    for name in names.filter(|name| name.ends_with(".tmx")) {
        let map = TileMap::read(format!("maps/{name}"), |path| fs::read(folder.join(path)));
        for problem in map.problems.iter() {
            println!(
                "{}: {:?}: {}",
                problem.place,
                problem.severity,
                problem.summary()
            );
        }
        errors += usize::from(map.problems.has_errors());
        let cells = || {
            map.grid
                .area()
                .tiles()
                .map(|tile| *map.grid.cell(tile).unwrap())
        };
        let solid = cells().filter(|cell| cell.is_solid()).count();
        assert!(solid < cells().count(), "{name} has nowhere to stand");
        let text = fs::read_to_string(folder.join("maps").join(&name)).unwrap();
        assert!(
            solid > 0 || !text.contains("\"collision\""),
            "{name} lost its collision"
        );
        fences += cells().filter(|cell| cell.fences != Sides::NONE).count();
        one_way += cells().filter(|cell| cell.endure != Sides::NONE).count();
        maps += 1;
    }
    println!("{maps} maps, {fences} tiles with a fence, {one_way} that push");
    assert_eq!(errors, 0);
    assert!(maps > 0 && fences > 0 && one_way > 0);
}
