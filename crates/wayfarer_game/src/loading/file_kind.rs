//! What a file's name says that it holds.
//!
//! To add a built-in kind, name it here, watch its files in `GameFiles`, and check them in
//! `analysis`. A game adds its own with [`FileKindAppExt`](super::FileKindAppExt).

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Game,
    World,
    Events,
    Texts,
}

impl FileKind {
    /// By the word before the extension, as in `quay.events.ron` or `world.json`.
    pub fn of(path: &str) -> Option<Self> {
        match path
            .rsplit(['.', '/', '\\'])
            .nth(1)?
            .to_ascii_lowercase()
            .as_str()
        {
            "game" => Some(Self::Game),
            "world" => Some(Self::World),
            "events" => Some(Self::Events),
            "texts" => Some(Self::Texts),
            _ => None,
        }
    }
}
