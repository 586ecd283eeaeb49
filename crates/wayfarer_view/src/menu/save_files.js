// The page's side of `save_files.rs`.

let chosen;

// Gives the name of the file. It has the time, since a browser would rename a second file of one name.
export function download(prefix, text) {
  const name = `${prefix}${new Date().toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "")}.save.ron`;
  const link = document.createElement("a");
  // Some browsers add `.txt` to the name of a file of text.
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return name;
}

let chooser;

export function open_chooser(mostBytes) {
  chooser?.remove();
  // On iOS, an input that is outside the document may never hear of the choice.
  chooser = document.body.appendChild(document.createElement("input"));
  chooser.type = "file";
  chooser.hidden = true;
  chooser.addEventListener("change", async ({ target: { files: [file] } }) => {
    // A file that cannot be read is then refused as a damaged save.
    const bytes = await file.slice(0, mostBytes).arrayBuffer().catch(() => []);
    chosen = { name: file.name, bytes: new Uint8Array(bytes) };
  });
  chooser.click();
}

export function chosen_name() {
  return chosen?.name;
}

export function take_chosen_bytes() {
  const { bytes } = chosen;
  chosen = undefined;
  return bytes;
}
