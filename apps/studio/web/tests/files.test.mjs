// Files as they come: with side files, with odd names, and broken.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { inBrowser, launchBrowser, partsOf, Sandbox, User } from "./harness.mjs";

const box = new Sandbox();
let studio, browser, user, page;
const clipNames = () => page.locator(".clip span").allTextContents();

async function takeAlert() {
  const text = await page.getByRole("alert").innerText();
  await user.button("Dismiss").click();
  return text;
}

before(async () => {
  [studio, browser] = await Promise.all([box.startStudio(), launchBrowser()]);
  user = await User.open(browser, studio.address);
  page = user.page;
});
afterEach(() => assert.deepEqual(user.problems.splice(0), []));
after(async () => {
  await browser?.close();
  await studio?.stop();
  box.remove();
});

test("the empty page offers the samples", async () => {
  await user.button("Try the samples").click();
  await user.solvedAndPaused();
  assert.deepEqual(await clipNames(), ["walk"]);
});

test("a bad file gives a message, and the work stays", async () => {
  await user.slider("Right hand").fill("0.5");
  await user.drop(["cut short.glb", readFileSync(box.path("runner.glb")).subarray(0, 5000)]);
  assert.match(await takeAlert(), /^cut short\.glb: /);
  await user.drop(["notes.txt", "no motion here"]);
  assert.match(await takeAlert(), /^notes\.txt: /);
  await user.solved();
  assert.deepEqual(await clipNames(), ["walk"]);
  assert.deepEqual(await user.sliderValues("Right hand"), [0.5]);
});

test("a glTF file finds its buffer, and its names stay text", async () => {
  const name = `<img src=x> it's $(touch made) "so"`;
  const [gltf, buffer] = partsOf(readFileSync(box.path("runner.glb")));
  gltf.buffers[0].uri = "data%20files/motion.bin";
  gltf.animations = [name, "other"].map((one) => ({ ...gltf.animations[0], name: one }));
  const file = ["odd.gltf", JSON.stringify(gltf)];
  await user.drop(file);
  assert.match(await takeAlert(), /motion\.bin/);

  await user.drop(file, ["motion.bin", buffer]);
  await user.button(/^other/).waitFor();
  await user.solvedAndPaused();
  assert.deepEqual(await clipNames(), ["walk", name, "other"]);
  assert.equal(await page.locator("main img").count(), 0);

  await user.button("Export…").click();
  const { bytes } = await user.download(user.button("Export 1 clip"));
  if (!inBrowser) {
    const line = await page.getByLabel("Command line", { exact: true }).textContent();
    box.run("sh", "-ec", line.replace(/ -o .*/, " -o again.glb"));
    assert.ok(bytes.equals(readFileSync(box.path("again.glb"))));
  }
  assert.deepEqual(
    partsOf(bytes)[0].animations.map((clip) => clip.name),
    [name],
  );
  await page.keyboard.press("Escape");
});

test("every overlay draws something", async () => {
  let before = await user.picture();
  for (const name of [
    "Skeleton",
    "Footprints",
    "Root path",
    "Prop",
    "Hand goals",
    "Show the source",
    "FK",
  ]) {
    const click = () => user.button(name).click();
    await (["Hand goals", "FK"].includes(name) ? user.untilSolve("answered", click) : click());
    await user.solved();
    const now = await user.picture();
    assert.notEqual(now, before, name);
    before = now;
  }
});

test("a VMD file is read and written", async () => {
  box.run("understudy", "convert", "runner.glb", "-o", "dance.vmd");
  await user.drop(box.path("dance.vmd"), ["read me.txt", "a side file"]);
  await user.button(/^dance/).waitFor();
  await user.solvedAndPaused();
  await user.button("Export…").click();
  await page.getByLabel("Format").selectOption(".vmd");
  const { bytes } = await user.download(user.button("Export 1 clip"));
  assert.match(bytes.toString("latin1"), /^Vocaloid Motion Data/);
  await page.keyboard.press("Escape");
});

test("a skeleton in which no body is found gets one from its hips", async () => {
  const joint = (name) => `${name}\n{\nOFFSET 0 10 0\nCHANNELS 1 Xposition\n`;
  const joints = ["ROOT a", "JOINT b", "JOINT c"].map(joint).join("") + "}\n".repeat(3);
  const motion = "MOTION\nFrames: 2\nFrame Time: 0.1\n0 0 0\n1 0 0\n";
  await user.drop(["stick.bvh", `HIERARCHY\n${joints}${motion}`]);
  assert.match(await page.getByRole("alert").innerText(), /no hips.*on the Character page/);
  await user.button("Character").click();
  await user.button("Source rig").click();
  await user.button(/^Hips/).click();
  await page.getByRole("option", { name: "a", exact: true }).click();
  await page.getByText("Biped, 3 joints").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  await user.button("Animate").click();
});

test("an AMC file finds the ASF file that is dropped with it", async () => {
  box.run("understudy-samples", "more", "--all");
  await user.drop(box.path("more/bow.amc"), box.path("more/body.asf"));
  await user.button(/^bow/).waitFor();
  await user.solvedAndPaused();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a VMD file plays on the character if that is a PMX model", async () => {
  await user.button(/^dance/).click();
  await user.button("Character").click();
  await user.button("Source rig").click();
  await user.drop(box.path("more/model.pmx"));
  await page.getByText("Biped, 93 joints").waitFor();
  await page.getByText(/1 texture not found/).waitFor();
});
