// Starts the built program and a browser, and does in the page what a user does.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { unzipSync } from "fflate";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const BIN = process.env.UNDERSTUDY_BIN ?? join(ROOT, "build", "bin");

/** With BACK_END=browser, the tests take the static site of `make web` in place of the program. */
export const inBrowser = process.env.BACK_END === "browser";

/** A host that knows nothing of the studio: it sends no special headers. */
export async function serveFolder(folder = join(ROOT, "dist", "web")) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
  };
  const server = createServer(({ url }, response) => {
    const file = join(folder, url.endsWith("/") ? "index.html" : basename(url));
    if (!existsSync(file)) return response.writeHead(404).end();
    response.setHeader("Content-Type", types[extname(file)] ?? "application/octet-stream");
    response.end(readFileSync(file));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return { address: `http://127.0.0.1:${server.address().port}/tools/`, stop };
}

/** Runs in the page. It sees the requests to solve of either back end, and can hold one back. */
function watchSolves() {
  const solves = (window.solves = { asked: 0, answered: 0, last: null, gate: null });
  const pass = () => {
    const { gate } = solves;
    solves.asked++;
    solves.gate = null;
    return gate;
  };
  const take = (packet) => Object.assign(solves, { last: packet, answered: solves.answered + 1 });
  const { fetch, Worker } = window;
  window.fetch = async (address, options) => {
    if (address !== "api/solve") return fetch(address, options);
    await pass();
    const reply = await fetch(address, options);
    take(await reply.clone().arrayBuffer());
    return reply;
  };
  const ids = new Set();
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => ids.has(data.id) && take(data.packet));
    }
    async postMessage(call) {
      if (call.route === "solve" && ids.add(call.id)) await pass();
      super.postMessage(call);
    }
  };
}

/** Runs in the page. Without a graphics card, drawing takes most of a test's time. */
function switchDrawing(isOn) {
  window.isDrawing = isOn;
  const { prototype } = WebGL2RenderingContext;
  for (const name of ["drawArrays", "drawElements", "drawElementsInstanced", "clear"]) {
    const draw = prototype[name];
    prototype[name] = function (...given) {
      if (window.isDrawing) draw.apply(this, given);
    };
  }
}

/** A folder with the samples and a home of its own, in which the programs run. */
export class Sandbox {
  folder = mkdtempSync(join(tmpdir(), "understudy-"));
  options = {
    cwd: this.folder,
    env: {
      ...process.env,
      UNDERSTUDY_HOME: this.path("home"),
      PATH: BIN + delimiter + process.env.PATH,
    },
  };

  constructor() {
    this.run("understudy-samples", ".");
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  write(name, bytes) {
    writeFileSync(this.path(name), bytes);
  }

  run(program, ...args) {
    return execFileSync(program, args, {
      ...this.options,
      encoding: "utf8",
      stdio: "pipe",
      timeout: 120_000,
    });
  }

  async startStudio(...args) {
    return inBrowser ? serveFolder() : this.startProgram(...args);
  }

  async startProgram(...args) {
    const server = spawn("understudy", ["studio", "--no-open", ...args], {
      ...this.options,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(server, "exit");
    const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
    assert.match(String(line), /http:/, "the studio did not start");
    const stop = async (signal = "SIGINT") => {
      server.kill(signal);
      return (await ended)[0];
    };
    return { address: line.match(/http:\S+/)[0], stop };
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** The JSON and the buffer of a GLB file. */
export function partsOf(glb) {
  const length = glb.readUInt32LE(12);
  return [JSON.parse(glb.subarray(20, 20 + length)), glb.subarray(28 + length)];
}

/** Two files hold the same clips. WebAssembly rounds otherwise than the program does. */
export function assertSameGlb(actual, expected) {
  if (!inBrowser) return assert.ok(actual.equals(expected));
  const [ours, theirs] = [actual, expected].map((glb) => {
    const [gltf, buffer] = partsOf(glb);
    return gltf.animations.flatMap(({ samplers }) =>
      samplers.map(({ output }) => {
        const { bufferView, byteOffset = 0, count, type } = gltf.accessors[output];
        const at = (gltf.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
        return Array.from({ length: count * type[3] }, (_, i) => buffer.readFloatLE(at + 4 * i));
      }),
    );
  });
  assert.equal(ours.length, theirs.length);
  for (const [track, keys] of ours.entries())
    assert.ok(
      keys.every((key, at) => Math.abs(key - theirs[track][at % theirs[track].length]) < 1e-3),
      `track ${track}`,
    );
}

export function onPath(program) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  assert.ok(executablePath, "there is no chromium on PATH; install it, or name one in $CHROMIUM");
  return chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

export class User {
  /** Script errors, breaches of the content policy, and requests that leave the server. */
  problems = [];
  /** For the pages that are opened from now on. A test that looks at no picture needs none. */
  static draws = true;

  /** On an empty page, whichever the back end. */
  static async open(browser, address) {
    const user = await User.arrive(await User.newContext(browser), address);
    if (inBrowser) {
      await user.solvedAndPaused();
      await user.button("Undo").click();
    }
    return user;
  }

  static newContext(browser) {
    return browser.newContext({
      viewport: { width: 1280, height: 720 },
      deviceScaleFactor: 0.5, // A quarter of the pixels to draw without a graphics card.
      reducedMotion: "reduce",
    });
  }

  static async arrive(context, address) {
    const user = new User();
    const page = (user.page = await context.newPage());
    await page.addInitScript(watchSolves);
    await page.addInitScript(switchDrawing, User.draws);
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => user.problems.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().includes("status of 422"))
        user.problems.push(message.text());
    });
    context.on("request", (request) => {
      if (!request.url().startsWith(address)) user.problems.push(`a request for ${request.url()}`);
    });
    await page.goto(address);
    return user;
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: typeof name === "string" });
  }

  slider(name) {
    return this.page.getByRole("slider", { name, exact: true });
  }

  sliderValues(...names) {
    return Promise.all(names.map(async (name) => Number(await this.slider(name).inputValue())));
  }

  group(name) {
    return this.page.getByRole("group", { name, exact: true });
  }

  /** Each is a path, or a name and its bytes. */
  async drop(...files) {
    const encoded = files.map((file) => {
      const [name, bytes] = Array.isArray(file) ? file : [basename(file), readFileSync(file)];
      return [name, Buffer.from(bytes).toString("base64")];
    });
    await this.page.getByRole("status").waitFor();
    await this.page.evaluate(async (all) => {
      await new Promise(requestAnimationFrame);
      const dataTransfer = new DataTransfer();
      for (const [name, text] of all) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name),
        );
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, encoded);
  }

  async solved() {
    await this.page.locator("[role=status][data-state=solved]").waitFor();
  }

  async saved() {
    await this.page.locator("[data-saved=Saved]").waitFor();
  }

  async newProject() {
    await this.button("Projects").click();
    await this.button("New project").click();
    await this.page.locator(".welcome").waitFor();
  }

  /** Into the number beside a slider. */
  async type(slider, text) {
    await this.page.getByLabel(`${slider}, as a number`, { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** The bytes of the selected clip, as the dialog is set. */
  async exportClip() {
    await this.button("Export…").click();
    const { bytes } = await this.download(this.button("Export 1 clip"));
    await this.button("Export again…").click();
    await this.button("Close").click();
    return bytes;
  }

  solves(count) {
    return this.page.evaluate((name) => window.solves[name], count);
  }

  /** Does `action`, and waits until the count of solves that are "asked" or "answered" has risen. */
  async untilSolve(count, action) {
    const before = await this.solves(count);
    await action();
    while ((await this.solves(count)) === before) await this.page.waitForTimeout(50);
  }

  /** Makes the saved characters those of the command line. A browser's have to be exported. */
  async shareLibrary(box) {
    if (!inBrowser) return;
    rmSync(box.path("home", "characters"), { recursive: true, force: true });
    const { bytes } = await this.download(this.button("Export the library"));
    for (const [name, content] of Object.entries(unzipSync(bytes))) {
      mkdirSync(dirname(box.path("home", name)), { recursive: true });
      box.write(join("home", name), content);
    }
  }

  /** Without a graphics card, playing takes all the processor. */
  async solvedAndPaused() {
    await this.solved();
    await this.page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "Home" })));
  }

  setDrawing(isOn) {
    return this.page.evaluate((wanted) => (window.isDrawing = wanted), isOn);
  }

  /** A checksum of the viewport, without the controls along its edges. */
  async picture() {
    const { x, y, width, height } = await this.page.locator("canvas").boundingBox();
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
    const clip = { x, y: y + 56, width, height: height - 112 };
    return createHash("sha1")
      .update(await this.page.screenshot({ clip }))
      .digest("hex");
  }

  /** Sweeps the pointer over the viewport, and returns the middle of where it names that joint. */
  findJoint(name) {
    return this.page.locator("canvas").evaluate(async (canvas, wanted) => {
      const { left, top, right, bottom } = canvas.getBoundingClientRect();
      const hits = [];
      for (let clientY = top; clientY < bottom; clientY += 9) {
        for (let clientX = left; clientX < right; clientX += 9) {
          canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
          for (let tick = 0; tick < 3; tick++) await null;
          if (document.querySelector(".hint code")?.textContent === wanted)
            hits.push([clientX, clientY]);
        }
      }
      if (hits.length === 0) throw new Error(`${wanted} is not in view`);
      const mean = (axis) => hits.reduce((sum, hit) => sum + hit[axis], 0) / hits.length;
      return { x: mean(0), y: mean(1) };
    }, name);
  }

  /** Drags the gizmo's ring that faces the camera, from its upper right. */
  async dragRing({ x, y }) {
    const { height } = await this.page.locator("canvas").boundingBox();
    const reach = (0.092 * height) / Math.SQRT2;
    await this.page.mouse.move(x + reach, y - reach);
    await this.page.mouse.down();
    await this.page.mouse.move(x + reach + 25, y - reach + 25, { steps: 2 });
    await this.page.mouse.up();
  }

  /** Defines a chain of one joint, on the Character page. */
  async addChain(name, joint) {
    await this.button("New chain…").click();
    await this.page.getByLabel("Name", { exact: true }).fill(name);
    for (const end of [/^First joint/, /^Last joint/]) {
      await this.button(end).click();
      await this.page.getByRole("option", { name: joint }).click();
    }
    await this.button("Add").click();
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}
