use std::collections::VecDeque;

use bevy::{
    ecs::{
        change_detection::Tick,
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};

/// Reads messages in a condition or function whose lines have different parameters.
///
/// All the lines of a word share one system, so with a `MessageReader` the first would take the
/// messages of the rest. With this, each line sees every message.
///
/// ```
/// # use {bevy::prelude::*, wayfarer_events::prelude::*};
/// #[derive(Message)]
/// struct Noise(u32);
///
/// #[derive(Params)]
/// struct Heard {
///     loudness: u32,
/// }
///
/// fn heard(least: InRef<Heard>, mut noises: NewMessages<Noise>) -> bool {
///     noises.read().any(|noise| noise.0 >= least.loudness)
/// }
///
/// App::new().add_plugins((MinimalPlugins, EventsPlugin)).add_message::<Noise>().add_condition_system("heard", heard);
/// ```
#[derive(SystemParam)]
pub struct NewMessages<'w, 's, M: Message> {
    messages: Res<'w, Messages<M>>,
    /// How many messages had been written by each of some earlier runs, oldest first.
    counts: Local<'s, VecDeque<(Tick, usize)>>,
    ticks: SystemChangeTick,
}

impl<M: Message> std::fmt::Debug for NewMessages<'_, '_, M> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NewMessages").finish_non_exhaustive()
    }
}

impl<M: Message> NewMessages<'_, '_, M> {
    /// The messages since the line was last asked, oldest first.
    pub fn read(&mut self) -> impl Iterator<Item = &M> {
        let (since, now) = (self.ticks.last_run(), self.ticks.this_run());
        let oldest = self.messages.oldest_message_count();
        let written = oldest + self.messages.len();
        self.counts.retain(|&(_, count)| count > oldest);
        let seen = (self.counts.iter().rev()).find(|(tick, _)| !tick.is_newer_than(since, now));
        let unseen = seen.map_or(oldest, |it| it.1)..written;
        if self.counts.back().map_or(oldest, |it| it.1) < written {
            self.counts.push_back((now, written));
        }
        unseen.filter_map(|id| Some(self.messages.get_message(id)?.0))
    }
}
