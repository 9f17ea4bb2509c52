// Saves the project as it changes, and opens others.
import { batch, signal } from "@preact/signals";

import { ask } from "../api/client";
import type { Opened, Saved } from "../api/stored";
import { attempt, tell, textOf } from "./messages";
import { EMPTY_PROJECT, future, past, project, type Project } from "./project";
import { stemOf } from "./sources";
import { projectFrom, storedForm } from "./stored_form";

const UNSAVED: Saved = { id: "", name: "", path: "", isGiven: false, revision: "" };

export const saved = signal(UNSAVED);
/** What the file holds. */
export const savedProject = signal<Project | null>(EMPTY_PROJECT);
export const saveFault = signal("");
export const projects = signal<(Saved & { seconds: number })[]>([]);

/** Looking at another clip is no change, or a tab that only looks would make a copy. */
export function isSaved(now = project.value): boolean {
  const kept = savedProject.value;
  const parts = Object.keys(now) as (keyof Project)[];
  return kept !== null && parts.every((part) => part === "selected" || now[part] === kept[part]);
}

function isWorthAFile({ character, sources }: Project): boolean {
  return [character, ...sources].some((actor) => actor && !actor.standsIn);
}

async function write(): Promise<void> {
  const [now, before] = [project.peek(), saved.peek()];
  const hasFixes = Object.values(now.work).some((work) => work?.settings?.fixes?.length);
  if (isSaved(now) || (!before.id && !isWorthAFile(now) && !hasFixes)) return;
  const first = now.character?.file ?? now.sources[0]?.file;
  const name = before.name || stemOf(first?.name ?? "Project");
  try {
    const after = await ask("store", { ...before, name, project: await storedForm(now) });
    batch(() => ([saved.value, savedProject.value, saveFault.value] = [after, now, ""]));
    if (before.id && after.id !== before.id) {
      const text = `“${name}” was changed in another tab or program, and stays as it is there.`;
      tell("error", `${text} The work in this tab goes on as “${after.name}”.`);
    }
  } catch (error) {
    saveFault.value = textOf(error);
  }
}

let writing = Promise.resolve();

export function save(): Promise<void> {
  return (writing = writing.then(write));
}

/** Long enough to let a drag rest, and short enough that a crash loses no more than that drag. */
const REST_MS = 200;

export function keepSaving(): void {
  let timer = 0;
  project.subscribe(() => {
    clearTimeout(timer);
    timer = setTimeout(() => void save(), REST_MS);
  });
  addEventListener("blur", () => void save());
  addEventListener("beforeunload", (event) => {
    if (saveFault.peek() && !isSaved()) event.preventDefault();
  });
}

async function leave(): Promise<void> {
  await save();
  if (saveFault.peek() && !isSaved())
    throw new Error(`The open project is not saved: ${saveFault.peek()}`);
}

function enter(where: Saved, work: Project, isAsSaved: boolean): void {
  batch(() => {
    [past.value, future.value] = [[], []];
    [saved.value, savedProject.value, project.value] = [where, isAsSaved ? work : null, work];
  });
}

export async function show(opening: () => Promise<Opened>): Promise<void> {
  await leave();
  const { project: stored, notes, ...where } = await opening();
  const work = await projectFrom(stored);
  await leave();
  // What has moved is written down at its new place.
  enter(where, work, where.id !== "" && notes.length === 0);
  for (const note of notes) tell("note", `${note}.`);
}

export function openProject(id: string): void {
  attempt("Opening the project…", () => show(() => ask("project", { id })));
}

export function newProject(): void {
  attempt("Saving…", async () => {
    await leave();
    enter(UNSAVED, EMPTY_PROJECT, true);
  });
}

export async function readProjects(): Promise<void> {
  await save();
  projects.value = await ask("projects", {});
}

export function renameProject(name: string): void {
  attempt("Renaming…", async () => {
    // No save may go to the old name meanwhile.
    const renaming = save().then(async () => {
      const { id, revision } = saved.peek();
      saved.value = id
        ? { ...(await ask("rename", { id, name })), revision }
        : { ...UNSAVED, name };
    });
    writing = renaming.catch(() => undefined);
    await renaming;
    await readProjects();
  });
}

export function deleteProject(id: string): void {
  attempt("Deleting…", async () => {
    await ask("discard", { id });
    await readProjects();
  });
}
