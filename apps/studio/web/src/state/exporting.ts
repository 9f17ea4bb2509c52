import { computed, signal } from "@preact/signals";
import { zipSync } from "fflate";

import { ask } from "../api/client";
import type { Exported, ExportedFile } from "../api/types";
import { attempt, textOf } from "./messages";
import { draftOf } from "./plain_data";
import { edit, project, takes, workOn, type Take } from "./project";
import { engineNamed } from "./server";
import { storedForm } from "./stored_form";

/** From 0 to 1 while an export is under way. */
export const progress = signal<number | null>(null);
export const exported = signal<Exported | null>(null);
export const exportScope = signal<"one" | "chosen">("one");
export const exportError = signal("");

// What is offered must not be older than the project.
project.subscribe(forgetExport);

export function forgetExport(): void {
  exported.value = null;
  exportError.value = "";
}

/** An engine's defaults go into the settings, so the viewport shows what they do. */
export function chooseEngine(name: string): void {
  edit("Choose the engine", ({ output, settings }) => {
    const [before, after] = [engineNamed(output.engine).defaults, engineNamed(name).defaults];
    if (settings.fps === before.fps) settings.fps = after.fps;
    if (settings.root.motion === before.root.motion) settings.root.motion = after.root.motion;
    output.engine = name;
    output.extension = "";
  });
}

/** One file as it is, and several as `archive`.zip. */
async function save(files: ExportedFile[], archive: string): Promise<void> {
  const entries: [string, Uint8Array<ArrayBuffer>][] = [];
  for (const { id, name } of files) entries.push([name, await ask("download", { file: id })]);
  const [name, bytes] = (entries.length === 1 ? entries[0] : undefined) ?? [
    `${archive}.zip`,
    zipSync(Object.fromEntries(entries), { level: 0 }),
  ];
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download(files: ExportedFile[], archive: string): Promise<void> {
  await save(files, archive).catch((error: unknown) => (exportError.value = textOf(error)));
}

export function exportLibrary(): void {
  attempt("Packing the library…", async () =>
    save(await ask("libraryfiles", {}), "understudy-library"),
  );
}

export function downloadProject(id: string, name: string): void {
  attempt("Packing the project…", async () => save(await ask("pack", { id }), name));
}

/** Leaves them in the export, or out of it. */
export function chooseClips(keys: string[], isChosen: boolean): void {
  edit("Choose clips", (draft) => {
    for (const key of keys) workOn(draft, key).skipped = isChosen ? undefined : true;
  });
}

export const chosenTakes = computed(() =>
  takes.value.filter(({ key }) => !project.value.work[key]?.skipped),
);

export async function runExport(wanted: Take[], name: string, inOneFile: boolean): Promise<void> {
  const current = project.value;
  if (!current.character || progress.value !== null) return;
  forgetExport();
  progress.value = 0;
  const poll = setInterval(() => {
    ask("progress", {}).then(
      (share) => progress.value !== null && (progress.value = share),
      () => clearInterval(poll),
    );
  }, 200);
  try {
    const [asked, keys] = [draftOf(current), new Set(wanted.map(({ key }) => key))];
    for (const { key } of takes.value)
      workOn(asked, key).skipped = keys.has(key) ? undefined : true;
    asked.output.oneFile = inOneFile ? name : "";
    const outcome = await ask("export", await storedForm(asked));
    if (outcome?.results.length) await download(outcome.results, name);
    exported.value = outcome;
  } catch (error) {
    exportError.value = textOf(error);
  }
  clearInterval(poll);
  progress.value = null;
}

export function cancelExport(): void {
  ask("cancel", {}).catch((error: unknown) => (exportError.value = textOf(error)));
}
