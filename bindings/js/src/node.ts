// Node.js cannot fetch a file, so its entry reads the WebAssembly.
import { readFile } from "node:fs/promises";

import { load as loadFrom, type LoadOptions, type Understudy } from "./index.js";

export * from "./index.js";

export async function load({ wasm }: LoadOptions = {}): Promise<Understudy> {
  wasm ??= new URL("understudy.wasm", import.meta.url);
  const isPath = typeof wasm === "string" || wasm instanceof URL;
  return loadFrom({ wasm: isPath ? await readFile(wasm as URL) : wasm });
}
