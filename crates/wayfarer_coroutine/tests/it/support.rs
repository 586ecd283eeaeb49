use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use bevy::{ecs::error::ErrorContext, prelude::*, time::TimeUpdateStrategy};
use wayfarer_coroutine::prelude::*;

/// An app whose every update is a quarter of a second.
pub fn app() -> App {
    app_with(())
}

pub fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CoroutinePlugin))
        .add_plugins(plugins)
        .set_error_handler(record_error);
    set_frame(&mut app, Duration::from_millis(250));
    // The first update has no delta.
    app.update();
    app
}

pub fn set_frame(app: &mut App, frame: Duration) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
}

pub fn run(app: &mut App, ticks: usize) {
    (0..ticks).for_each(|_| app.update());
}

pub fn virtual_time(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

pub fn alive(app: &App) -> usize {
    app.world().resource::<Coroutines>().len()
}

#[track_caller]
pub fn ticks_until_finished(app: &mut App, coroutine: &CoroutineControl) -> usize {
    for ticks in 0..1000 {
        if coroutine.is_finished() {
            return ticks;
        }
        app.update();
    }
    panic!("{coroutine:?} never finished");
}

/// Runs `future` to its end, and gives its output and the ticks it took.
#[track_caller]
pub fn finish<T: Send + 'static>(
    app: &mut App,
    future: impl Future<Output = T> + Send + 'static,
) -> (T, usize) {
    let mut handle = app.start_coroutine(async { Ok(future.await) });
    let ticks = ticks_until_finished(app, &handle);
    (value(&mut handle), ticks)
}

#[track_caller]
pub fn value<T: 'static>(handle: &mut CoroutineHandle<T>) -> T {
    handle.try_take().expect("finished").expect("no error")
}

#[track_caller]
pub fn own_error<T>(result: Result<T>) -> CoroutineError {
    let error = result.err().expect("an error");
    *error.downcast_ref().expect("a `CoroutineError`")
}

/// Without the backtrace that some builds add.
pub fn first_line(error: &BevyError) -> String {
    error.to_string().lines().next().unwrap_or("").to_owned()
}

#[track_caller]
pub fn panic_message<R>(f: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(f)).err().expect("a panic");
    match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast_ref::<&str>().expect("text").to_string(),
    }
}

pub async fn forever() {
    std::future::pending().await
}

// Each test has a thread of its own, and the tick stays on it.
thread_local! {
    static ERRORS: RefCell<Vec<String>> = RefCell::default();
    static LOG: RefCell<Vec<String>> = RefCell::default();
}

fn record_error(error: BevyError, _: ErrorContext) {
    ERRORS.with_borrow_mut(|errors| errors.push(first_line(&error)));
}

/// What has reached Bevy's error handler since the last call.
pub fn reported() -> Vec<String> {
    ERRORS.take()
}

pub fn log(line: impl ToString) {
    LOG.with_borrow_mut(|log| log.push(line.to_string()));
}

/// What has been logged since the last call, joined by spaces.
pub fn logged() -> String {
    LOG.take().join(" ")
}

/// A cleanup that logs `line`.
pub fn log_on_cleanup(line: &'static str) -> impl Send {
    co::cleanup(move |_| log(line))
}

/// Waits forever, and logs `line` when it is stopped.
pub async fn logs_when_stopped(line: &'static str) {
    let _guard = log_on_cleanup(line);
    forever().await;
}

/// Logs `line` on each tick.
pub async fn logs_every_tick(line: &'static str) {
    loop {
        co::next_frame().await;
        log(line);
    }
}
