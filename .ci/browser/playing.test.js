// `.ci/game` and the demos, played from their packs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { DESKTOP, PHONE, PHONE_SCREEN, Player, launch, serve } from "./player.js";

const { origin, site } = await serve();
const [computer, phone] = [await launch(), await launch(PHONE_SCREEN)];
const closeAll = () => Promise.all([computer, phone].flatMap((it) => it.contexts()).map((it) => it.close()));
afterEach(closeAll);
after(() => Promise.all([computer.close(), phone.close()]));

async function begin(player, url = site("test")) {
  await player.page.goto(url);
  await player.expect("menu: Window Test");
}

async function talkAndGoIn(player) {
  await player.press("focus: Map", "Enter");
  await player.press("Tea or coffee?", "Space");
  await player.expect("page typed");
  await player.press("prompt: Some(Choice", "Space");
  await player.press("narration: Ada pours the coffee.", "ArrowDown", "Space");
  await player.page.keyboard.down("ArrowRight");
  await player.expect("room: hall");
  await player.page.keyboard.up("ArrowRight");
  await player.expect("narration: All is still.");
}

async function openSaveMenu(player) {
  await player.press("menu: Paused", "Escape");
  await player.press("menu: Save", "ArrowDown", "ArrowDown", "Enter");
}

async function sip(player, drink) {
  await player.press("focus: Text", "Tab");
  await player.press(`narration: You sip ${drink}.`, ..."sip", "Enter");
  await player.press("focus: Map", "Tab");
}

function logSound() {
  window.AudioContext = class extends AudioContext {
    constructor(...options) {
      super(...options);
      console.log(`sound: ${this.state}`);
    }
  };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...when) {
    if (this.buffer.getChannelData(0).some(Boolean)) window.hasSounded ||= this.context.state === "running";
    start.apply(this, when);
  };
}

test("by keys: a talk with a sound, a door, a save, a new key, a new upload, and Continue", async () => {
  const player = await Player.open(computer, DESKTOP);
  await player.page.addInitScript(logSound);
  await player.page.goto(site("test"));
  await player.expect("sound: suspended");
  await player.expect("menu: Window Test");
  await talkAndGoIn(player);
  await player.page.waitForFunction(() => window.hasSounded);
  await openSaveMenu(player);
  await player.press("narration: Saved", "Enter");
  await player.press("menu: Paused", "Escape");
  await player.press("menu: Keys", "ArrowUp", "ArrowUp", "ArrowUp", "Enter");
  await player.press("menu: Inventory", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "Enter");
  await player.press("menu: Keys", "b");

  await begin(player, site("test", 2));
  await player.press("room: hall", "Enter");
  await sip(player, "coffee");
  await player.press("menu: Inventory", "b");

  // Another game on the same host has none of this, so its first row is "New game".
  await player.page.goto(site("cloak"));
  await player.expect("menu: Cloak");
  await player.press("focus: Text", "Enter");
  await player.press('Not loaded: there is no save named "1"', ..."load 1", "Enter");
  assert.deepEqual(player.errors, []);
});

test("by touch, in a frame: a talk, a door, a save, a reload, Continue, and typing", async () => {
  const player = await Player.open(phone, PHONE);
  await begin(player, `${origin}/frame?${site("test")}`);
  await player.tap("focus: Map", 195, 334);
  await player.tap("Tea or coffee?", 195, 285);
  await player.expect("page typed");
  await player.tap("prompt: Some(Choice", 195, 100);
  await player.tap("narration: Ada pours the coffee.", 290, 496);
  await player.drag("room: hall", { x: 100, y: 200 }, { x: 150, y: 200 });
  await player.expect("narration: All is still.");
  await player.tapButton("menu: Paused", "Menu");
  await player.tap("menu: Save", 195, 301);
  await player.tapButton("narration: Saved", "OK");

  await player.page.reload();
  await player.expect("menu: Window Test");
  await player.tap("room: hall", 195, 317);
  await player.tapButton("focus: Text", "Type");
  await player.type("narration: You sip coffee.", "sip");
  await player.tapButton("focus: Map", "Map");
  // A tablet may have a keyboard too.
  await player.press("menu: Paused", "Escape");
  assert.deepEqual(player.errors, []);
});

test("full storage is said, and keeps the earlier save", async () => {
  const player = await Player.open(computer, DESKTOP);
  await begin(player);
  await player.press("focus: Map", "Enter");
  await openSaveMenu(player);
  await player.press("narration: Saved", "Enter");
  await player.page.evaluate(() => {
    for (let [size, name] = [1 << 22, 0]; size > 0; name++) {
      try {
        localStorage.setItem(name, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await begin(player);
  await player.press("narration: Loaded", "Enter");
  await player.press("Tea or coffee?", "Space");
  await openSaveMenu(player);
  await player.press("menu: Replace?", "Enter");
  await player.press("Not saved: the browser's storage is full.", "Enter");
  await player.shoot("full");

  await begin(player);
  await player.press("narration: Loaded", "Enter");
  await sip(player, "nothing");
});

test("without storage, a save goes to a file, and opens in the page and on the desktop", async () => {
  const player = await Player.open(computer, DESKTOP);
  await player.page.addInitScript(() => {
    const refuse = () => { throw new DOMException("Access is denied", "SecurityError"); };
    Object.defineProperty(window, "localStorage", { get: refuse });
  });
  await begin(player);
  await talkAndGoIn(player);
  await openSaveMenu(player);
  await player.press("Not saved: the browser does not let this page store anything.", "Enter");
  await player.shoot("refused");
  const downloading = player.page.waitForEvent("download");
  await player.press("narration: Saved", "ArrowUp", "ArrowUp", "Enter");
  const download = await downloading;
  const saves = join(process.env.OUT, "saves");
  const name = download.suggestedFilename();
  await download.saveAs(join(saves, name));

  const input = `load ${name.replace(".save.ron", "")}\nsip\n`;
  assert.match(execFileSync(process.env.WAYFARER, ["play", "../game", "--save-dir", saves], { input }).toString(), /You sip coffee/);

  await begin(player);
  await player.press("menu: Load", "ArrowDown", "Enter");
  for (const [file, sign] of [["package.json", "Not loaded"], [join(saves, name), "room: hall"]]) {
    const choosing = player.page.waitForEvent("filechooser");
    await player.page.keyboard.press("Enter");
    await (await choosing).setFiles(file);
    await player.expect(sign);
  }
  await sip(player, "coffee");
});

test("the page shows progress, and says what is missing", async () => {
  const { page } = await Player.open(computer, DESKTOP);
  const asking = new Promise((asked) => page.route("**/hall.tmx*", asked));
  await page.goto(site("test"));
  await page.waitForFunction(() => document.querySelector("progress").position > 0.5);
  await (await asking).fulfill({ status: 404 });
  await page.getByText("assets/hall.tmx: the server answered 404").waitFor();

  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.reload();
  await page.getByText("This game needs WebGL 2").waitFor();
});

test("the page says when drawing has failed", async () => {
  const player = await Player.open(computer, DESKTOP);
  // The window does not fit in such a texture.
  await player.page.addInitScript(() => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 256 : getParameter.call(this, name);
    };
  });
  await player.page.goto(site("test"));
  await player.page.getByText("The game has stopped").waitFor();
});

for (const game of ["demo", "mill"]) {
  for (const [name, browser, device] of [["desktop", computer, DESKTOP], ["phone", phone, PHONE]]) {
    test(`${game} opens without errors on a ${name}`, async () => {
      const player = await Player.open(browser, device);
      await player.page.goto(site(game));
      await player.expect("menu: The");
      await player.shoot(`${game}-${name}-title`);
      await (name === "phone" ? player.tapButton("page typed", "OK") : player.press("page typed", "Enter"));
      await player.shoot(`${game}-${name}`);
      assert.deepEqual(player.errors, []);
    });
  }
}
