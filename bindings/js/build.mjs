// Writes the npm package: node build.mjs MODULE_FOLDER LICENCES OUTPUT VERSION
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [module, licences, output, version] = process.argv.slice(2);
const own = (path) => fileURLToPath(new URL(path, import.meta.url));

rmSync(output, { recursive: true, force: true });
const tsc = own("../../apps/studio/web/node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", own("."), "--outDir", output], { stdio: "inherit" });
for (const [from, to] of [
  [join(module, "understudy.js"), "understudy.js"],
  [join(module, "understudy.wasm"), "understudy.wasm"],
  [own("src/understudy.d.ts"), "understudy.d.ts"],
  [licences, "licences"],
  [own("../../LICENSE"), "LICENSE"],
  [own("../../docs/javascript.md"), "README.md"],
])
  cpSync(from, join(output, to), { recursive: true });

const manifest = { ...JSON.parse(readFileSync(own("package.json"), "utf8")), version };
writeFileSync(join(output, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
execFileSync("npm", ["pack", "--silent", "--pack-destination", ".."], { cwd: output });
