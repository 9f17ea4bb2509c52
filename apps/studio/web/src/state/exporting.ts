import { signal } from "@preact/signals";
import { zipSync } from "fflate";

import { ask } from "../api/client";
import type { Exported, ExportedFile, ExportRequest } from "../api/types";
import { requestFor } from "./bodies";
import { attempt, textOf } from "./messages";
import { edit, project, takes, type Project, type Take } from "./project";
import { engineNamed } from "./server";
import { orderFor, wishFor } from "./solving";

/** From 0 to 1 while an export is under way. */
export const progress = signal<number | null>(null);
export const exported = signal<Exported | null>(null);
export const exportError = signal("");

// What is offered must not be older than the project.
project.subscribe(forgetExport);

export function forgetExport(): void {
  exported.value = null;
  exportError.value = "";
}

export function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}

export function extensionOf({ output, character }: Project): string {
  const isImported = engineNamed(output.engine).extensions.includes(output.extension);
  return isImported ? output.extension : (character?.file.usualExtensions[output.engine] ?? ".glb");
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

/**
 * Engines import again by name, so a clip's depends on nothing but the clips above it in the list:
 * not on its settings, nor on which others are exported.
 */
function exportNames(): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set<string>();
  for (const { key, source, clip } of takes.value) {
    const stem = stemOf(source.file.name);
    const telling = stem === clip.name ? stem : `${stem}_${clip.name}`;
    let name = taken.has(clip.name.toLowerCase()) ? telling : clip.name;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${telling}_${number}`;
    taken.add(name.toLowerCase());
    names.set(key, name);
  }
  return names;
}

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
    const names = exportNames();
    const orders: ExportRequest["orders"] = [];
    for (const one of wanted) {
      const order = await orderFor(wishFor(current, current.character, one));
      orders.push({ ...order, name: names.get(one.key) ?? one.clip.name });
    }
    const outcome = await ask("export", {
      ...current.output,
      extension: extensionOf(current),
      character: requestFor(current.character),
      oneFile: inOneFile ? name : null,
      orders,
    });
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
