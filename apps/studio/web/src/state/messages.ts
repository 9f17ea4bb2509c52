import { signal } from "@preact/signals";

export interface Message {
  kind: "error" | "done";
  text: string;
  action?: { label: string; run: () => void };
}

export const messages = signal<Message[]>([]);
/** What the status line says while files are read or saved. */
export const activity = signal("");

export function dismiss(message: Message): void {
  messages.value = messages.value.filter((other) => other !== message);
}

export function dismissAll(): void {
  messages.value = [];
}

/** An error stays until it is dismissed, and so does a message that offers something. */
export function tell(kind: Message["kind"], text: string, action?: Message["action"]): void {
  const message = { kind, text, action };
  messages.value = [...messages.peek().filter((other) => other.text !== text), message];
  if (kind === "done" && !action) setTimeout(() => dismiss(message), 4000);
}

const CONTROLS: Record<string, string> = {
  "--trim": "“First frame” and “Last frame”",
  "--loop": "“Close the seam”",
  "--find-loop": "“Find the best cycle”",
  "--add-root": "“Add a root joint” in the export",
  "--travel-from-feet": "“Travel as far as the feet step”",
  "with --target-pose bind or node": "on the Reference pose page",
  "in a rig file": "on the Character page",
  "--no-mesh": "“Include the meshes” off",
};

/** The library's advice names flags and files, and here their controls. */
export function withControls(text: string): string {
  return text.replace(
    /with --target-pose bind or node|(?<=name (the hips|them) )in a rig file|--[a-z-]+/g,
    (flag) => CONTROLS[flag] ?? flag,
  );
}

export function textOf(error: unknown): string {
  return withControls(error instanceof Error ? error.message : String(error));
}

let queue = Promise.resolve();

/** Does `work` after all earlier work, so that it sees its outcome. A failure becomes a message. */
export function attempt(doing: string, work: () => Promise<void>): void {
  queue = queue.then(async () => {
    activity.value = doing;
    await work().catch((error: unknown) => tell("error", textOf(error)));
    activity.value = "";
  });
}
