// Work is saved as it happens, and is there again whatever has stopped, moved or changed.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";

import { unzipSync } from "fflate";

import { assertSameGlb, inBrowser, launchBrowser, partsOf, Sandbox, User } from "./harness.mjs";
import { assertNear, played } from "./reading.mjs";

User.draws = false;
const box = new Sandbox();
let studio, browser, context, user, page, plain;
const withProgram = { skip: inBrowser };
const stored = (name) =>
  JSON.parse(readFileSync(box.path("home", "projects", name, `${name}.understudy`)));

async function arrive() {
  user = await User.arrive(context, studio.address);
  page = user.page;
}

async function liftHand(metres, who = user) {
  await who.button("Fix", who.group("Panel")).click();
  await who.page.getByLabel("Joint", { exact: true }).selectOption("leftHand");
  await who.type("Up, m", String(metres));
  await who.saved();
}

async function startWork() {
  await user.drop(box.path("gardener.glb"), box.path("runner.glb"));
  await user.button("Export…").and(page.locator(":enabled")).waitFor();
  await page.locator(".invitation").waitFor({ state: "detached" });
  await user.solvedAndPaused();
  await liftHand(0.1);
}

async function exportedLift() {
  await user.solvedAndPaused();
  return (
    (await played(await user.exportClip())).place("hand_l", 20).y - plain.place("hand_l", 20).y
  );
}

/** The program is killed. A browser's page is closed without a word to it. */
async function crashAndStart(...files) {
  if (!inBrowser) await studio.stop("SIGKILL");
  await page.close({ runBeforeUnload: false });
  if (!inBrowser) studio = await box.startStudio(...files);
  await arrive();
}

before(async () => {
  browser = await launchBrowser();
  box.run("understudy", "retarget", "runner.glb", "--to", "gardener.glb", "-o", "plain.glb");
  plain = await played(readFileSync(box.path("plain.glb")));
});
beforeEach(async () => {
  rmSync(box.path("home"), { recursive: true, force: true });
  [studio, context] = await Promise.all([box.startStudio(), User.newContext(browser)]);
  await arrive();
  if (inBrowser) await user.solvedAndPaused();
});
afterEach(async () => {
  await context.close();
  await studio.stop();
  assert.deepEqual(user.problems, []);
});
after(async () => {
  await browser?.close();
  box.remove();
});

test("a project opens whole after a kill in mid-edit, and builds to the same bytes", async () => {
  await startWork();
  await page.locator(".span").first().click();
  await page.keyboard.press("Delete");
  await user.button("Clip", user.group("Panel")).click();
  await user.type("Last frame", "50");
  await user.saved();
  await user.solved();
  const before = await user.exportClip();
  // The next edit is under way: it is there whole, or not at all.
  await user.slider("Last frame").fill("40");
  await page.waitForTimeout(200);
  await crashAndStart();
  await user.button("Clip", user.group("Panel")).click();
  await user.solvedAndPaused();
  assert.ok([40, 50].includes((await user.sliderValues("Last frame"))[0]));
  await user.type("Last frame", "50");
  await user.solved();
  assert.ok((await user.exportClip()).equals(before));

  await user.button("Projects").click();
  await page.getByLabel("Name of the project").fill("Garden walk");
  await page.keyboard.press("Enter");
  await page.locator("button.project", { hasText: "Garden walk" }).waitFor();
  const packed = unzipSync((await user.download(user.button("Download with its files"))).bytes);
  for (const [name, bytes] of Object.entries(packed)) {
    mkdirSync(dirname(box.path("elsewhere", name)), { recursive: true });
    box.write(`elsewhere/${name}`, bytes);
  }
  assert.ok(
    !readFileSync(box.path("elsewhere/Garden walk.understudy"), "utf8").includes(box.folder),
  );
  await page.keyboard.press("Escape");
  assert.ok((await user.exportClip()).equals(before), "after the renaming");
  box.run("understudy", "build", "elsewhere/Garden walk.understudy");
  assertSameGlb(before, readFileSync(box.path("elsewhere/export/walk.glb")));

  // It is taken up again from a drop, also without its folders.
  await user.newProject();
  await user.drop(
    ...Object.entries(packed).map(([name, bytes]) => [name.split("/").at(-1), bytes]),
  );
  await user.solvedAndPaused();
  await user
    .button(/^Dismiss/)
    .first()
    .waitFor();
  while (await user.button(/^Dismiss/).count())
    await user
      .button(/^Dismiss/)
      .first()
      .click();
  assert.ok((await user.exportClip()).equals(before), "after the drop");
});

test("fixes hold for a new export of the clip and of the character", async () => {
  await startWork();
  const renamed = (name, change) => {
    const [gltf, buffer] = partsOf(readFileSync(box.path(name)));
    change(gltf);
    gltf.buffers[0].uri = `data:application/octet-stream;base64,${buffer.toString("base64")}`;
    return [name, JSON.stringify(gltf)];
  };
  await user.drop(
    renamed("runner.glb", ({ animations }) => (animations[0].name = "Take 002")),
    renamed(
      "gardener.glb",
      ({ nodes }) => (nodes.find(({ name }) => name === "lowerarm_l").name = "forearm_l"),
    ),
  );
  await page.getByText("Replaced 2 files").waitFor();
  await user.solvedAndPaused();
  const bytes = await user.exportClip();
  assert.ok(bytes.includes("forearm_l"));
  assert.deepEqual((await played(bytes)).names, ["walk"]);
  assertNear(await exportedLift(), 0.1, 0.01, "the lift");
});

test("other projects are opened and deleted, and so is a saved character", async () => {
  await startWork();
  await user.button("Character").click();
  await user.button("Save to library").click();
  await page.getByText("Saved as “gardener”").waitFor();
  await user.newProject();
  await user.button("gardener", user.group("Saved characters")).click();
  await user.drop(box.path("runner.glb"));
  await user.button("Animate").click();
  await user.solvedAndPaused();
  await liftHand(0.2);
  await user.button("Manage the library").click();
  await user.button("Delete gardener").click();
  await user.button("Delete").click();
  await page.getByText("There are none").waitFor();
  await crashAndStart();
  assertNear(await exportedLift(), 0.2, 0.01, "the second project's lift");
  await user.button("Projects").click();
  await user.button(/^gardener just now/).click();
  await page.locator("button.project span").getByText("gardener", { exact: true }).waitFor();
  assertNear(await exportedLift(), 0.1, 0.01, "the first project's lift");
  await user.button("Projects").click();
  await user.button("Delete gardener 2").click();
  await user.button("Delete").click();
  await page.getByRole("dialog").getByText("Open a project").waitFor({ state: "detached" });
  assert.ok(!existsSync(box.path("home/projects/gardener 2")));
});

test("two tabs do not overwrite each other", withProgram, async () => {
  await startWork();
  const newer = await User.arrive(context, studio.address);
  await newer.solvedAndPaused();
  await liftHand(0.2, newer);
  await page.reload();
  assertNear(await exportedLift(), 0.2, 0.01, "the lift in the reloaded tab");
  await liftHand(0.15, newer);
  await liftHand(0.05);
  await page.getByText("goes on as “gardener 2”").waitFor();
  const lift = (name) => stored(name).clips[0].settings.fixes[0].move[1];
  assert.deepEqual([lift("gardener"), lift("gardener 2")], [0.15, 0.05]);
  rmSync(box.path("home/projects/gardener"), { recursive: true });
  box.run("understudy", "build", "home/projects/gardener 2/gardener 2.understudy");
});

test(
  "a moved file is found again, and a lost one is named and keeps its work",
  withProgram,
  async () => {
    mkdirSync(box.path("game/mocap"), { recursive: true });
    for (const name of ["gardener.glb", "runner.glb"])
      cpSync(box.path(name), box.path("game", name));
    await crashAndStart("game/gardener.glb", "game/runner.glb");
    await user.solvedAndPaused();
    await liftHand(0.1);
    box.run("understudy", "convert", "runner.glb", "-o", "game/new.bvh");
    await crashAndStart("game");
    await user.button(/^new/).waitFor();
    await user.button(/^walk/).click();
    assertNear(await exportedLift(), 0.1, 0.01, "the lift after the folder has gained a clip");
    await user.button("Remove new.bvh").dispatchEvent("click");
    await user.saved();

    renameSync(box.path("game/runner.glb"), box.path("game/mocap/stroll.glb"));
    await crashAndStart();
    await page.getByText(/runner.glb has moved to .*mocap\/stroll.glb/).waitFor();
    assertNear(await exportedLift(), 0.1, 0.01, "the lift after the move");
    await user.saved();

    rmSync(box.path("game/mocap/stroll.glb"));
    await crashAndStart("home/projects/gardener/gardener.understudy");
    await page.locator(".notice").getByText("stroll.glb is no longer at").waitFor();
    await user.button("Dismiss").click();
    await user.button("Settings").click();
    await user.type("Smooth, s", "0.01");
    await user.saved();
    assert.equal(stored("gardener").clips[0].settings.fixes.length, 1);
    await user.drop(["stroll.glb", readFileSync(box.path("runner.glb"))]);
    assertNear(await exportedLift(), 0.1, 0.01, "the lift after the drop");
  },
);

test("a dropped project reads no file that was not dropped with it", withProgram, async () => {
  const project = {
    format: "understudy-project",
    version: 1,
    character: { file: box.path("gardener.glb") },
  };
  await user.drop(["theirs.understudy", JSON.stringify(project)]);
  await page.getByRole("alert").getByText("gardener.glb is no longer at").waitFor();
  await user.button("Dismiss").click();
  await user.drop(["newer.understudy", JSON.stringify({ ...project, version: 2 })]);
  await page.getByText("newer.understudy: was saved by a newer Understudy").waitFor();
});

test("a project of the user's own keeps what is dropped on it", withProgram, async () => {
  // The studio's own folder, which is emptied when it stops, lies below this project's.
  box.write("own.understudy", JSON.stringify({ format: "understudy-project", version: 1 }));
  await crashAndStart("own.understudy");
  await page.locator("button.project", { hasText: "own" }).waitFor();
  await startWork();
  await page.close();
  await studio.stop();
  box.run("understudy", "build", "own.understudy");
  const built = await played(readFileSync(box.path("export/walk.glb")));
  assertNear(built.place("hand_l", 20).y - plain.place("hand_l", 20).y, 0.1, 0.01, "the lift");
});
