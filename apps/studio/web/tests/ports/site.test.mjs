// What only the static site of `make web` has to do. Each test goes on from the one before.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { gzipSync } from "node:zlib";

import { launchBrowser, partsOf, ROOT, Sandbox, serveFolder, User } from "../harness.mjs";

const box = new Sandbox();
let host, browser, user, page;
const clipNames = () => page.locator(".clip span").allTextContents();

/** The runner's file, with its walk stretched to last so long. */
function slowWalk(seconds) {
  const glb = readFileSync(box.path("runner.glb"));
  const [gltf, buffer] = partsOf(glb);
  for (const input of new Set(gltf.animations[0].samplers.map((sampler) => sampler.input))) {
    const { bufferView, byteOffset = 0, count } = gltf.accessors[input];
    const start = (gltf.bufferViews[bufferView].byteOffset ?? 0) + byteOffset;
    buffer.writeFloatLE(seconds, start + 4 * (count - 1));
  }
  return glb;
}

before(async () => {
  [host, browser] = await Promise.all([serveFolder(), launchBrowser()]);
  user = await User.arrive(await User.newContext(browser), host.address);
  page = user.page;
});
afterEach(() => assert.deepEqual(user.problems.splice(0), []));
after(async () => {
  await browser?.close();
  host?.stop();
  box.remove();
});

test("the download is under 3 MB compressed", (t) => {
  const site = join(ROOT, "dist", "web");
  const sizes = readdirSync(site).map((name) => gzipSync(readFileSync(join(site, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes`);
  assert.ok(total < 3e6);
});

test("it opens on a sample that plays, which gives way to the user's files", async () => {
  await page.locator("[aria-label=Frame]:not([aria-valuenow='0'])").waitFor({ state: "attached" });
  await user.solvedAndPaused();
  box.run("understudy", "convert", "runner.glb", "-o", "stroll.bvh");
  await user.drop(["hero.glb", readFileSync(box.path("runner.glb"))], box.path("stroll.bvh"));
  await user.button(/^stroll/).waitFor();
  await user.solvedAndPaused();
  assert.match(await page.locator(".card").innerText(), /hero\.glb/);
  assert.deepEqual(await clipNames(), ["stroll"]);
  await user.slider("Right hand").fill("0.5");
});

test("a second tab waits for the first", async () => {
  const other = await User.arrive(page.context(), host.address);
  await other.page.getByText("open in another tab").waitFor();
  await other.page.close();
});

test("a clip too large for the memory gets a message, and the work stays", async () => {
  await user.drop(["a day.glb", slowWalk(25_000)]);
  assert.match(await page.getByRole("alert").innerText(), /too large for the browser’s memory/);
  await user.button(/^stroll/).click();
  await user.solvedAndPaused();
  assert.deepEqual(await user.sliderValues("Right hand"), [0.5]);
});

test("an export is cancelled, and the work stays", async () => {
  await user.button("Clip").click();
  await user.slider("Speed").fill("0.25");
  await user.solved();
  await user.button("Export…").click();
  await page.evaluate(async () => {
    const find = (text) =>
      [...document.querySelectorAll("button")].find((one) => one.textContent === text);
    find("Export 1 clip").click();
    while (!find("Cancel")) await new Promise((next) => setTimeout(next));
    find("Cancel").click();
  });
  await user.button("Export 1 clip").waitFor();
  await page.keyboard.press("Escape");
  await user.button("Undo").click();
  await user.solved();
});

test("where the browser has no storage, it says so and works all the same", async () => {
  const context = await browser.newContext({ serviceWorkers: "block" });
  await context.route("**/worker.js", async (route) => {
    const body = `Object.defineProperty(self, "indexedDB", { value: undefined }); ${await (await route.fetch()).text()}`;
    await route.fulfill({ contentType: "text/javascript", body });
  });
  const other = await User.arrive(context, host.address);
  await other.solvedAndPaused();
  assert.match(await other.page.getByRole("alert").innerText(), /storage is full or blocked/);
  await context.close();
});

test("with the host gone, it reloads and exports", async () => {
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => null));
  host.stop();
  await page.reload();
  await user.solvedAndPaused();
  await user.button("Export…").click();
  box.write("out.glb", (await user.download(user.button("Export 1 clip"))).bytes);
  assert.match(box.run("understudy", "check", "out.glb", "--source", "stroll.bvh"), /1 of 1 clip/);
});
