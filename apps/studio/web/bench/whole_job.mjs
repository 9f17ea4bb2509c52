// Times the WebAssembly of `make web` in Chromium: reading both files, solving, and writing the
// character's format. It prints the best in seconds. node bench/whole_job.mjs CHARACTER CLIP
import { cpSync } from "node:fs";
import { basename, join } from "node:path";

import { launchBrowser, ROOT, Sandbox, serveFolder } from "../tests/harness.mjs";

/** Runs in the page. */
async function timeJobs(names) {
  const understudy = await (await import("./index.js")).load();
  const files = await Promise.all(names.map(async (name) => (await fetch(name)).arrayBuffer()));
  const seconds = [];
  for (let round = 0; round < 8; round++) {
    const start = performance.now();
    const [character, source] = names.map((name, at) => understudy.open(name, files[at]));
    const result = understudy.retarget(source, character);
    understudy.write(names[0], result);
    seconds.push((performance.now() - start) / 1000);
    for (const held of [character, source, result]) held.close();
    await new Promise((next) => setTimeout(next, 100));
  }
  return { first: seconds[0], best: Math.min(...seconds) };
}

const box = new Sandbox();
const files = process.argv.slice(2);
cpSync(join(ROOT, "dist", "npm"), box.folder, { recursive: true });
for (const file of files) cpSync(file, box.path(basename(file)));
box.write("index.html", "<!doctype html>");
const [host, browser] = await Promise.all([serveFolder(box.folder), launchBrowser()]);
try {
  const page = await browser.newPage();
  await page.goto(host.address);
  console.log(
    JSON.stringify(
      await page.evaluate(
        timeJobs,
        files.map((file) => basename(file)),
      ),
    ),
  );
} finally {
  await browser.close();
  host.stop();
  box.remove();
}
