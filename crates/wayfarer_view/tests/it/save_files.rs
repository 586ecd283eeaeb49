//! A save that is dropped on the window, as one from a browser is.

use std::fs;

use bevy::prelude::*;
use wayfarer_game::SaveGameExt;

use crate::support::*;

fn drop_file(session: &mut Session, name: &str, text: &str) {
    let (window, path_buf) = (session.window().0, session.folder.path().join(name));
    fs::write(&path_buf, text).unwrap();
    (session.app.world_mut()).write_message(FileDragAndDrop::DroppedFile { window, path_buf });
    session.run(3);
}

#[test]
fn a_dropped_save_is_loaded_after_asking_and_can_be_undone() {
    let mut session = Session::with_events("");
    let save = session.app.world().save_game().unwrap();
    session.send("north");
    drop_file(&mut session, "café-web.save (1).ron", &save);
    assert_eq!(session.room(), "inn");
    session.click("Load");
    assert_eq!(session.room(), "quay");
    session.send("undo");
    assert_eq!(session.room(), "inn");
}

#[test]
fn a_damaged_save_is_refused_in_sight_and_other_files_are_left_alone() {
    let mut session = Session::with_events("");
    drop_file(&mut session, "photo.png", "");
    session.assert_hides("Load?");
    drop_file(&mut session, "a.save.ron", "(");
    session.click("Load");
    session.assert_shows("Not loaded: the save is damaged");
}
