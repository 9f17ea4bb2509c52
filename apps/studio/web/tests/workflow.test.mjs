// One user's way from dropped files to an export. Each test goes on from the one before.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { unzipSync } from "fflate";

import { assertSameGlb, inBrowser, launchBrowser, partsOf, Sandbox, User } from "./harness.mjs";

const box = new Sandbox();
let studio, browser, user, page, exported;
const readJson = (...path) => JSON.parse(readFileSync(box.path(...path), "utf8"));
const spans = () => page.locator(".span").evaluateAll((all) => all.map((span) => span.title));
const framesOf = (title) => title.match(/\d+/g).map(Number);
const slot = (group, name) => user.button(new RegExp(`^${name}`), user.group(group));
const shows = (locator, text) => locator.filter({ hasText: text }).waitFor();

/** Runs the command lines that the dialog shows, and returns the path of the last one's output. */
async function runShownCommands() {
  const lines = await page.getByLabel("Command line", { exact: true }).textContent();
  const output = lines.match(/-o '?([^']+)'?$/)[1];
  rmSync(output, { recursive: true });
  box.run("sh", "-ec", lines);
  return output;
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

test("dropped files play at once", async () => {
  await page.getByRole("heading", { name: "Drop a character and some clips here" }).waitFor();
  await user.drop(box.path("runner.glb"), box.path("gardener.glb"));
  await page.locator("[aria-label=Frame]:not([aria-valuenow='0'])").waitFor({ state: "attached" });
  await user.solvedAndPaused();
  assert.match(await page.locator(".card").innerText(), /gardener\.glb/);
  assert.deepEqual(
    await user.sliderValues("Left foot", "Right foot", "Left hand", "Right hand"),
    [1, 1, 0, 0],
  );
});

test("the keys and the figures move the playhead, and the picture follows", async () => {
  const frame = async () => Number(await user.slider("Frame").getAttribute("aria-valuenow"));
  const first = await user.picture();
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await frame(), 9);
  assert.notEqual(await user.picture(), first);
  await user.button("Quality").click();
  const figure = user.button(/Arm error/);
  await figure.click();
  assert.equal(await frame(), Number((await figure.innerText()).match(/at frame (\d+)/)[1]));
  await user.button("Settings").click();
});

test("a slot is corrected from the list, and a wrong joint is refused", async () => {
  await user.button("Character").click();
  await slot("Centre", "Chest").click();
  await page.keyboard.type("spine_02");
  await page.keyboard.press("Enter");
  await shows(slot("Centre", "Chest"), "spine_02");

  await slot("Left leg", "Toes").click();
  await page.getByRole("option", { name: "Not mapped" }).click();
  await shows(slot("Left leg", "Toes"), "Not mapped");
  assert.equal(await user.group("Mapped slots").innerText(), "51 / 52");

  await slot("Centre", "Spine").click();
  await page.getByRole("option", { name: /^spine_04/ }).click();
  await shows(page.getByRole("alert"), "wrong order");
  await user.button("Dismiss").click();
  assert.match(await slot("Centre", "Spine").innerText(), /spine_01/);
});

test("a slot is set by a click on the joint", async () => {
  await slot("Left leg", "Toes").click();
  const { x, y } = await user.findJoint("ball_l");
  await page.mouse.click(x, y);
  await shows(slot("Left leg", "Toes"), "ball_l");
});

test("an extra chain is defined and paired", async () => {
  await user.addChain("strap", "ik_hand_gun");
  await user.group("Chain strap").getByLabel("Driven by").selectOption("neck");
});

test("the reference pose is edited on both sides, under a name", async () => {
  await user.button("Reference pose").click();
  await user.button("Copy to a new pose").click();
  await page.keyboard.type("wide");
  await page.keyboard.press("Enter");
  await user.button(/^Joint/).click();
  await page.getByRole("option", { name: /^upperarm_l/ }).click();
  await user.slider("Forward axis, °").fill("20");
  await shows(user.button(/^upperarm_r/), "-20°");
});

test("the gizmo turns a joint about the ring that is dragged", async () => {
  await user.button("Front").click();
  const { x, y } = await user.findJoint("head");
  await page.mouse.click(x, y);
  await shows(user.button(/^Joint/), "head");
  await user.dragRing({ x, y });
  await user.button(/^head/).waitFor();
  const [left, up, forward] = await user.sliderValues(
    "Left axis, °",
    "Up axis, °",
    "Forward axis, °",
  );
  assert.ok(Math.abs(forward) > 5 && Math.abs(left) + Math.abs(up) < 3, `${[left, up, forward]}`);
  await user.button("Reset head").click();
  await user.button(/^head/).waitFor({ state: "detached" });
});

test("the character is saved to the library", async () => {
  await page.getByLabel("Name in the library").fill("Gus");
  await user.button("Save to library").click();
  await page.getByText("Saved as “Gus”").waitFor();
  await user.shareLibrary(box);
  assert.equal(JSON.parse(box.run("understudy", "map", "gus", "--json")).slots.chest, "spine_02");
  const rig = readJson("home", "characters", "gus", "character.rig.json");
  assert.deepEqual(rig.poses[rig.pose].offsets, {
    upperarm_l: [0, 0, 20],
    upperarm_r: [0, 0, -20],
  });
  await user.button("Back to the clips").click();
  await user.button("Dismiss").waitFor({ state: "detached" });
});

test("a slider changes the picture, and a late reply does not undo a newer one", async () => {
  await user.solved();
  const before = await user.picture();
  await user.slider("Left hand").fill("0.75");
  await user.solved();
  const wanted = await user.picture();
  assert.notEqual(wanted, before);

  await page.evaluate(() => {
    window.solves.gate = new Promise((open) => (window.solves.open = open));
  });
  await user.untilSolve("asked", () => user.slider("Left hand").fill("0.1"));
  await user.slider("Left hand").fill("0.75");
  const asked = await user.solves("asked");
  await user.untilSolve("answered", () => page.evaluate(() => window.solves.open()));
  await user.solved();
  assert.equal(await user.picture(), wanted);
  assert.equal(
    await user.solves("asked"),
    asked,
    "the late reply was taken, and had to be replaced",
  );
});

test("undo and redo go a step at a time", async () => {
  await page.keyboard.press("Control+z");
  assert.deepEqual(await user.sliderValues("Left hand"), [0.1]);
  await page.keyboard.press("Control+y");
  assert.deepEqual(await user.sliderValues("Left hand"), [0.75]);
});

test("contacts are dragged, deleted and added", async () => {
  await user.solved();
  const detected = await spans();
  const [first, last] = framesOf(detected[0]);
  const { x, y, width, height } = await page.locator(".span").first().boundingBox();
  await page.mouse.move(x + width - 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width - 2 - (2 * width) / (last + 1 - first), y, { steps: 2 });
  await page.mouse.up();
  assert.deepEqual(framesOf((await spans())[0]), [first, last - 2]);

  await page.locator(".span").last().click();
  await page.keyboard.press("Delete");
  assert.deepEqual((await spans()).slice(1), detected.slice(1, -1));
  await page.keyboard.press("Home");
  await user.button("Add a contact: Right foot, ball").click();
  assert.ok((await spans()).includes("Right foot, ball: frames 0 to 6"));
});

test("edited contacts keep their moments through a trim", async () => {
  await user.button("Clip").click();
  await user.slider("First frame").fill("2");
  await user.button("Right foot, ball: frames 0 to 4").waitFor();
  await user.button("Undo").click();
  await user.button("Settings").click();
});

test("a reload loses nothing", async () => {
  await user.solved();
  const before = await spans();
  await page.reload();
  await user.solved();
  assert.deepEqual(await spans(), before);
  assert.deepEqual(await user.sliderValues("Left hand"), [0.75]);
  assert.ok(await user.button("Redo").isEnabled());
  assert.deepEqual(
    await page.getByLabel("Saved characters").getByRole("option").allTextContents(),
    ["Saved characters (1)", "Gus"],
  );
});

test("the export is the command line's, byte for byte", async () => {
  const shown = await spans();
  await user.button("Export…").click();
  exported = await user.download(user.button("Export 1 clip"));
  assert.match(exported.name, /^gardener-.*\.glb$/);
  if (!inBrowser) assert.ok(exported.bytes.equals(readFileSync(await runShownCommands())));

  // The same from the original files, the saved character and flags, so no edit was left out.
  const contacts = await user.download(user.button("edited-contacts.json"));
  const [clip] = Object.values(JSON.parse(contacts.bytes).clips);
  assert.deepEqual(
    clip.contacts.map(({ first, last }) => [first, last]).sort(),
    shown.map(framesOf).sort(),
  );
  box.write("contacts.json", contacts.bytes);
  box.write("pairs.json", JSON.stringify({ chains: [{ target: "strap", source: "neck" }] }));
  const flags =
    "--to gus --settings pairs.json --hand-ik 0.75,0 --contacts contacts.json -o own.glb";
  box.run("understudy", "retarget", "runner.glb", ...flags.split(" "));
  assertSameGlb(exported.bytes, readFileSync(box.path("own.glb")));
  await page.keyboard.press("Escape");
});

test("the rotations that the page plays are those in the export", async () => {
  const packet = Buffer.from(await page.evaluate(() => [...new Uint8Array(window.solves.last)]));
  const start = 4 + packet.readUInt32LE(0);
  const floats = (bytes, at, length) =>
    Array.from({ length }, (_, index) => bytes.readFloatLE(at + 4 * index));
  const { tracks } = JSON.parse(packet.subarray(4, start)).result;
  const played = tracks.flatMap(({ rotations }) =>
    rotations ? [floats(packet, start + rotations.at, rotations.bytes / 4)] : [],
  );
  const [gltf, buffer] = partsOf(exported.bytes);
  const [{ channels, samplers }] = gltf.animations;
  const written = channels
    .filter(({ target }) => target.path === "rotation")
    .map(({ sampler }) => {
      const { bufferView, byteOffset = 0, count } = gltf.accessors[samplers[sampler].output];
      return floats(buffer, (gltf.bufferViews[bufferView].byteOffset ?? 0) + byteOffset, 4 * count);
    });
  // A rotation and its negative are the same, and one key stands for a joint that holds still.
  const agree = (ours, theirs) =>
    ours.every(
      (part, at) => Math.abs(Math.abs(part) - Math.abs(theirs[at % theirs.length])) < 1e-5,
    );
  assert.ok(played.length > 20);
  for (const track of played) assert.ok(written.some((keys) => agree(track, keys)));
});

test("all clips are exported for an engine, each with its own edits", async () => {
  box.run("understudy", "convert", "runner.glb", "-o", "second take.bvh");
  await user.drop(box.path("second take.bvh"));
  await user.button(/^second take/).waitFor();
  await user.solvedAndPaused();
  await user.button("Clip").click();
  await user.slider("Last frame").fill("20");
  await user.button("Character").click();
  await user.button("Source rig").click();
  await slot("Centre", "Neck").click();
  await page.getByRole("option", { name: "Not mapped" }).click();
  await shows(slot("Centre", "Neck"), "Not mapped");
  await user.button("Export…").click();
  await user.button("All 2, a file each").click();
  await user.button("Unreal").click();
  const files = unzipSync((await user.download(user.button("Export 2 clips"))).bytes);
  assert.deepEqual(Object.keys(files).sort(), ["SK_gardener.fbx", "second_take.fbx", "walk.fbx"]);
  if (!inBrowser) {
    const folder = await runShownCommands();
    for (const [name, bytes] of Object.entries(files))
      assert.ok(readFileSync(`${folder}/${name}`).equals(bytes), name);
  }
  box.write("second.fbx", files["second_take.fbx"]);
  const { clips } = JSON.parse(box.run("understudy", "inspect", "second.fbx", "--json"));
  assert.equal(clips[0].frames, 21);
  const rig = await user.download(user.button("source-2.rig.json"));
  assert.deepEqual(JSON.parse(rig.bytes).slots, { neck: null });
});
