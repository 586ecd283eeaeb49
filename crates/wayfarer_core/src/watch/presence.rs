//! Reloads an asset when one of its files is deleted, comes late or is replaced by a rename.
//! Bevy's watcher passes over all three.

use std::time::Duration;

use bevy::{
    asset::{AssetPath, AsyncReadExt},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};

use super::WatchedAsset;
use crate::internal::read_asset_to_limit;

const PERIOD: Duration = Duration::from_millis(500);

/// A file, as it was when it was read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileVersion {
    path: AssetPath<'static>,
    /// `None` if it could not be read.
    checksum: Option<u32>,
    /// How many of its bytes count.
    limit: u64,
}

impl FileVersion {
    /// `bytes` is `None` if the file could not be read.
    pub fn new(path: AssetPath<'static>, bytes: Option<&[u8]>) -> Self {
        let checksum = bytes.map(crc32fast::hash);
        Self {
            path,
            checksum,
            limit: u64::MAX,
        }
    }

    /// For a file of which no more than `limit` bytes were read.
    pub fn of_first(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    async fn now(&self, server: &AssetServer) -> Self {
        let bytes = async {
            let source = server.get_source(self.path.source().clone()).ok()?;
            let file = source.reader().read(self.path.path()).await.ok()?;
            read_asset_to_limit(file.take(self.limit)).await.ok()
        };
        Self::new(self.path.clone(), bytes.await.as_deref()).of_first(self.limit)
    }
}

/// An asset's path, and one of its files.
type Source = (AssetPath<'static>, FileVersion);

/// Has the files of each `A` compared with it now and then, if the app takes up edits.
pub fn watch_presence<A: WatchedAsset>(app: &mut App) {
    if app.world().resource::<AssetServer>().watching_for_changes() {
        app.add_systems(Last, compare_files::<A>.run_if(on_real_timer(PERIOD)));
    }
}

/// Each search is handed the differences that the one before it found.
fn compare_files<A: WatchedAsset>(
    server: Res<AssetServer>,
    assets: Res<Assets<A>>,
    mut search: Local<Option<Task<HashSet<Source>>>>,
) {
    let Some(differences) = search.as_mut().map_or(Some(default()), check_ready) else {
        return;
    };
    let mut sources = Vec::new();
    for (id, asset) in assets.iter() {
        if let Some(path) = server.get_path(id).map(AssetPath::into_owned) {
            sources.extend(asset.files().iter().map(|it| (path.clone(), it.clone())));
        }
    }
    *search = Some(IoTaskPool::get().spawn(reload_changed(server.clone(), sources, differences)));
}

async fn reload_changed(
    server: AssetServer,
    sources: Vec<Source>,
    known: HashSet<Source>,
) -> HashSet<Source> {
    let (mut differences, mut files) = (HashSet::new(), HashMap::new());
    for (asset, then) in sources {
        if !files.contains_key(&then) {
            files.insert(then.clone(), then.now(&server).await);
        }
        if files[&then] != then {
            differences.insert((asset, files[&then].clone()));
        }
    }
    // An asset whose own file went has kept its old contents, which the file may have again.
    let has_failed =
        |asset| (server.get_path_id(asset)).is_some_and(|id| server.load_state(id).is_failed());
    let mended = known
        .difference(&differences)
        .filter(|(asset, _)| has_failed(asset));
    let changed = differences.difference(&known).chain(mended);
    for asset in changed.map(|(asset, _)| asset).collect::<HashSet<_>>() {
        server.reload(asset);
    }
    differences
}
