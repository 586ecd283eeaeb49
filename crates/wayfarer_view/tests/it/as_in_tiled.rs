//! Compares the view's pictures of maps with those of Tiled's `tmxrasterizer`.
//!
//! These need a graphics driver, such as Mesa's software one, and Debian's `tiled`:
//! `cargo test --tests as_in_tiled::our -- --ignored`. Both pictures are left in `target/tmp/as_in_tiled`.

mod maps;
mod renderer;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use image::{Rgb, RgbImage, RgbaImage};

use renderer::Renderer;

/// Two pixels count as the same if no channel differs by more than this, out of 255.
const SHADE: u8 = 4;
/// The share of pixels that may differ. Tiled and a GPU round the edges of turned pictures differently.
const SHARE: f64 = 0.002;

fn run(folder: &Path, program: &str, args: &[&str]) {
    let mut command = Command::new(program);
    command
        .args(args)
        .current_dir(folder)
        .env("QT_QPA_PLATFORM", "offscreen");
    // Tiled would otherwise read and write the user's own settings.
    command.env("XDG_CONFIG_HOME", folder.join("settings"));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{program} {args:?}: {output:?}");
}

fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("as_in_tiled")
        .join(name);
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Tiled's picture of a map, on black.
fn by_tiled(folder: &Path, map: &str) -> RgbImage {
    let name = format!("{map}.tiled.png");
    run(folder, "tmxrasterizer", &["--no-smoothing", map, &name]);
    let picture: RgbaImage = image::open(folder.join(name)).unwrap().into();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [r, g, b, a] = picture[(x, y)].0;
        Rgb([r, g, b].map(|it| (u16::from(it) * u16::from(a) / 255) as u8))
    })
}

/// The share of `ours` that differs from `theirs`, which is larger where a layer has an offset.
fn difference(ours: &RgbImage, theirs: &RgbImage) -> f64 {
    let differs = |(x, y, pixel): &(u32, u32, &Rgb<u8>)| {
        (pixel.0.iter().zip(theirs[(*x, *y)].0)).any(|(a, b)| a.abs_diff(b) > SHADE)
    };
    ours.enumerate_pixels().filter(differs).count() as f64 / ours.pixels().len() as f64
}

#[test]
#[ignore = "needs a graphics driver and Tiled"]
fn our_maps_look_the_same_as_xml_and_as_json() {
    let folder = fresh_folder("ours");
    maps::write_pictures(&folder);
    let mut renderer = Renderer::new(&folder);
    let mut faults = Vec::new();
    for (name, text, as_tiled_1_8_takes_it) in maps::all() {
        let (xml, json) = (format!("{name}.tmx"), format!("{name}.tmj"));
        fs::write(folder.join(&xml), &text).unwrap();
        let mut files = vec![&xml];
        let expected = match as_tiled_1_8_takes_it {
            Some(same) => {
                fs::write(folder.join("same.tmx"), same).unwrap();
                by_tiled(&folder, "same.tmx")
            }
            None => {
                run(&folder, "tiled", &["--export-map", "json", &xml, &json]);
                files.push(&json);
                by_tiled(&folder, &xml)
            }
        };
        for file in files {
            let share = difference(&renderer.draw(file), &expected);
            println!("{file}: {:.3}% differs", 100.0 * share);
            faults.extend((share > SHARE).then(|| file.clone()));
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// Prints how far each map in the folder `OTHER_MAPS` differs, and leaves both pictures beside it.
/// Tiled also draws the outlines of shapes, so the pictures are for a person to judge.
#[test]
#[ignore = "needs a graphics driver, Tiled and a folder of maps"]
fn other_maps_load() {
    let folder = PathBuf::from(std::env::var("OTHER_MAPS").unwrap());
    let (mut renderer, mut folders) = (Renderer::new(&folder), vec![folder.clone()]);
    while let Some(next) = folders.pop() {
        for path in fs::read_dir(next).unwrap().map(|it| it.unwrap().path()) {
            let is_map = |text: String| text.contains("orthogonal") && text.contains("layer");
            if path.is_dir() {
                folders.push(path);
            } else if fs::read_to_string(&path).is_ok_and(is_map) {
                let map = path.strip_prefix(&folder).unwrap().to_str().unwrap();
                let (ours, theirs) = (renderer.draw(map), by_tiled(&folder, map));
                println!("{map}: {:.3}% differs", 100.0 * difference(&ours, &theirs));
            }
        }
    }
}
