//! What `--bless` refuses.

use bevy_wayfarer::tools::{self, TestMode, Verdict};

use crate::folder::{GameFolder, WORLD};

#[test]
fn a_transcript_that_has_lost_its_win_is_not_blessed() {
    let folder = GameFolder::new(
        WORLD,
        r#"(name: "e", trigger: Command(["pray"]), actions: ["say No."])"#,
    );
    let (path, text) = (
        folder.path().join("a.transcript"),
        "> pray\n= score 5, won\n",
    );
    let bless = || tools::test(|app| folder.set_up(app), &[&path], TestMode::Bless).unwrap();
    folder.write("a.transcript", text);
    assert!(matches!(bless().transcripts[0].1, Verdict::Broken(_)));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);

    folder.write("a.transcript", "> pray\n");
    assert!(matches!(bless().transcripts[0].1, Verdict::Blessed));
}
