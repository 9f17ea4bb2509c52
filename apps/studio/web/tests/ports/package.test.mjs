// The npm package of `make web`, installed outside the checkout.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { build } from "esbuild";

import { launchBrowser, partsOf, ROOT, Sandbox, serveFolder } from "../harness.mjs";

const MODULES = join(ROOT, "apps", "studio", "web", "node_modules");
const CORPUS = join(ROOT, "..", "shared", "corpus");
const box = new Sandbox();
let understudy, UnderstudyError, runner, gardener;
const open = (name, options) => understudy.open(name, readFileSync(box.path(name)), options);

before(async () => {
  const tarball = readdirSync(join(ROOT, "dist")).findLast((name) => name.endsWith(".tgz"));
  box.write("package.json", '{"type": "module"}');
  box.run("npm", "install", "--offline", "--no-audit", join(ROOT, "dist", tarball));
  box.write("entry.js", 'export * from "understudy";');
  const library = await import(pathToFileURL(box.path("entry.js")));
  ({ UnderstudyError } = library);
  understudy = await library.load();
  [runner, gardener] = [open("runner.glb"), open("gardener.glb")];
});
after(() => box.remove());

test("bytes go in, and a file that passes the check comes out", () => {
  const walk = understudy.retarget(runner, gardener, { engine: "unreal" });
  box.write("out.fbx", understudy.write("out.fbx", walk).bytes);
  assert.match(box.run("understudy", "check", "out.fbx", "--source", "runner.glb"), /1 of 1 clip/);
  const slow = { settings: { speed: 0.5, rename: [{ to: "slow" }] } };
  const clips = [
    understudy.retarget(runner, gardener),
    understudy.retarget(runner, gardener, slow),
  ];
  assert.equal(clips[1].frames, 2 * clips[0].frames - 1);
  const [gltf] = partsOf(Buffer.from(understudy.write("two.glb", clips).bytes.buffer));
  assert.deepEqual(
    gltf.animations.map(({ name }) => name),
    ["walk", "slow"],
  );
});

test("side files and corrections are used", () => {
  const [gltf, buffer] = partsOf(readFileSync(box.path("gardener.glb")));
  gltf.buffers[0].uri = "data/hero.bin";
  const text = Buffer.from(JSON.stringify(gltf));
  assert.throws(() => understudy.open("hero.gltf", text), { message: /^hero\.gltf: .*hero\.bin/ });
  const options = { sideFiles: { "data/hero.bin": buffer }, rig: { slots: { chest: "spine_02" } } };
  const hero = understudy.open("hero.gltf", text, options);
  assert.equal(hero.nodes[hero.slots.chest].name, "spine_02");
});

test("a face take joins the body's", () => {
  const rows = ["Timecode,JawOpen", "10:00:00:00,0", "10:00:00:20,0.6", "10:00:00:40,0"];
  const face = { name: "take.csv", bytes: Buffer.from(rows.join("\n") + "\n") };
  const [gltf, buffer] = partsOf(readFileSync(box.path("gardener.glb")));
  gltf.buffers[0].uri = "hero.bin";
  gltf.meshes[0].extras = { targetNames: ["jawOpen"] };
  for (const part of gltf.meshes[0].primitives)
    part.targets = [{ POSITION: part.attributes.POSITION }];
  const sideFiles = { "hero.bin": buffer };
  const hero = understudy.open("hero.gltf", Buffer.from(JSON.stringify(gltf)), { sideFiles });
  const talk = (offset) =>
    understudy.retarget(runner, hero, {
      face: { ...face, offset },
      settings: { face: { weight: 0.5 } },
    });
  const { curves, fps } = talk(0.2);
  const [{ name, values }] = curves;
  assert.equal(name, "jawOpen");
  assert.ok(Math.abs(values[Math.round((0.2 + 1 / 3) * fps)] - 0.3) < 0.01);
  assert.match(talk().notes[0], /^take\.csv: .*face\.offset moves the face/);
  assert.throws(() => talk(99), { kind: "usage", message: /face\.offset must lie between/ });
  assert.throws(() => talk(NaN), { kind: "usage" });
});

test("live FK steps give the tracks of the whole clip", () => {
  const settings = { fk: true };
  const { tracks, fps } = understudy.retarget(runner, gardener, { settings });
  const { node, rotations } = tracks.find((track) => track.node === gardener.slots.leftLowerLeg);
  const live = understudy.live(runner, gardener, { settings });
  for (let frame = 0; frame < 20; frame++) {
    const turn = live.step(1 / fps, runner.poseAt(frame)).subarray(10 * node + 3, 10 * node + 7);
    const dot = turn.reduce((sum, part, at) => sum + part * rotations[4 * frame + at], 0);
    assert.ok(Math.abs(dot) > 0.99999, `frame ${frame}`);
  }
  assert.throws(() => live.step(NaN, runner.restPose), { kind: "usage" });
  assert.throws(() => live.step(0, new Float32Array(7)), { message: /10 numbers/ });
});

test("mistakes are errors that name their cause, and work goes on", () => {
  const cut = readFileSync(box.path("runner.glb")).subarray(0, 5000);
  assert.throws(() => understudy.open("cut.glb", cut), { kind: "malformed", message: /^cut\.glb/ });
  assert.throws(() => understudy.open("../a.glb", cut), UnderstudyError);
  assert.throws(() => understudy.open("a.glb", "text"), UnderstudyError);
  assert.throws(() => understudy.retarget(gardener, runner), { message: /no animation/ });
  assert.throws(() => understudy.retarget(runner, gardener, { clip: "run" }), {
    message: /has walk/,
  });
  assert.throws(() => understudy.retarget(runner, gardener, { settings: { sped: 2 } }), {
    message: /speed/,
  });
  const closed = open("gardener.glb");
  const walk = understudy.retarget(runner, closed);
  closed.close();
  assert.throws(() => understudy.retarget(runner, closed), { message: /closed/ });
  assert.ok(understudy.write("late.glb", walk).bytes.length > 10_000);
});

test("its types take a right program, and refuse a wrong setting", () => {
  box.write(
    "typed.ts",
    `import { load } from "understudy";
    const library = await load();
    const hero = library.open("hero.glb", new Uint8Array());
    const frames: number = library.retarget(hero, hero, { settings: { hand_ik: 1, hips: { offset: [0, 1, 0] } } }).frames;
    // @ts-expect-error
    library.retarget(hero, hero, { settings: { loop: "always" } });`,
  );
  const flags = "--strict --noEmit --module nodenext --target es2022 typed.ts".split(" ");
  box.run("node", join(MODULES, "typescript", "bin", "tsc"), ...flags);
});

test("the three.js example, bundled, plays what the written file does", async (t) => {
  if (existsSync(CORPUS)) {
    copyFileSync(join(CORPUS, "clips", "mixamo-walk.fbx"), box.path("dance.fbx"));
    copyFileSync(join(CORPUS, "characters", "vrm0-cryptovoxels.vrm"), box.path("hero.vrm"));
  } else {
    box.run("understudy", "convert", "runner.glb", "-o", "dance.fbx");
    copyFileSync(box.path("gardener.glb"), box.path("hero.vrm"));
  }
  box.run("understudy", "retarget", "dance.fbx", "--to", "hero.vrm", "-o", "written.glb");
  copyFileSync(join(ROOT, "examples", "three", "dance.mjs"), box.path("dance.mjs"));
  copyFileSync(box.path("node_modules/understudy/understudy.wasm"), box.path("understudy.wasm"));
  box.write("index.html", "<!doctype html>");
  const contents = `import { AnimationMixer, Vector3 } from "three";
    import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
    import { mixer, scene } from "./dance.mjs";
    const written = await new GLTFLoader().loadAsync("written.glb");
    const other = new AnimationMixer(written.scene);
    other.clipAction(written.animations[0]).play();
    const places = (top) => top.getObjectsByProperty("isBone", true).map((bone) => bone.getWorldPosition(new Vector3()));
    const farthest = (a, b) => Math.max(...a.map((place, at) => place.distanceTo(b[at])));
    const rest = places(scene);
    for (const one of [mixer, other]) one.update(0.5);
    export const [moved, apart] = [rest, places(written.scene)].map((them) => farthest(places(scene), them));`;
  const stdin = { contents, resolveDir: box.folder };
  await build({
    stdin,
    nodePaths: [MODULES],
    bundle: true,
    format: "esm",
    outfile: box.path("all.js"),
  });

  const [host, browser] = await Promise.all([serveFolder(box.folder), launchBrowser()]);
  t.after(() => browser.close().then(host.stop));
  const page = await browser.newPage();
  await page.goto(host.address);
  const { moved, apart } = await page.evaluate(async () => ({ ...(await import("./all.js")) }));
  assert.ok(moved > 0.1 && apart < 0.001, `${moved} m from rest, ${apart} m apart`);
});
