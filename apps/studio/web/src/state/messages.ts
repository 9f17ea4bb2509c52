import { signal } from "@preact/signals";

import { SETTINGS } from "../api/settings";

export interface Message {
  kind: "error" | "note" | "done";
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

/** An error or a note stays until it is dismissed, and so does a message that offers something. */
export function tell(kind: Message["kind"], text: string, action?: Message["action"]): void {
  const message = { kind, text, action };
  messages.value = [...messages.peek().filter((other) => other.text !== text), message];
  if (kind === "done" && !action) setTimeout(() => dismiss(message), 4000);
}

/** For what is no setting, or has controls of other names. */
const CONTROLS: Record<string, string | undefined> = {
  trim: "“First frame” and “Last frame”",
  "loop=close": "“Close the seam”",
  "loop=find": "“Find the best cycle”",
  add_root: "“Add a root joint” in the export",
  target_pose: "the Reference pose page",
  "meshes=false": "“Include the meshes” off",
  skeleton_file: "a file dropped with it",
  face_offset: "“Starts at” under Face",
  together: "a second character",
  engine: "the engine",
  "hips.offset": "“Lift”",
};

/** The library's advice names settings in backquotes, and here their controls. */
export function withControls(text: string): string {
  return text
    .replace(/(?<=name (the hips|them) )in a rig file/, "on the Character page")
    .replace(/its buffer '(.*?)' is missing.*`outside_files`/, "needs “$1”; drop $1 with it")
    .replace(/\(see `outside_files`\)/g, "(drop them with it)")
    .replace(/add `up=\w+`/, "export it again with the other axis up")
    .replace(/`([a-z_.]+)(?:=([^`]*))?`/g, (mark, key: string, value?: string) => {
      const control = CONTROLS[mark.slice(1, -1)];
      const name = CONTROLS[key] ?? (SETTINGS[key] && `“${SETTINGS[key].label}”`);
      return control ?? (name ? [name, value?.replace("true", "on")].join(" ").trim() : mark);
    });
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
