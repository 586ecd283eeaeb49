//! The difference between two values, so that undo need not keep whole copies.

use std::{collections::BTreeMap, iter};

/// Turns a later value back into an earlier one. See [`SavedPart::into_patch`].
///
/// [`SavedPart::into_patch`]: super::SavedPart::into_patch
pub struct Patch<T>(Box<dyn FnOnce(T) -> T + Send + Sync>);

impl<T> std::fmt::Debug for Patch<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Patch").finish_non_exhaustive()
    }
}

impl<T: Send + Sync + 'static> Patch<T> {
    /// A patch that calls `revert` with the later value.
    pub fn new(revert: impl FnOnce(T) -> T + Send + Sync + 'static) -> Self {
        Self(Box::new(revert))
    }

    /// Keeps all of the earlier value.
    pub fn whole(earlier: T, _later: &T) -> Self {
        Self::new(|_| earlier)
    }

    /// Gives the earlier value. `later` must equal the value that the patch was made against.
    pub fn apply(self, later: T) -> T {
        self.0(later)
    }
}

impl<T: PartialEq + Send + Sync + 'static> Patch<Vec<T>> {
    /// Keeps the elements that were removed, and a patch made by `element` for each that changed.
    pub fn of_list(mut earlier: Vec<T>, later: &[T], element: fn(T, &T) -> Patch<T>) -> Self {
        let same = |(a, b): &(&T, &T)| a == b;
        let start = iter::zip(&earlier, later).take_while(same).count();
        let from_end = iter::zip(earlier[start..].iter().rev(), later[start..].iter().rev());
        let tail = from_end.take_while(same).count();
        earlier.truncate(earlier.len() - tail);
        let later_end = later.len() - tail;

        let paired = earlier.len().min(later_end);
        let removed: Box<[T]> = earlier.drain(paired..).collect();
        let changed: Box<[_]> = (iter::zip(earlier, later).enumerate().skip(start))
            .filter(|(_, (before, after))| before != *after)
            .map(|(at, (before, after))| (at, element(before, after)))
            .collect();
        Self::new(move |mut list| {
            list.splice(paired..later_end, removed);
            let mut changed = changed.into_iter().peekable();
            let revert = |(at, value)| match changed.next_if(|(changed, _)| *changed == at) {
                Some((_, patch)) => patch.apply(value),
                None => value,
            };
            list.into_iter().enumerate().map(revert).collect()
        })
    }
}

impl<K, V> Patch<BTreeMap<K, V>>
where
    K: Clone + Ord + Send + Sync + 'static,
    V: PartialEq + Send + Sync + 'static,
{
    /// Keeps the entries that were removed, and a patch made by `value` for each that changed.
    pub fn of_map(
        earlier: BTreeMap<K, V>,
        later: &BTreeMap<K, V>,
        value: fn(V, &V) -> Patch<V>,
    ) -> Self {
        let (mut added, mut changed, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        let mut later = later.iter().peekable();
        for (key, before) in earlier {
            while let Some((new, _)) = later.next_if(|(other, _)| **other < key) {
                added.push(new.clone());
            }
            match later.next_if(|(other, _)| **other == key) {
                Some((_, after)) if *after == before => {}
                Some((_, after)) => changed.push((key, value(before, after))),
                None => removed.push((key, before)),
            }
        }
        added.extend(later.map(|(new, _)| new.clone()));
        Self::new(move |mut map| {
            for key in added {
                map.remove(&key);
            }
            for (key, patch) in changed {
                let after = map.remove(&key).expect("the later map had this key");
                map.insert(key, patch.apply(after));
            }
            map.extend(removed);
            map
        })
    }
}
