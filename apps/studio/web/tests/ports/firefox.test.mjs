// The main way through the static site, in the system's own Firefox.
import assert from "node:assert/strict";
import { mkdirSync, statSync } from "node:fs";
import { test } from "node:test";

import { firefox } from "playwright-core";

import { onPath, Sandbox, serveFolder, User } from "../harness.mjs";

test("from a drop to an export, over a reload", async (t) => {
  const box = new Sandbox();
  const host = await serveFolder();
  // Firefox has WebGL only with a display.
  const executablePath = onPath("firefox-esr") ?? onPath("firefox");
  const downloads = box.path("downloads");
  mkdirSync(downloads);
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath,
    headless: false,
    downloadsPath: downloads,
  });
  t.after(async () => {
    await browser.close();
    host.stop();
    box.remove();
  });
  const user = await User.arrive(
    await browser.newContext({ viewport: { width: 1000, height: 560 } }),
    host.address,
  );
  await user.solvedAndPaused();
  box.run("understudy", "convert", "runner.glb", "-o", "stroll.fbx", "--no-mesh");
  box.run("understudy", "convert", "gardener.glb", "-o", "hero.fbx");
  await user.drop(box.path("stroll.fbx"), box.path("hero.fbx"));
  await user.page.locator(".card").filter({ hasText: "hero.fbx" }).waitFor();
  await user.solvedAndPaused();
  await user.page.reload();
  await user.solvedAndPaused();
  await user.button("Export…").click();
  await user.button("Export 1 clip").click();
  await user.button("Download again").waitFor();
  // Playwright is not told of a download in this Firefox. An empty file holds the name meanwhile.
  const file = box.path("downloads", "hero-walk.fbx");
  for (let tries = 0; tries < 600 && !statSync(file, { throwIfNoEntry: false })?.size; tries++)
    await user.page.waitForTimeout(50);
  assert.match(box.run("understudy", "check", file, "--source", "stroll.fbx"), /1 of 1 clip/);
  assert.deepEqual(user.problems, []);
});
