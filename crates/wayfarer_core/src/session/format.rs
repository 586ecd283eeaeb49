//! The save file: a header around the parts of a snapshot.

use std::{collections::BTreeMap, fmt::Write};

use bevy::prelude::*;
use ron::value::RawValue;
use serde::Deserialize;

use super::{Session, SessionHooks};
use crate::{
    CurrentRoom, Id,
    internal::{MAX_FILE_BYTES, SnapshotInternals, Source},
    save::{SaveError, Snapshot},
};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SaveFile {
    format: u32,
    pub game: String,
    pub room: Option<Id>,
    pub turn: u64,
    /// Someone who edits a save on purpose removes it.
    checksum: Option<u32>,
    pub state: BTreeMap<String, Box<RawValue>>,
}

/// All that a save of any format is sure to have.
#[derive(Deserialize)]
struct Header {
    format: u32,
    game: Option<String>,
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
}

/// Refuses to replace a save of a newer format, or of a game with another title, damaged or not.
pub(super) fn check_replaceable(bytes: &[u8], title: &str) -> Result<(), SaveError> {
    let Ok(source) = Source::decode("save", bytes) else {
        return Ok(());
    };
    match options().from_str(source.text()) {
        Ok(Header { format, .. }) if format > FORMAT => Err(SaveError::TooNew(format)),
        Ok(Header {
            game: Some(game), ..
        }) if game != title => Err(SaveError::OtherGame(game)),
        _ => Ok(()),
    }
}

pub(super) fn write(world: &World) -> Result<String, SaveError> {
    let save = SaveFile {
        format: FORMAT,
        game: world.resource::<Session>().title()?.into(),
        room: world.resource::<CurrentRoom>().id().cloned(),
        turn: (SessionHooks::of(world).turn)(world),
        checksum: None,
        state: Snapshot::capture(world)?.to_ron()?,
    };
    save.to_text()
}

impl SaveFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, SaveError> {
        let source =
            Source::decode("save", bytes).map_err(|problem| SaveError::Damaged(problem.message))?;
        match options().from_str::<Self>(source.text()) {
            Ok(save) if save.format > FORMAT => Err(SaveError::TooNew(save.format)),
            Ok(save) if save.checksum.is_none_or(|sum| sum == save.checksum()) => Ok(save),
            Ok(_) => Err(SaveError::Damaged("its checksum does not match".into())),
            Err(error) => Err(match options().from_str(source.text()) {
                Ok(Header { format, .. }) if format > FORMAT => SaveError::TooNew(format),
                _ => SaveError::Damaged(format!("at line {}: {}", error.span.end.line, error.code)),
            }),
        }
    }

    pub fn to_text(&self) -> Result<String, SaveError> {
        let text = self
            .to_ron()
            .map_err(|error| SaveError::Refused(error.to_string()))?;
        if text.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(SaveError::Refused(format!(
                "the save would be larger than {limit} MiB"
            )));
        }
        Ok(text)
    }

    /// Of the contents, less their indentation, so that an editor may save the file its own way.
    fn checksum(&self) -> u32 {
        let room = self.room.as_deref().unwrap_or_default();
        let header = format!("{} {} {room} {}", self.format, self.game, self.turn);
        let parts = self
            .state
            .iter()
            .flat_map(|(name, part)| [name, part.get_ron()]);
        let mut sum = crc32fast::Hasher::new();
        for line in [header.as_str()]
            .into_iter()
            .chain(parts)
            .flat_map(str::lines)
        {
            sum.update(line.trim().as_bytes());
        }
        sum.finalize()
    }

    /// Written by hand, as `ron` would not indent the parts. It ends at its last bracket, so that
    /// no part of the file is a whole save.
    fn to_ron(&self) -> ron::Result<String> {
        let (game, room) = (ron::to_string(&self.game)?, ron::to_string(&self.room)?);
        let (format, turn, checksum) = (self.format, self.turn, self.checksum());
        let mut text = format!(
            "(\n    format: {format},\n    game: {game},\n    room: {room},\n    turn: {turn},\n    checksum: {checksum},\n    state: {{\n"
        );
        for (name, part) in &self.state {
            let part = part.get_ron().replace('\n', "\n        ");
            writeln!(text, "        {}: {part},", ron::to_string(name)?)?;
        }
        Ok(text + "    },\n)")
    }
}
