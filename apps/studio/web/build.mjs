// Bundles the page, and writes it as a C++ source for the server: node build.mjs OUTPUT.cpp
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";

import { build } from "esbuild";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** The licence of every package that has a part in the bundle. */
function licences(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  return ["The studio's page includes the following software.\n", ...notices].join(
    `\n${"-".repeat(80)}\n\n`,
  );
}

/** Arrays of numbers, as MSVC limits the length of a string. */
function asSource(files) {
  const arrays = files.map(([, bytes], index) => {
    const lines = bytes.join(",").replace(/(\d+,){64}/g, "$&\n");
    return `const unsigned char kBytes${index}[] = {${lines}};`;
  });
  const entries = files.map(
    ([name, bytes], index) =>
      `{"${name}", "${TYPES[extname(name)]}", {reinterpret_cast<const char*>(kBytes${index}), ${bytes.length}}},`,
  );
  return `// Written by apps/studio/web/build.mjs.
#include "page_files.h"
namespace understudy::studio {
${arrays.join("\n")}
std::span<const PageFile> page_files() {
  static const PageFile files[] = {${entries.join("\n")}};
  return files;
}
}
`;
}

const { outputFiles, metafile } = await build({
  entryPoints: { studio: "src/main.tsx" },
  outdir: "bundle",
  assetNames: "font",
  loader: { ".woff2": "file" },
  banner: { js: "/* The licences of the software in this bundle are in licences.txt. */" },
  format: "esm",
  target: "es2022",
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
  logLevel: "warning",
});
const files = [
  ...outputFiles.map((file) => [basename(file.path), file.contents]),
  ...["index.html", "icon.svg"].map((name) => [name, readFileSync(join("src", name))]),
  ["licences.txt", Buffer.from(licences(Object.keys(metafile.inputs)))],
];
writeFileSync(process.argv[2], asSource(files));
