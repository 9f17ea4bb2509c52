// The page's files, for the program and for the static site.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { build } from "esbuild";

/** The licence of every package that has a part in the bundle. */
function licences(inputs, more) {
  const folders = new Set(
    inputs.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  return ["The studio's page includes the following software.\n", ...notices, ...more].join(
    `\n${"-".repeat(80)}\n\n`,
  );
}

export function bundle(options) {
  return build({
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
    ...options,
  });
}

/** Bytes by name. `notices` are those of other software that goes with the page. */
export async function pageFiles(notices = []) {
  const { outputFiles, metafile } = await bundle({ entryPoints: { studio: "src/main.tsx" } });
  return new Map([
    ...outputFiles.map((file) => [basename(file.path), file.contents]),
    ...["index.html", "icon.svg"].map((name) => [name, readFileSync(join("src", name))]),
    ["licences.txt", Buffer.from(licences(Object.keys(metafile.inputs), notices))],
  ]);
}
