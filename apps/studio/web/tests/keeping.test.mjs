// Nothing that the user brought or made is lost on the way through the page.
import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { delimiter } from "node:path";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { unzipSync } from "fflate";

import { inBrowser, launchBrowser, partsOf, Sandbox, User } from "./harness.mjs";

User.draws = false;
const box = new Sandbox();
let studio, browser, user, page;
const clipNames = () => page.locator(".clip span").allTextContents();
const spans = () => page.locator(".span").evaluateAll((all) => all.map((span) => span.title));

async function hipsOf(name) {
  await user.shareLibrary(box);
  return JSON.parse(box.run("understudy", "map", name, "--json")).slots.hips;
}

async function open(...names) {
  await user.drop(...names.map((name) => (Array.isArray(name) ? name : box.path(name))));
  await user.solvedAndPaused();
}

before(async () => {
  browser = await launchBrowser();
  box.run("understudy", "convert", "runner.glb", "-o", "walk.bvh");
  box.run("understudy", "convert", "runner.glb", "-o", "stroll.fbx");
});
beforeEach(async () => {
  rmSync(box.path("home", "projects"), { recursive: true, force: true });
  studio = await box.startStudio();
  user = await User.open(browser, studio.address);
  page = user.page;
});
afterEach(async () => {
  await page.context().close();
  await studio.stop();
  assert.deepEqual(user.problems, []);
});
after(async () => {
  await browser?.close();
  box.remove();
});

test("a dropped texture is inside the downloaded file", async () => {
  // Two pixels of an uncompressed TGA file.
  const header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0];
  const picture = Buffer.from([...header, 11, 22, 33, 44, 55, 66]);
  const [gltf, buffer] = partsOf(readFileSync(box.path("gardener.glb")));
  gltf.buffers[0].uri = "hero.bin";
  Object.assign(gltf, { images: [{ uri: "skin.tga" }], textures: [{ source: 0 }] });
  const { bufferView, count } = gltf.accessors[gltf.meshes[0].primitives[0].attributes.NORMAL];
  const corners = gltf.accessors.push({ bufferView, count, componentType: 5126, type: "VEC2" }) - 1;
  for (const { attributes } of gltf.meshes[0].primitives) attributes.TEXCOORD_0 = corners;
  gltf.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  await open(
    "walk.bvh",
    ["hero.gltf", JSON.stringify(gltf)],
    ["hero.bin", buffer],
    ["skin.tga", picture],
  );
  await user.button("Export…").click();
  await page.getByLabel("Format").selectOption(".fbx");
  const { bytes } = await user.download(user.button("Export 1 clip"));
  assert.ok(bytes.includes("PNG\r\n") || bytes.includes(picture));
  assert.ok(!bytes.includes("drop-") && !bytes.includes(box.folder));
});

test("every bad file of a drop gets its message", async () => {
  const names = ["a.fbx", "b.glb", "c.bvh", "d.vmd", "e.npz", "f.dae"];
  await user.drop(...names.map((name) => [name, "no motion here"]));
  await user.button("Dismiss all 6").waitFor();
  const texts = await page.getByRole("alert").allInnerTexts();
  assert.deepEqual(texts.map((text) => text.split(":")[0]).sort(), names);
});

test("replacing a saved character asks first, and can be undone", async () => {
  await open("walk.bvh", "runner.glb");
  await user.button("Character").click();
  await page.getByLabel("Name in the library").fill("hero");
  await user.button("Save to library").click();
  await page.getByText("Saved as “hero”").waitFor();
  await page.getByText("Saved as “hero”").waitFor({ state: "detached" });
  await open("gardener.glb");
  await page.getByLabel("Name in the library").fill("hero");
  await user.button("Replace in library").click();
  await user.button("Keep it").click();
  assert.equal(await hipsOf("hero"), "Hips");
  await user.button("Replace in library").click();
  await user.button("Replace").click();
  await page.getByText("Saved as “hero”").waitFor();
  assert.equal(await hipsOf("hero"), "pelvis");
  await user.button("Undo", page.locator(".messages")).click();
  await page.getByText("is back in the library").waitFor();
  assert.equal(await hipsOf("hero"), "Hips");
});

test("a chain that was paired by hand is paired again in the saved character", async () => {
  await open("walk.bvh", "gardener.glb");
  await user.button("Character").click();
  await user.addChain("strap", "ik_hand_gun");
  await user.group("Chain strap").getByLabel("Driven by").selectOption("neck");
  await page.getByLabel("Name in the library").fill("paired");
  await user.button("Save to library").click();
  await page.getByText("Saved as “paired”").waitFor();

  await page.close();
  if (!inBrowser) {
    await studio.stop();
    studio = await box.startStudio("walk.bvh");
  }
  user = await User.arrive(page.context(), studio.address);
  page = user.page;
  await page.getByLabel("Saved characters").first().selectOption("paired");
  await user.solvedAndPaused();
  await user.button("Character").click();
  assert.equal(await user.group("Chain strap").getByLabel("Driven by").inputValue(), "neck");
});

test("a change of character keeps the former one's clips", async () => {
  await open("runner.glb", "walk.bvh");
  await user.drop(box.path("stroll.fbx"));
  await user.button(/^walk/).nth(1).waitFor();
  await user.solvedAndPaused();
  await page.getByTitle("stroll.fbx", { exact: true }).hover();
  await user.button("Use stroll.fbx as the character").click();
  await page.locator(".card").filter({ hasText: "stroll.fbx" }).waitFor();
  await user.solved();
  assert.equal((await clipNames()).length, 2);
  await page.getByTitle("runner.glb").first().waitFor();
});

test("a contact that was edited outlives a trim past it", async () => {
  await open("walk.bvh", "gardener.glb");
  const detected = await spans();
  await page.locator(".span").first().click();
  await page.keyboard.press("Delete");
  await user.solved();
  await user.button("Clip").click();
  const [, last] = detected[0].match(/\d+/g).map(Number);
  await user.slider("First frame").fill(String(last + 2));
  await user.solved();
  await page.locator(".span").last().click();
  await page.keyboard.press("Delete");
  await user.solved();
  await user.slider("First frame").fill("0");
  await user.solved();
  const left = await spans();
  assert.ok(!left.includes(detected[0]) && !left.includes(detected.at(-1)), String(left));
});

test("any clips share a file, and their names do not depend on their settings", async () => {
  await open("walk.bvh", "stroll.fbx", "gardener.glb");
  await user.button("Export…").click();
  await user.button("All 2, a file each").click();
  const exportedNames = async () =>
    Object.keys(unzipSync((await user.download(user.button("Export 2 clips"))).bytes)).sort();
  const names = await exportedNames();
  assert.deepEqual(names, ["stroll_walk.glb", "walk.glb"]);
  await page.keyboard.press("Escape");
  await user.button("Clip").click();
  await page.getByRole("switch", { name: "Mirror" }).click();
  await user.solved();
  await user.button("Export…").click();
  await user.button("All 2, a file each").click();
  assert.deepEqual(await exportedNames(), names);
  await user.button("Export again…").click();
  await user.button("All 2 in one file").click();
  const { bytes } = await user.download(user.button("Export 2 clips"));
  assert.deepEqual(
    partsOf(bytes)[0]
      .animations.map((clip) => `${clip.name}.glb`)
      .sort(),
    names,
  );
});

test(
  "the browser is started without the secret among its arguments",
  { skip: inBrowser },
  async () => {
    mkdirSync(box.path("bin"));
    box.write("bin/xdg-open", '#!/bin/sh\nprintf %s "$*" > asked.part && mv asked.part asked\n');
    chmodSync(box.path("bin/xdg-open"), 0o755);
    const env = { ...box.options.env, PATH: box.path("bin") + delimiter + box.options.env.PATH };
    const server = spawn("understudy", ["studio"], { ...box.options, env });
    try {
      const [address] = String((await once(server.stdout, "data"))[0]).match(/http:\S+/);
      for (
        let tries = 0;
        tries < 600 && !statSync(box.path("asked"), { throwIfNoEntry: false });
        tries++
      )
        await setTimeout(50);
      const asked = readFileSync(box.path("asked"), "utf8");
      const start = asked.startsWith("file:") ? fileURLToPath(asked) : asked;
      assert.ok(!asked.includes(new URL(address).pathname));
      assert.ok(readFileSync(start, "utf8").includes(address));
      assert.equal(
        statSync(start).mode & statSync(start.replace(/\/[^/]+$/, "")).mode & 0o077 & 0o044,
        0,
      );
    } finally {
      server.kill("SIGINT");
      await once(server, "exit");
    }
  },
);
