//! Builds the program that plays a game in a browser, with Cargo and `wasm-bindgen`.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::UNIX_EPOCH,
};

use super::function_order;
use crate::{naming, output::note};

const TARGET: &str = "wasm32-unknown-unknown";
/// Cargo keeps a package's source where it built it from: a checkout, or its own download.
const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
/// For the smallest download.
const PROFILE: [(&str, &str); 3] = [
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "z"),
    ("CARGO_PROFILE_RELEASE_LTO", "fat"),
    ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"),
];

/// The folder with the runtime for any game made of data. It is built once for each `wayfarer`.
pub fn stock() -> io::Result<PathBuf> {
    let cache = (env::var_os("WAYFARER_CACHE_DIR").filter(|it| !it.is_empty()))
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("wayfarer")))
        .ok_or_else(|| io::Error::other("there is no cache folder; set WAYFARER_CACHE_DIR"))?;
    let cache = std::path::absolute(cache)?.join("web");
    let installed = env::current_exe()?.metadata()?.modified()?;
    let stamp = installed.duration_since(UNIX_EPOCH).unwrap_or_default();
    let runtime = cache.join(format!("runtime-{}", stamp.as_millis()));
    if runtime.is_dir() {
        return Ok(runtime);
    }
    fs::create_dir_all(&cache).map_err(naming(&cache))?;
    let program = build(&cache.join("target"))?;
    for entry in fs::read_dir(&cache)?.flatten() {
        if entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(b"runtime-")
            && entry.path() != runtime
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    // It gets its name only when it is whole.
    let partial = tempfile::tempdir_in(&cache)?;
    bind(&program, partial.path())?;
    match fs::rename(partial.path(), &runtime) {
        Err(error) if !runtime.is_dir() => Err(naming(&runtime)(error)),
        _ => Ok(runtime),
    }
}

fn build(target_folder: &Path) -> io::Result<PathBuf> {
    if !Path::new(SOURCE).join("Cargo.toml").is_file() {
        return Err(io::Error::other(format!(
            "the web runtime is built from Wayfarer's source, which is no longer in {SOURCE}; install `wayfarer` again"
        )));
    }
    require_tools()?;
    note("Building the web runtime. The first time, this takes ten minutes or more.\n");
    let mut cargo = Command::new("cargo");
    cargo
        .args(["build", "--release", "--locked", "--target", TARGET])
        .args(["--package", env!("CARGO_PKG_NAME"), "--bin", "wayfarer_web"])
        .args(["--no-default-features", "--features", "web_runtime"])
        .current_dir(SOURCE)
        .env("CARGO_TARGET_DIR", target_folder)
        .envs(PROFILE);
    if !cargo.status()?.success() {
        return Err(io::Error::other("Cargo could not build the web runtime"));
    }
    Ok(target_folder.join(TARGET).join("release/wayfarer_web.wasm"))
}

/// Names all that is missing at once, before the long build.
fn require_tools() -> io::Result<()> {
    let Some(library) = ask("rustc", &["--print", "target-libdir", "--target", TARGET]) else {
        let help = "the web runtime needs Rust: install it from https://rustup.rs, and then run";
        return Err(io::Error::other(format!(
            "{help} `rustup target add {TARGET}`"
        )));
    };
    let mut missing = Vec::new();
    if !Path::new(&library).is_dir() {
        missing.push(format!("`rustup target add {TARGET}`"));
    }
    // The tool must be of exactly the version of the library.
    let id = ask("cargo", &["pkgid", "wasm-bindgen"]).unwrap_or_default();
    let (_, version) = (id.rsplit_once('@'))
        .ok_or_else(|| io::Error::other(format!("Cargo cannot read the package in {SOURCE}")))?;
    let found = ask("wasm-bindgen", &["--version"]).unwrap_or_default();
    if !found.split_whitespace().any(|it| it == version) {
        missing.push(format!(
            "`cargo install wasm-bindgen-cli --version {version}`"
        ));
    }
    if missing.is_empty() {
        return Ok(());
    }
    let commands = missing.join(" and ");
    Err(io::Error::other(format!(
        "the web runtime needs a tool that is missing; run {commands}"
    )))
}

/// What a tool prints, if it is there and succeeds.
fn ask(tool: &str, args: &[&str]) -> Option<String> {
    let mut command = Command::new(tool);
    let output = command
        .args(args)
        .current_dir(SOURCE)
        .stderr(Stdio::null())
        .output();
    let output = output.ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Writes `runtime.js` and `runtime_bg.wasm` for a program to the folder `out`.
pub fn bind(program: &Path, out: &Path) -> io::Result<()> {
    let mut command = Command::new("wasm-bindgen");
    command
        .args([
            "--target",
            "web",
            "--no-typescript",
            "--out-name",
            "runtime",
        ])
        .args(["--remove-name-section", "--remove-producers-section"])
        .arg("--out-dir")
        .args([out, &std::path::absolute(program)?]);
    match command.status() {
        Ok(status) if status.success() => {
            let path = out.join("runtime_bg.wasm");
            let sorted = function_order::sort(&fs::read(&path)?).map_err(io::Error::other);
            fs::write(path, sorted.map_err(naming(program))?)
        }
        Ok(_) => Err(naming(program)(io::Error::other(
            "`wasm-bindgen` refused it",
        ))),
        Err(error) => Err(io::Error::other(format!(
            "`wasm-bindgen` cannot be run ({error}); run `cargo install wasm-bindgen-cli --version VERSION`, \
             with the version that `cargo pkgid wasm-bindgen` shows in your project"
        ))),
    }
}
