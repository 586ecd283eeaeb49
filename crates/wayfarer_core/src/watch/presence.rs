//! Reloads an asset when one of its files goes or comes back. Bevy's watcher passes over a file
//! that is deleted or renamed.

use std::time::Duration;

use bevy::{
    asset::AssetPath,
    platform::collections::HashSet,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    time::common_conditions::on_real_timer,
};

use super::WatchedAsset;

const PERIOD: Duration = Duration::from_millis(500);

/// An asset's path, and that of a file which it is read from.
type Source = (AssetPath<'static>, AssetPath<'static>);

/// Has the files of each `A` looked for now and then, if the app takes up edits.
pub fn watch_presence<A: WatchedAsset>(app: &mut App) {
    if app.world().resource::<AssetServer>().watching_for_changes() {
        app.add_systems(Last, look_for_files::<A>.run_if(on_real_timer(PERIOD)));
    }
}

/// Each search is handed the files that the one before it found absent.
fn look_for_files<A: WatchedAsset>(
    server: Res<AssetServer>,
    assets: Res<Assets<A>>,
    mut search: Local<Option<Task<HashSet<Source>>>>,
) {
    let Some(absent) = search.as_mut().map_or(Some(default()), check_ready) else {
        return;
    };
    let mut sources = Vec::new();
    for (id, asset) in assets.iter() {
        if let Some(path) = server.get_path(id).map(AssetPath::into_owned) {
            let files = asset.parts().iter().chain([&path]);
            sources.extend(files.map(|file| (path.clone(), file.clone())));
        }
    }
    *search = Some(IoTaskPool::get().spawn(reload_changed(server.clone(), sources, absent)));
}

async fn reload_changed(
    server: AssetServer,
    sources: Vec<Source>,
    were_absent: HashSet<Source>,
) -> HashSet<Source> {
    let mut absent = HashSet::new();
    for (asset, file) in sources {
        if let Ok(folder) = server.get_source(file.source().clone())
            && folder.reader().read(file.path()).await.is_err()
        {
            absent.insert((asset, file.clone()));
        }
    }
    for (asset, _) in absent.symmetric_difference(&were_absent) {
        server.reload(asset);
    }
    absent
}
