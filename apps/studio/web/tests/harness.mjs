// Starts the built program and a browser, and does in the page what a user does.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const BIN = join(ROOT, "build", "bin");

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
    const server = spawn("understudy", ["studio", "--no-open", ...args], {
      ...this.options,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const ended = once(server, "exit");
    const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
    assert.match(String(line), /http:/, "the studio did not start");
    const stop = async () => {
      server.kill("SIGINT");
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

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "there is no chromium on PATH; install it, or name one in $CHROMIUM");
  return chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

export class User {
  /** Script errors, breaches of the content policy, and requests that leave the server. */
  problems = [];

  static async open(browser, address) {
    const user = new User();
    const page = (user.page = await browser.newPage({
      viewport: { width: 1280, height: 720 },
      deviceScaleFactor: 0.5, // A quarter of the pixels to draw without a graphics card.
      reducedMotion: "reduce",
    }));
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => user.problems.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().includes("status of 422"))
        user.problems.push(message.text());
    });
    page.on("request", (request) => {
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

  /** Without a graphics card, playing takes all the processor. */
  async solvedAndPaused() {
    await this.solved();
    await this.page.evaluate(() => dispatchEvent(new KeyboardEvent("keydown", { key: "Home" })));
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
