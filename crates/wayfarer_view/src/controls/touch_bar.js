// The page's side of `touch_bar.rs`.

const pressed = [];
const lines = [];

const bar = document.createElement("form");
bar.id = "wayfarer-bar";
bar.style.cssText = "flex: none; gap: 6px; padding: 6px";

// Under 16 pixels, iOS zooms in on a field.
const CONTROL = `min-width: 0; height: 44px; box-sizing: border-box; padding: 0 8px; border: 1px solid var(--border);
  border-radius: 6px; background: none; color: inherit; font: 16px sans-serif; touch-action: manipulation;`;

const field = document.createElement("input");
field.style.cssText = `${CONTROL} flex: 4 0 50%`;
field.hidden = true;
field.maxLength = 400;
field.spellcheck = false;
field.autocomplete = "off";
field.autocapitalize = "none";
field.enterKeyHint = "send";
bar.append(field);
bar.addEventListener("submit", (event) => {
  event.preventDefault();
  lines.push(field.value.trim());
  field.value = "";
});

const buttons = [];

function show(isShown) {
  bar.style.display = isShown ? "flex" : "none";
}

show(matchMedia("(pointer: coarse)").matches);
// Not as the finger comes down, or the game would move from under it.
addEventListener("pointerup", (event) => event.pointerType === "touch" && show(true), true);
addEventListener("keydown", (event) => event.target instanceof HTMLCanvasElement && show(false), true);

export function is_shown() {
  return bar.style.display !== "none";
}

// An empty label hides its button.
export function set_buttons(labels) {
  labels.forEach((label, index) => {
    if (!buttons[index]) {
      buttons[index] = document.createElement("button");
      buttons[index].type = "button";
      buttons[index].style.cssText = `${CONTROL} flex: 1 1 auto; overflow: hidden; text-overflow: ellipsis; white-space: nowrap`;
      // The keys must go on reaching the game.
      buttons[index].addEventListener("mousedown", (event) => event.preventDefault());
      buttons[index].addEventListener("click", () => pressed.push(index));
      field.before(buttons[index]);
    }
    buttons[index].textContent = label;
    buttons[index].hidden = !label;
  });
  if (!bar.isConnected) document.body.append(bar);
}

export function set_field(hint) {
  if (hint === undefined && document.activeElement === field) document.querySelector("canvas")?.focus();
  field.hidden = hint === undefined;
  field.placeholder = field.ariaLabel = hint ?? "";
}

export function set_colours(panel, border, text) {
  bar.style.background = panel;
  bar.style.color = text;
  bar.style.setProperty("--border", border);
}

export function take_button() {
  return pressed.shift();
}

export function take_line() {
  return lines.shift();
}
