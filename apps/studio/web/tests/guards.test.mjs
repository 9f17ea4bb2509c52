// What the server refuses. All requests go to the one that these tests start.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";

import { Sandbox } from "./harness.mjs";

const box = new Sandbox();
let studio, port, base;

async function send(path, { body, headers } = {}) {
  const method = body === undefined ? "GET" : "POST";
  const sent = request({ host: "127.0.0.1", port, path, method, headers, agent: false }).end(body);
  const [response] = await once(sent, "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

const statusOf = async (...args) => (await send(...args)).status;
const call = (route, body, headers) => send(`${base}api/${route}`, { body, headers });

before(async () => {
  for (const name of ["run-old", "run-new"])
    mkdirSync(box.path("home", "studio", name), { recursive: true });
  utimesSync(box.path("home", "studio", "run-old"), new Date(0), new Date(0));
  studio = await box.startProgram("runner.glb");
  ({ port, pathname: base } = new URL(studio.address));
});
after(async () => {
  await studio?.stop();
  box.remove();
});

test("it listens on the loopback address alone", { skip: !existsSync("/proc/net/tcp") }, () => {
  const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
  const tables = ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .map((file) => readFileSync(file, "utf8"));
  assert.deepEqual(tables.join("").match(new RegExp(`\\w+(?=:${hexPort} 0+:0000 0A)`, "g")), [
    "0100007F",
  ]);
});

test("nothing is served without the secret", async () => {
  assert.equal(await statusOf(base), 200);
  const wrong = base.replace(/.\/$/, "x/");
  for (const path of ["/", "/studio.js", wrong]) assert.equal(await statusOf(path), 403, path);
  assert.equal(await statusOf(`${wrong}api/start`, { body: "{}" }), 403);
});

test("another Host or Origin is refused, even with the secret", async () => {
  const statusWith = async (headers) => (await call("start", "{}", headers)).status;
  assert.equal(await statusWith({ Origin: `http://127.0.0.1:${port}` }), 200);
  assert.equal(await statusWith({ Host: `localhost:${port}` }), 200);
  assert.equal(await statusWith({ Host: `other.test:${port}` }), 403);
  for (const Origin of ["http://other.test", "null", "http://127.0.0.1"])
    assert.equal(await statusWith({ Origin }), 403, Origin);
});

test("other pages may neither frame nor read it", async () => {
  const { headers } = await send(base);
  assert.match(headers["content-security-policy"], /^default-src 'none'.*frame-ancestors 'none'/);
  assert.doesNotMatch(headers["content-security-policy"], /unsafe|\*/);
  assert.equal(headers["cross-origin-resource-policy"], "same-origin");
  assert.equal(headers["access-control-allow-origin"], undefined);
});

test("an upload is limited in size, and must state it", async () => {
  const upload = async (headers) => (await call("upload?drop=1&name=a.glb", "x", headers)).status;
  assert.equal(await upload({}), 200);
  assert.equal(await upload({ "Content-Length": 2 ** 29 + 1 }), 413);
  assert.equal(await upload({ "Transfer-Encoding": "chunked" }), 400);
  assert.equal(await upload({ "Content-Encoding": "gzip" }), 400);
});

test("no name leads out of the studio's folder", async () => {
  const names = [
    "../../../out.txt",
    "a/../../../../out.txt",
    box.path("out.txt"),
    "..\\..\\out.txt",
  ];
  for (const name of names) await call(`upload?drop=2&name=${encodeURIComponent(name)}`, "x");
  await call(`upload?drop=${encodeURIComponent("x/../../..")}&name=out.txt`, "x");
  const written = readdirSync(box.folder, { recursive: true }).filter((path) =>
    path.endsWith("out.txt"),
  );
  assert.equal(written.length, 2);
  for (const path of written) assert.match(path, /^home\/studio\/run-\w+\/drop-[^/]+\/[^/]+$/);

  assert.equal(await statusOf(`${base}../../../gardener.glb`), 404);
  const rig = JSON.stringify({ poses: { a: { file: box.path("gardener.glb") } } });
  assert.match((await call("rig", JSON.stringify({ file: 0, rig }))).text, /own folder/);
});

test("a file that has changed on disk since it was shown is not saved", async () => {
  const save = (name) =>
    call(
      "save",
      JSON.stringify({ body: { file: 0, rig: "{}" }, name, replace: false, pairs: "{}" }),
    );
  assert.equal((await save("first")).status, 200);
  box.write("runner.glb", readFileSync(box.path("gardener.glb")));
  assert.match((await save("second")).text, /runner\.glb: has changed/);
});

test("a malformed request gets a reason", async () => {
  for (const [route, body, reason] of [
    ["file", "{", /not valid JSON.*parse error/],
    ["file", '{"file": 99}', /no file 99/],
    ["download", '{"file": -1}', /no export -1/],
    ["solve", "{}", /missing.*not found/],
    ["unknown", "{}", /no route/],
  ]) {
    const reply = await call(route, body);
    assert.equal(reply.status, 422);
    assert.match(reply.text, reason);
  }
});

test("a port in use, or a missing file, is named", () => {
  assert.throws(() => box.run("understudy", "studio", "--no-open", "--port", port), {
    status: 2,
    stderr: /is in use/,
  });
  assert.throws(() => box.run("understudy", "studio", "--no-open", "lost.fbx"), {
    status: 2,
    stderr: /lost\.fbx/,
  });
});

test("Ctrl-C ends it, and its folder and those of old runs are gone", async () => {
  assert.equal(await studio.stop(), 0);
  assert.deepEqual(readdirSync(box.path("home", "studio")), ["run-new"]);
});
