// Writes the studio as static files: node site.mjs MODULE_FOLDER LICENCES OUTPUT
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { bundle, pageFiles } from "./bundle.mjs";

const [module, licences, output] = process.argv.slice(2);

// The program sends its policy as a header, which a plain host cannot.
const HEAD = `<meta name="back-end" content="worker" />
    <meta name="referrer" content="same-origin" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'" />
    <title>`;

const fromEmscripten = {
  name: "emscripten",
  setup: (build) =>
    build.onResolve({ filter: /\/understudy$/ }, () => ({ path: join(module, "understudy.js") })),
};

const notices = readdirSync(licences).map(
  (name) => `${name.replace(/\.txt$/, "")}\n\n${readFileSync(join(licences, name), "utf8")}`,
);
const files = await pageFiles(notices);
files.set("index.html", files.get("index.html").toString().replace("<title>", HEAD));
files.set("understudy.wasm", readFileSync(join(module, "understudy.wasm")));
const script = async (entry, options) =>
  (await bundle({ entryPoints: [entry], ...options })).outputFiles[0].contents;
files.set("worker.js", await script("src/worker/worker.ts", { plugins: [fromEmscripten] }));

const version = [...files.values()].reduce((hash, bytes) => hash.update(bytes), createHash("sha1"));
const define = {
  FILES: JSON.stringify([...files.keys()]),
  VERSION: JSON.stringify(version.digest("hex")),
};
files.set("offline.js", await script("src/worker/offline.ts", { define, format: "iife" }));

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
for (const [name, bytes] of files) writeFileSync(join(output, name), bytes);
