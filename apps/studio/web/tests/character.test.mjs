// The Character page: the face's slots, the expression map, and what is refused. Each test goes on
// from the one before.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, test } from "node:test";

import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { launchBrowser, partsOf, Sandbox, User } from "./harness.mjs";

const MARKUP = "<img src=x>";
const SHAPES = ["Key 1", "Key 2", "eyeBlink_L", "eyeBlink_R", "browInnerUp", "tongueOut", MARKUP];
const SPARE = Array.from({ length: 140 }, (_, index) => `Spare ${index}`);
const TAKE = `Timecode,BlendShapeCount,EyeBlinkLeft,EyeBlinkRight,JawOpen,TongueOut,Knob,EyeLookOutLeft
10:00:00:00.000,61,0,0,0,0,0,0
10:00:00:02.000,61,0.8,0.7,0.3,0.2,0.1,0.2
10:00:00:04.000,61,0,0,0.6,0.9,0.4,0.5
`;

User.draws = false;
const box = new Sandbox();
let studio, browser, user, page;
const slot = (group, name) => user.button(new RegExp(`^${name}`), user.group(group));
const shows = (locator, text) => locator.filter({ hasText: text }).waitFor();
const row = (name) => user.group(name).getByRole("button").first();
const list = (name) => user.button(new RegExp(`^${name}`), user.group("List"));
const section = (title) =>
  page.locator("details", { has: page.getByRole("heading", { name: title, exact: true }) });
const isOpen = (title) => section(title).evaluate(({ open }) => open);

async function choose(text) {
  await page.getByRole("combobox", { name: /^Search the/ }).fill(text);
  await page.keyboard.press("Enter");
}

/** The gardener with blend shapes, a jaw that is found by its name, and eyes that are not. */
function withFace(glb) {
  const [gltf, buffer] = partsOf(glb);
  const [mesh] = gltf.meshes;
  mesh.extras = { targetNames: [...SHAPES, ...SPARE] };
  // Each shape moves a vertex by its own place, which needs no new data.
  for (const primitive of mesh.primitives)
    primitive.targets = mesh.extras.targetNames.map(() => ({
      POSITION: primitive.attributes.POSITION,
    }));
  const head = gltf.nodes.find(({ name }) => name === "head");
  for (const name of ["jaw", "orb_a", "orb_b"])
    (head.children ??= []).push(gltf.nodes.push({ name, translation: [0.03, 0.05, 0.03] }) - 1);
  const text = Buffer.from(JSON.stringify(gltf));
  const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const file = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(-buffer.length - 8)]);
  file.writeUInt32LE(file.length, 8);
  file.writeUInt32LE(json.length, 12);
  return file;
}

/** Exports the clip. As three.js reads it: the peak of each shape that moves, and the tracks. */
async function exported() {
  await user.button("Export…").click();
  const { bytes } = await user.download(user.button("Export 1 clip"));
  const rig = await user.download(user.button(/^(?!source).*\.rig\.json$/));
  await page.keyboard.press("Escape");
  const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");
  const { tracks } = animations.at(-1);
  const { name, values } = tracks.find((track) => track.name.endsWith(".morphTargetInfluences"));
  const shapes = Object.entries(scene.getObjectByName(name.split(".")[0]).morphTargetDictionary);
  const peaks = shapes.map(([shape, index]) => {
    const own = values.filter((_, at) => at % shapes.length === index);
    return [shape, Number(Math.max(...own).toFixed(2))];
  });
  return {
    peaks: Object.fromEntries(peaks.filter(([, peak]) => peak > 0)),
    tracks,
    rig: JSON.parse(rig.bytes),
  };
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

test("a body without a face is whole, and has the face's parts folded away", async () => {
  await user.drop(box.path("gardener.glb"));
  await shows(page.locator(".card"), "52 of 52 slots");
  await user.button("Character").click();
  assert.equal(await user.group("Mapped slots").innerText(), "52 / 52");
  assert.deepEqual([await isOpen("Face"), await isOpen("Expressions")], [false, false]);
});

test("a joint that cannot be the slot is refused, with the reason", async () => {
  for (const [group, name, joint, reason] of [
    ["Centre", "Hips", "hand_l", "cannot be the hips: it is the left hand"],
    ["Centre", "Hips", "spine_04", "it does not carry the legs"],
    ["Centre", "Hips", "ik_foot_l", "cannot be the hips"],
    ["Centre", "Head", "calf_twist_01_r", "it hangs from the right upper leg"],
    ["Left arm", "Hand", "spine_02", "cannot be the left hand: it carries the chest"],
  ]) {
    const held = await slot(group, name).innerText();
    await slot(group, name).click();
    await page.getByRole("option", { name: new RegExp(`^${joint}`) }).click();
    await shows(page.getByRole("alert"), reason);
    await user.button("Dismiss").click();
    await page.keyboard.press("Escape");
    assert.equal(await slot(group, name).innerText(), held);
  }
  assert.ok(await user.button("Reset").isDisabled());
});

test("a limb can still be given to the other side", async () => {
  await slot("Left leg", "Upper leg").click();
  await page.getByRole("option", { name: /^thigh_r/ }).click();
  await shows(slot("Left leg", "Upper leg"), "thigh_r");
  await user.button("Reset").click();
  await shows(slot("Left leg", "Upper leg"), "thigh_l");
});

test("a new chain takes neither a limb's name nor its joints, and says what it replaces", async () => {
  const form = page.getByRole("form", { name: "New chain" });
  const fill = async (name, joint) => {
    await form.getByLabel("Name", { exact: true }).fill(name);
    for (const end of [/^First joint/, /^Last joint/]) {
      await user.button(end).click();
      await page.getByRole("option", { name: new RegExp(`^${joint}`) }).click();
    }
  };
  await user.button("New chain…").click();
  for (const [name, joint, reason] of [
    ["LeftLeg", "ik_hand_gun", "“leftLeg” is a chain of the body"],
    ["strap", "calf_l", "“calf_l” is the left lower leg"],
  ]) {
    await fill(name, joint);
    await shows(form.getByRole("alert"), reason);
    assert.ok(await user.button("Add").isDisabled());
  }
  await fill("strap", "ik_hand_gun");
  await user.button("Add").click();
  await shows(user.group("Chain strap"), "ik_hand_gun");

  await user.button("New chain…").click();
  await fill("Strap", "ik_foot_l");
  await shows(form.getByRole("alert"), "would replace");
  await user.button("Replace").click();
  await shows(user.group("Chain strap"), "ik_foot_l");
});

test("the eyes and the jaw are shown and corrected as other slots are", async () => {
  const face = withFace(readFileSync(box.path("gardener.glb")));
  await user.drop(["hero.glb", face]);
  await shows(page.locator(".card"), "hero.glb");
  await user.drop(["take.csv", TAKE]);
  await user.solvedAndPaused();
  await user.button("Character").click();
  await shows(slot("Face", "Jaw"), /Jaw\s*jaw/);
  await slot("Face", "Left eye").click();
  await choose("orb_a");
  await shows(slot("Face", "Left eye"), "orb_a");
  await slot("Face", "Jaw").click();
  await choose("Not mapped");
  await shows(slot("Face", "Jaw"), "Not mapped");
  assert.match(await section("Face").locator("summary").innerText(), /1 \/ 3/);
  assert.equal(await user.group("Mapped slots").innerText(), "52 / 52");
});

test("the map shows what was placed and what was not, and a shape is seen on the face", async () => {
  assert.match(await row("eyeBlinkLeft").innerText(), /eyeBlink_L/);
  await shows(user.group("Expression map"), /no shape for.*Knob/);
  await list("Not placed 143").click();
  await page.getByLabel("Filter the list").fill("img");
  assert.deepEqual(await page.locator(".expression-rows span").allInnerTexts(), [MARKUP]);
  await page.getByLabel("Filter the list").fill("");

  await user.setDrawing(true);
  await list("No shape").click();
  await row("sad").click();
  await page.getByRole("combobox", { name: "Search the shapes" }).fill("no such shape");
  const atRest = await user.picture();
  await page.getByRole("combobox", { name: "Search the shapes" }).fill("Key 1");
  assert.notEqual(await user.picture(), atRest);
  await user.setDrawing(false);
  await page.keyboard.press("Escape");
});

test("a character's expressions are corrected, undone, and exported", async () => {
  await list("Not placed").click();
  await row("Key 1").click();
  await choose("jawOpen");
  await shows(row("Key 1"), "jawOpen");

  await list("Placed").click();
  await row("jawOpen").click();
  await user.button("Add a shape…").click();
  await choose("Key 2");
  await page.getByLabel("Weight of Key 2").fill("0.5");
  await page.keyboard.press("Enter");
  await shows(row("jawOpen"), "Key 1, Key 2 × 0.5");
  await user.button("Automatic").click();
  await list("Not placed 143").waitFor();
  await user.button("Undo").click();
  await shows(row("jawOpen"), "Key 1, Key 2 × 0.5");

  await row("eyeBlinkRight").click();
  await user.button("Remove eyeBlink_R").click();
  await list("Not placed 142").waitFor();
  await list("No shape").click();
  await row("Knob").click();
  await choose("img");
  await shows(row("Knob"), MARKUP);

  const { peaks, tracks, rig } = await exported();
  assert.deepEqual(peaks, {
    "Key 1": 0.6,
    "Key 2": 0.3,
    eyeBlink_L: 0.8,
    tongueOut: 0.9,
    [MARKUP]: 0.4,
  });
  const { values } = tracks.find(({ name }) => name === "orb_a.quaternion");
  assert.ok(Math.hypot(...values.slice(-4, -1)) > 0.1, "the eye does not turn");
  assert.deepEqual(rig.face.expressions, {
    jawOpen: { "Key 1": 1, "Key 2": 0.5 },
    eyeBlinkRight: null,
    Knob: MARKUP,
  });
});

test("a source's curve is given a meaning, and another loses its own", async () => {
  await user.button("Source rig").click();
  await list("Placed").click();
  await shows(row("jawOpen"), "JawOpen");
  await row("tongueOut").click();
  await user.button("Remove TongueOut").click();
  await list("Not placed 2").click();
  await row("Knob").click();
  await choose("browInnerUp");
  await shows(row("Knob"), "browInnerUp");
  const moved = { "Key 1": 0.6, "Key 2": 0.3, eyeBlink_L: 0.8, browInnerUp: 0.4 };
  assert.deepEqual((await exported()).peaks, moved);

  await list("No curve").click();
  await row("tongueOut").click();
  await user.button("Automatic").click();
  await shows(row("tongueOut"), "TongueOut");
  assert.deepEqual((await exported()).peaks, { ...moved, tongueOut: 0.9 });
});

test("a face take that is dropped with a clip is joined to it", async () => {
  await user.newProject();
  const hero = ["hero.glb", withFace(readFileSync(box.path("gardener.glb")))];
  await user.drop(hero, box.path("runner.glb"), ["line.csv", TAKE]);
  await user.button("Animate").click();
  await user.solvedAndPaused();
  await user.button("Clip").click();
  await page.getByLabel("Face take", { exact: true }).selectOption({ label: "line.csv" });
  await user.type("Strength", "0.5");
  await user.solved();
  const { peaks, tracks } = await exported();
  assert.equal(peaks.eyeBlink_L, 0.4);
  assert.ok(tracks.find(({ name }) => name === "thigh_l.quaternion").times.length > 60);
  await user.button("Library").click();
  assert.ok(!(await page.getByLabel("Export line").isChecked()));
});
