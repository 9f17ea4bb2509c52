import { signal } from "@preact/signals";

import { ask } from "../api/client";
import type { Engine, SavedCharacter } from "../api/types";
import { attempt } from "./messages";

/** What holds for the whole run of the server. */
export const server = await ask("start", {}).catch((error: unknown) => {
  const text = `The studio cannot start. ${error instanceof Error ? error.message : ""}`;
  document.getElementById("loading")?.replaceChildren(text);
  throw error;
});
export const defaults = server.engines[0].defaults;

export function engineNamed(name: string): Engine {
  return server.engines.find((engine) => engine.name === name) ?? server.engines[0];
}

export const library = signal<SavedCharacter[]>([]);

export async function readLibrary(): Promise<void> {
  library.value = await ask("library", {});
}

export function deleteSaved(name: string): void {
  attempt("Deleting…", async () => {
    await ask("forget", { name });
    await readLibrary();
  });
}
