// The main way through the static site, in the system's own Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";

import { firefox } from "playwright-core";

import { onPath, Sandbox, serveFolder, User } from "../harness.mjs";

test("from a drop to an export, over a reload", async (t) => {
  const box = new Sandbox();
  const host = await serveFolder();
  // Firefox has WebGL only with a display.
  const executablePath = onPath("firefox-esr") ?? onPath("firefox");
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath, headless: false });
  t.after(async () => {
    await browser.close();
    host.stop();
    box.remove();
  });
  const user = await User.arrive(await browser.newContext(), host.address);
  await user.solvedAndPaused();
  box.run("understudy", "convert", "runner.glb", "-o", "stroll.fbx", "--no-mesh");
  box.run("understudy", "convert", "gardener.glb", "-o", "hero.fbx");
  await user.drop(box.path("stroll.fbx"), box.path("hero.fbx"));
  await user.page.locator(".card").filter({ hasText: "hero.fbx" }).waitFor();
  await user.solvedAndPaused();
  await user.page.reload();
  await user.solved();
  await user.button("Export…").click();
  box.write("out.fbx", (await user.download(user.button("Export 1 clip"))).bytes);
  assert.match(box.run("understudy", "check", "out.fbx", "--source", "stroll.fbx"), /1 of 1 clip/);
  assert.deepEqual(user.problems, []);
});
