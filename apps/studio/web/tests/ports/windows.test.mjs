// The studio of the Windows program, under Wine.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { unzipSync } from "fflate";

import { launchBrowser, ROOT, Sandbox, User } from "../harness.mjs";

const box = new Sandbox();
let browser;

/** As Explorer starts it: with no command, and at most the files that were dropped on it. */
async function startFromDesktop(t, ...files) {
  const env = {
    ...process.env,
    UNDERSTUDY_HOME: "家 1",
    LC_ALL: "C.UTF-8",
    WINEPREFIX: join(ROOT, "build", "wine"),
    WINEDEBUG: "-all",
    // The test opens the page, so Wine gets no browser.
    WINEDLLOVERRIDES: "mscoree,mshtml,winebrowser.exe,winemenubuilder.exe=d",
  };
  const paths = files.map((name) => `Z:${box.path(name).replaceAll("/", "\\")}`);
  const options = { cwd: box.folder, env, stdio: ["ignore", "pipe", "ignore"] };
  const program = spawn("wine", ["understudy.exe", ...paths], options);
  const ended = once(program, "exit");
  t.after(() => program.kill("SIGINT") && ended);
  const [line] = await Promise.race([once(createInterface(program.stdout), "line"), ended]);
  const user = await User.arrive(await User.newContext(browser), String(line).match(/http:\S+/)[0]);
  t.after(() => user.page.close());
  return user;
}

before(async () => {
  browser = await launchBrowser();
  const dist = join(ROOT, "dist");
  const zip = readdirSync(dist).findLast((name) => /^understudy-\d.*-windows-x64\.zip$/.test(name));
  const files = Object.entries(unzipSync(readFileSync(join(dist, zip))));
  box.write("understudy.exe", files.find(([name]) => name.endsWith(".exe"))[1]);
});
after(async () => {
  await browser?.close();
  box.remove();
});

test("a double click opens the studio, which goes from a drop to an export", async (t) => {
  const user = await startFromDesktop(t);
  await user.drop(["壊れた.glb", "no motion here"]);
  assert.match(await user.page.getByRole("alert").innerText(), /^壊れた\.glb: /);
  await user.button("Dismiss").click();
  await user.drop(
    ["it’s 歩く.glb", readFileSync(box.path("runner.glb"))],
    box.path("gardener.glb"),
  );
  await user.solvedAndPaused();
  await user.button("Export…").click();
  box.write("out.glb", (await user.download(user.button("Export 1 clip"))).bytes);
  assert.match(box.run("understudy", "check", "out.glb", "--source", "runner.glb"), /1 of 1 clip/);
  // PowerShell would end a quoted word at a lone typographic quote.
  const line = await user.page.getByLabel("Command line", { exact: true }).textContent();
  assert.ok(line.includes("it’’s 歩く.glb'"), line);
  assert.deepEqual(user.problems, []);
});

test("files that are dropped on the program open in the studio", async (t) => {
  box.write("庭師 1.glb", readFileSync(box.path("gardener.glb")));
  const user = await startFromDesktop(t, "runner.glb", "庭師 1.glb");
  await user.solvedAndPaused();
  assert.match(await user.page.locator(".card").innerText(), /庭師 1\.glb/);
});
