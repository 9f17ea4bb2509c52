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

/** One request may fail while the program is busy, so only several in a row mean that it has stopped. */
const MOST_FAILURES = 3;
const RETRY_MS = 300;

/** Asks once for each picture that the browser draws, until the program stops. */
export async function followStream(): Promise<void> {
  for (let failures = 0; failures < MOST_FAILURES;) {
    const now = await ask("live", {}).catch(() => null);
    failures = now ? 0 : failures + 1;
    if (now && (now.frames !== live.peek()?.frames || now.fault !== live.peek()?.fault))
      live.value = now;
    await new Promise((next) => (now ? requestAnimationFrame(next) : setTimeout(next, RETRY_MS)));
  }
  hasEnded.value = true;
}
