// Serves the packed sites, and plays one in Chromium by the signs in the view's debug log.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE = Number(process.env.BROWSER_TEST_PATIENCE ?? 120) * 1000;
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

// Each site is below a long path, as on itch.io. `/frame?URL` is a page that has another in a frame.
export async function serve() {
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const file = join(process.env.OUT, "sites", decodeURIComponent(pathname).replace(/^\/html\/\d+ a\//, ""));
    if (pathname === "/frame") {
      const frame = `<meta name="viewport" content="width=device-width"><iframe src="${search.slice(1)}" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0">`;
      return response.setHeader("content-type", "text/html").end(frame);
    }
    const bytes = await readFile(file).catch(() => undefined);
    response.writeHead(bytes ? 200 : 403, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(bytes);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.unref().address().port}`;
  return { origin, site: (name, upload = 1) => `${origin}/html/${upload}%20a/${name}/index.html?log=warn,wayfarer_view=debug` };
}

// Under Playwright's emulation alone, a canvas is told a wrong size in device pixels.
export const PHONE_SCREEN = "--force-device-scale-factor=2";

export function launch(...args) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--autoplay-policy=document-user-activation-required", ...args],
  });
}

export class Player {
  log = [];
  errors = [];

  static async open(browser, device) {
    const player = new Player();
    player.page = await (await browser.newContext(device)).newPage();
    player.page.setDefaultTimeout(PATIENCE);
    player.page.on("console", (message) => {
      player.log.push(message.text());
      if (message.text().includes("ERROR")) player.errors.push(message.text());
    });
    player.page.on("pageerror", (error) => player.errors.push(String(error)));
    return player;
  }

  // The game's own document.
  frame() {
    return this.page.frames().at(-1);
  }

  // Each line of the log counts once, so signs must come in the order in which they are expected.
  async expect(sign) {
    for (const start = Date.now(); Date.now() - start < PATIENCE; await sleep(50)) {
      const at = this.log.findIndex((line) => line.includes(sign));
      if (at >= 0) return this.log.splice(0, at + 1).at(-1);
    }
    throw new Error(`no "${sign}" in:\n${[...this.log, ...this.errors].join("\n")}`);
  }

  // Lets the view lay out and draw what it has just opened.
  async settle(frames = 6) {
    await this.page.evaluate(async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    }, frames);
  }

  async press(sign, ...keys) {
    await this.settle(2);
    for (const key of keys) await this.page.keyboard.press(key);
    await this.expect(sign);
  }

  async tap(sign, x, y) {
    await this.settle();
    await this.page.touchscreen.tap(x, y);
    await this.expect(sign);
  }

  async tapButton(sign, name) {
    await this.settle(2);
    await this.frame().getByRole("button", { name, exact: true }).tap();
    await this.expect(sign);
  }

  // Keeps the finger down until the sign.
  async drag(sign, from, to) {
    const session = await this.page.context().newCDPSession(this.page);
    const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", from);
    await touch("touchMove", to);
    await this.expect(sign);
    await touch("touchEnd");
  }

  async type(sign, line) {
    await this.frame().getByRole("textbox").tap();
    await this.page.keyboard.insertText(line);
    await this.press(sign, "Enter");
  }

  async shoot(name) {
    await this.settle();
    return this.page.screenshot({ path: join(process.env.OUT, `${name}.png`), scale: "css" });
  }
}
