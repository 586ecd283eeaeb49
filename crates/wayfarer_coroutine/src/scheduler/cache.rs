use std::{any::Any, panic::Location};

type Place = Option<&'static Location<'static>>;

/// One coroutine's systems and queries, each found by its type and, optionally, where it is used.
#[derive(Default)]
pub(crate) struct Cache(Vec<(Place, Box<dyn Any + Send>)>);

impl Cache {
    pub fn take<T: Any>(&mut self, place: Place) -> Option<Box<T>> {
        let index = (self.0.iter()).position(|(at, value)| value.is::<T>() && *at == place)?;
        self.0.swap_remove(index).1.downcast().ok()
    }

    pub fn put(&mut self, place: Place, value: Box<dyn Any + Send>) {
        self.0.push((place, value));
    }
}
