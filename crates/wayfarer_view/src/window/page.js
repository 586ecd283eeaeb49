// The page's side of `page.rs`.

export function set_title(title) {
  document.title = title;
}

export function take_files() {
  const files = globalThis.wayfarerFiles;
  delete globalThis.wayfarerFiles;
  return files;
}

// A page has no environment, so `?log=` stands for `RUST_LOG`.
export function log_filter() {
  return new URLSearchParams(location.search).get("log") ?? undefined;
}
