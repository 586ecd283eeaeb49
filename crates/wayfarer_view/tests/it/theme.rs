use std::fs;

use bevy::prelude::*;
use wayfarer_view::Theme;

use crate::support::*;

fn themed(theme: &str) -> String {
    format!(r#"(files: ["a.world.ron"], theme: ({theme}))"#)
}

#[test]
fn a_game_file_sets_the_theme_and_an_edit_takes_it_back() {
    let main =
        themed(r##"accent: "#00ff00", dialogue_lines: 5, text_scale: 1.5, font: "own.ttf""##);
    let folder = game(ROOMS, "", &[("main.game.ron", &main)]);
    let font = include_bytes!("../../fonts/JetBrainsMono-Regular.ttf");
    fs::write(folder.path().join("own.ttf"), font).unwrap();
    let (mut play, default) = (Session::open(folder, untitled()), Theme::default());
    play.run_until(|play| play.resource::<Theme>().font != default.font);
    let theme = play.resource::<Theme>();
    assert_eq!(theme.accent, Color::srgb_u8(0, 255, 0));
    assert_eq!((theme.dialogue_lines, theme.text_scale), (5, 1.5));
    assert_eq!(theme.panel, default.panel);

    fs::write(
        play.folder.path().join("main.game.ron"),
        themed("dialogue_lines: 5"),
    )
    .unwrap();
    play.resource::<AssetServer>().reload("main.game.ron");
    play.run_until(|play| play.resource::<Theme>().accent == default.accent);
    let theme = play.resource::<Theme>();
    assert_eq!((&theme.font, theme.dialogue_lines), (&default.font, 5));
}

#[test]
fn a_font_that_is_missing_leaves_the_words_readable() {
    let main = themed(r#"font: "none.ttf""#);
    let mut play = Session::open(game(ROOMS, "", &[("main.game.ron", &main)]), untitled());
    play.run(20);
    assert_eq!(play.resource::<Theme>().font, Theme::default().font);
}
