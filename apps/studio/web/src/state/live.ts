// The newest frame of `understudy stream`.
import { signal } from "@preact/signals";

import { ask } from "../api/client";
import type { Live } from "../api/types";
import { loadBody, type Body } from "./bodies";
import { server } from "./server";

export const live = signal<Live | null>(null);
export const hasEnded = signal(false);

export async function liveBody(): Promise<Body> {
  const { id, rig } = await ask("file", { file: server.files[0] ?? -1 });
  return loadBody({ file: id, rig });
}

/** Asks once for each picture that the browser draws, until the program stops. */
export async function followStream(): Promise<void> {
  try {
    for (;;) {
      const now = await ask("live", {});
      if (now.frames !== live.peek()?.frames || now.fault !== live.peek()?.fault) live.value = now;
      await new Promise(requestAnimationFrame);
    }
  } catch {
    hasEnded.value = true;
  }
}
