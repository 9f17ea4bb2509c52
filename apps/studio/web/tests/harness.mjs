// Starts the built program and a browser, and does in the page what a user does.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const BIN = join(ROOT, "build", "bin");

/** A folder with the samples and a home of its own, in which the programs run. */
export class Sandbox {
  folder = mkdtempSync(join(tmpdir(), "understudy-"));
  options = {
    cwd: this.folder,
    env: { ...process.env, UNDERSTUDY_HOME: this.path("home"), PATH: BIN + delimiter + process.env.PATH },
  };

  constructor() {
    this.run("understudy-samples", ".");
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  run(program, ...args) {
    return execFileSync(program, args, { ...this.options, encoding: "utf8", stdio: "pipe", timeout: 120_000 });
  }

  async startStudio(...args) {
    const server = spawn("understudy", ["studio", "--no-open", ...args], { ...this.options, stdio: ["ignore", "pipe", "inherit"] });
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

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "there is no chromium on PATH; install it, or name one in $CHROMIUM");
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
}

export class User {
  /** Script errors, breaches of the content policy, and requests that leave the server. */
  problems = [];

  static async open(browser, address, options = {}) {
    const user = new User();
    const page = (user.page = await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce", ...options }));
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => user.problems.push(error.stack));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().includes("status of 422")) user.problems.push(message.text());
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
        dataTransfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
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

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}
