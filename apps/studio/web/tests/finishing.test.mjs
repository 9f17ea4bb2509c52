// Fixes, the scene, the library and joins, each from a drop to a file that three.js plays.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { unzipSync } from "fflate";

import { launchBrowser, partsOf, Sandbox, User } from "./harness.mjs";
import { assertNear, played, wallAt } from "./reading.mjs";

User.draws = false;
const box = new Sandbox();
let studio, browser, user, page, plain;
const tab = (name) => user.button(name, user.group("Panel")).click();
const exported = async () => played(await user.exportClip());
const gap = (clip, joint, frame) => clip.place(joint, frame).sub(plain.place(joint, frame));
const widestGap = (clip, joint) =>
  Math.max(...clip.everyFrame.map((frame) => gap(clip, joint, frame).length()));

async function add(...files) {
  await user.untilSolve("answered", () =>
    user.drop(...files.map((file) => (Array.isArray(file) ? file : box.path(file)))),
  );
  await user.solvedAndPaused();
}

before(async () => {
  [studio, browser] = await Promise.all([box.startStudio(), launchBrowser()]);
  box.run("understudy", "retarget", "runner.glb", "--to", "gardener.glb", "-o", "plain.glb");
  box.run(
    "understudy",
    "retarget",
    "runner.glb",
    "--to",
    "runner.glb",
    "--mirror",
    "-o",
    "other.bvh",
  );
  plain = await played(readFileSync(box.path("plain.glb")));
  user = await User.open(browser, studio.address);
  page = user.page;
});
beforeEach(async () => {
  await user.setDrawing(false);
  await user.newProject();
  await add("gardener.glb", "runner.glb");
  await user.button("Animate").click();
});
afterEach(() => assert.deepEqual(user.problems.splice(0), []));
after(async () => {
  await browser?.close();
  await studio?.stop();
  box.remove();
});

test("a dragged hand goes with the pointer, in one step of undo, and the feet stay", async () => {
  await tab("Fix");
  await user.button("Front").click();
  const { x, y } = await user.findJoint("hand_l");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 30, { steps: 3 });
  await page.mouse.up();
  await user.solved();
  const [up] = await user.sliderValues("Up, m");
  assert.ok(up > 0.05, String(up));
  const fixed = await exported();
  for (const frame of [0, 20, 50]) assertNear(gap(fixed, "hand_l", frame).y, up, 0.01, "the lift");
  assert.ok(widestGap(fixed, "foot_l") < 0.002 && widestGap(fixed, "hand_r") < 0.005);
  await user.button("Undo").click();
  assert.deepEqual(await user.sliderValues("Up, m"), [0]);
});

test("hips that are lowered around a frame leave the feet planted, through a trim", async () => {
  await tab("Fix");
  await page.getByLabel("Joint", { exact: true }).selectOption("hips");
  await user.button("Around here").click();
  for (let step = 0; step < 3; step++) await page.keyboard.press("Shift+ArrowRight");
  await user.type("Up, m", "-0.08");
  await user.solved();
  const fixed = await exported();
  assertNear(gap(fixed, "pelvis", 30).y, -0.08, 0.01, "the drop");
  assertNear(gap(fixed, "pelvis", 5).length(), 0, 0.003, "the drop outside the fade");
  assert.ok(widestGap(fixed, "foot_l") < 0.005 && widestGap(fixed, "foot_r") < 0.005);
  await tab("Clip");
  await user.type("First frame", "10");
  await user.solved();
  const trimmed = await exported();
  assertNear(trimmed.place("pelvis", 20).y, fixed.place("pelvis", 30).y, 0.003, "the trimmed hips");
});

test("a drag at another frame than the chosen fix's makes a fix there", async () => {
  await tab("Fix");
  await page.getByLabel("Joint", { exact: true }).selectOption("leftHand");
  await user.button("Around here").click();
  await user.type("Up, m", "0.05");
  await user.type("To frame", "3");
  for (let step = 0; step < 4; step++) await page.keyboard.press("Shift+ArrowRight");
  await user.solved();
  const { x, y } = await user.findJoint("hand_l");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 30, { steps: 2 });
  await page.mouse.up();
  const fixed = await exported();
  assertNear(gap(fixed, "hand_l", 1).y, 0.05, 0.01, "the first lift");
  assert.ok(gap(fixed, "hand_l", 22).length() < 0.003 && gap(fixed, "hand_l", 40).y > 0.07);
});

test("a joint is turned by its ring, and a hand makes a fist", async () => {
  await page.keyboard.press("r");
  await user.button("Whole clip").click();
  await user.button("Front").click();
  await page.getByLabel("Joint", { exact: true }).selectOption("head");
  await user.dragRing(await user.findJoint("head"));
  await user.solved();
  const degrees = Math.hypot(...(await user.sliderValues("Pitch, °", "Yaw, °", "Roll, °")));
  assert.ok(degrees > 10);
  await page.getByLabel("Joint", { exact: true }).selectOption("rightHand");
  await page.getByLabel("Hand pose").selectOption("fist");
  await user.solved();
  const fixed = await exported();
  assertNear(
    (fixed.turn("head", 9).angleTo(plain.turn("head", 9)) * 180) / Math.PI,
    degrees,
    2,
    "the turn",
  );
  const reach = (clip) => clip.place("index_03_r", 9).distanceTo(clip.place("hand_r", 9));
  assert.ok(reach(fixed) < 0.85 * reach(plain), `${reach(fixed)} of ${reach(plain)}`);
  await page.keyboard.press("g");
});

test("a hand is pinned on a dropped set, which is not exported", async () => {
  await user.drop(["wall.gltf", wallAt(0.1)]);
  await page.getByText("wall.gltf: has no skeleton").waitFor();
  await user.button("Dismiss").click();
  await user.type("Z, m", "0.1");
  await tab("Fix");
  await user.button("Front").click();
  await page.getByLabel("Joint", { exact: true }).selectOption("leftHand");
  await user.button("Around here").click();
  const { x, y } = await user.findJoint("hand_l");
  await page.getByLabel("Pin", { exact: true }).selectOption("point");
  await page.mouse.click(x, y - 40);
  await user.type("To frame", "6");
  await user.solved();
  const point = await user.sliderValues("Point X, m", "Point Y, m", "Point Z, m");
  assertNear(point[2], 0.2, 0.002, "the wall's depth");
  const bytes = await user.exportClip();
  const fixed = await played(bytes);
  for (const frame of [0, 3, 6])
    fixed
      .place("hand_l", frame)
      .toArray()
      .forEach((part, axis) => assertNear(part, point[axis], 0.01, "the hand"));
  assert.equal(
    partsOf(bytes)[0].meshes.length,
    partsOf(readFileSync(box.path("plain.glb")))[0].meshes.length,
  );
});

test("a step is listed, and raising it raises the foot", async () => {
  // The walk, with all that is after its twentieth frame 15 cm higher.
  box.write(
    "climb.json",
    JSON.stringify({
      fixes: ["hips", "leftFoot", "rightFoot"].map((joint) => ({
        joint,
        move: [0, 0.15, 0],
        frames: "22:66",
        fade: 0.2,
      })),
    }),
  );
  box.run(
    "understudy",
    "retarget",
    "runner.glb",
    "--to",
    "runner.glb",
    "--settings",
    "climb.json",
    "-o",
    "climb.bvh",
  );
  await add("climb.bvh");
  const before = await exported();
  await tab("Scene");
  const step = user.button(/^Step Left foot/).last();
  const [first, last] = (await step.innerText()).match(/\d+/g).map(Number);
  await step.click();
  await user.type("Up, m", "0.03");
  await user.solved();
  const [raised, frame] = [await exported(), Math.round((first + last) / 2)];
  assertNear(
    raised.place("foot_l", frame).y - before.place("foot_l", frame).y,
    0.03,
    0.005,
    "the rise",
  );
});

test("a second character plays beside the first, and gets a file of its own", async () => {
  await add("other.bvh");
  await tab("Scene");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    user.button("Add a second character…").click(),
  ]);
  await chooser.setFiles(box.path("runner.glb"));
  await user.setDrawing(true);
  await user.button("Front").click();
  const alone = await user.picture();
  await user.untilSolve("answered", () =>
    page.getByLabel("Plays", { exact: true }).selectOption({ label: "walk" }),
  );
  await user.solvedAndPaused();
  assert.notEqual(await user.picture(), alone);
  const files = unzipSync(await user.exportClip());
  assert.deepEqual(Object.keys(files).sort(), ["gardener-other.glb", "partner/gardener-other.glb"]);
  const [own, partner] = [
    await played(files["gardener-other.glb"]),
    await played(files["partner/gardener-other.glb"], "other (partner)"),
  ];
  // They keep their spacing, although their legs differ.
  const travel = (clip, hips) => clip.place(hips, 60).sub(clip.place(hips, 0)).length();
  assertNear(travel(own, "pelvis"), travel(partner, "Hips"), 0.03, "the travel");
});

test("the library sorts the worst first, goes to its frame, and exports the chosen", async () => {
  await add("other.bvh", ["third.bvh", readFileSync(box.path("other.bvh"))]);
  await tab("Settings");
  await user.button("This clip").click();
  await page.getByRole("switch", { name: "Plant the feet" }).click();
  await user.type("Left foot", "0");
  await user.type("Bounce", "2");
  await user.type("Lift, m", "-0.2");
  await user.button("All clips").click();
  await tab("Clip");
  await user.type("Last frame", "40");
  await user.button("Library").click();
  await page.locator("[data-measured='3']").waitFor();
  const rows = page.getByRole("row");
  assert.match(await rows.nth(1).innerText(), /^\s*other\s/);
  await page.getByLabel("Export third").uncheck();
  await user.button("Export the 2 chosen…").click();
  await user.button("2 chosen in one file").click();
  const { bytes } = await user.download(user.button("Export 2 clips"));
  await page.keyboard.press("Escape");
  const [walk, other] = [await played(bytes, "walk"), await played(bytes, "other")];
  assert.deepEqual([walk.names.toSorted(), walk.frames, other.frames], [["other", "walk"], 67, 41]);
  assert.ok(widestGap(walk, "pelvis") < 0.001, "the other clip's settings have reached this one");
  await rows.nth(1).getByTitle("Go to the worst frame").click();
  await page.locator(".figure.warning").first().waitFor();
  const worst = (await page.locator(".figure.warning").allInnerTexts()).map(
    (text) => text.match(/frame (\d+)/)[1],
  );
  assert.ok(worst.includes(await user.slider("Frame").getAttribute("aria-valuenow")));
  await user.button("Export…").click();
  await user.button("This clip", page.getByRole("dialog")).click();
  await page.keyboard.press("Escape");
});

test("trails, and the ghost of the clip before its fixes, are drawn", async () => {
  await tab("Fix");
  await page.getByLabel("Joint", { exact: true }).selectOption("rightHand");
  await user.setDrawing(true);
  await user.type("Up, m", "0.3");
  await user.solved();
  const bare = await user.picture();
  await user.button("Motion trails").click();
  assert.notEqual(await user.picture(), bare);
  await user.button("Motion trails").click();
  await user.untilSolve("answered", () =>
    page.getByLabel("Before and after").selectOption("unfixed"),
  );
  assert.notEqual(await user.picture(), bare);
  await page.getByLabel("Before and after").selectOption("none");
});

test("joined clips travel on without a jump, or share a body", async () => {
  await add("other.bvh");
  const other = await exported();
  await user.button(/^walk/).click();
  await tab("Clip");
  await page.getByLabel("Join with").selectOption({ label: "other" });
  await user.button(/^walk_other/).waitFor();
  await user.solvedAndPaused();
  const joined = await exported();
  assert.ok(joined.frames > 100, String(joined.frames));
  const longestStep = (clip, joint) =>
    Math.max(
      ...clip.everyFrame
        .slice(1)
        .map((frame) => clip.place(joint, frame).distanceTo(clip.place(joint, frame - 1))),
    );
  for (const joint of ["pelvis", "foot_l", "foot_r"])
    assert.ok(longestStep(joined, joint) < 1.5 * longestStep(plain, joint), joint);
  assert.ok(joined.place("pelvis", joined.frames - 1).z > 1.5 * plain.place("pelvis", 66).z);

  await page.getByLabel("Joins", { exact: true }).selectOption("upper-body");
  await user.solved();
  const shared = await exported();
  assert.ok(widestGap(shared, "foot_l") < 0.01);
  const swing = (clip) => clip.place("hand_l", 12).z - clip.place("pelvis", 12).z;
  assert.ok(Math.abs(swing(shared) - swing(other)) < 0.3 * Math.abs(swing(plain) - swing(other)));
});

test("a trim that cannot loop still shows, and the keys work after Enter", async () => {
  await tab("Clip");
  await page.getByLabel("Loop").selectOption("find");
  await user.type("Last frame", "12");
  assert.match(
    await page.getByRole("alert").innerText(),
    /without its loop.*no cycle.*“Find the best cycle”/,
  );
  assert.equal(await user.slider("Frame").getAttribute("aria-valuemax"), "12");
  await page.keyboard.press("Control+z");
  await user.solved();
  assert.deepEqual(await user.sliderValues("Last frame"), [66]);
});

test("resetting the settings leaves the Clip tab, and no impossible format is offered", async () => {
  await tab("Clip");
  await page.getByLabel("Travel", { exact: true }).selectOption("in-place");
  await tab("Settings");
  await user.type("Stride", "1.2");
  await user.button("Reset these settings").click();
  assert.deepEqual(await user.sliderValues("Stride"), [1]);
  await user.solved();
  const clip = await exported();
  assert.ok(clip.place("pelvis", 60).distanceTo(clip.place("pelvis", 0)) < 0.2);
  await user.button("Export…").click();
  await page.getByLabel("Format").waitFor();
  assert.deepEqual(await page.getByLabel("Format").getByRole("option").allTextContents(), [
    ".fbx",
    ".glb",
    ".gltf",
    ".vrma",
    ".bvh",
    ".vmd",
  ]);
  await page.keyboard.press("Escape");
});

test("a missing buffer is asked for by name", async () => {
  const [gltf] = partsOf(readFileSync(box.path("gardener.glb")));
  gltf.buffers[0].uri = "hero.bin";
  await user.drop(["hero.gltf", JSON.stringify(gltf)]);
  assert.equal(
    await page.getByRole("alert").innerText(),
    "hero.gltf: needs “hero.bin”; drop hero.bin with it",
  );
  await user.button("Dismiss").click();
});
