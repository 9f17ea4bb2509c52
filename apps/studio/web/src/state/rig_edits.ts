// Corrections to the mapping of the character or the source.
import { signal } from "@preact/signals";

import { ask } from "../api/client";
import type { ChainPair, Model, RigSpec, Side } from "../api/types";
import { editedActor, loadBody, requestFor } from "./bodies";
import { attempt, tell } from "./messages";
import { edit, project, take, type Actor, type Project } from "./project";
import { readLibrary } from "./server";
import { page, role, type Role } from "./view";

/** Whoever waits for a click on a joint. `id` is a slot's name, or that of a field. */
export const picking = signal<{
  id: string;
  prompt: string;
  take: (node: number) => void;
  /** Why `take` would refuse that joint. */
  refusal?: (node: number) => string | undefined;
} | null>(null);
/** The joint that the pointer is over, in the viewport or a list. */
export const hovered = signal(-1);

for (const subject of [page, role]) subject.subscribe(() => (picking.value = null));

function actorIn(of: Project, whose: Role, id: number): Actor | undefined {
  const candidates = whose === "source" ? of.sources : [of.character];
  return candidates.find((actor) => actor?.file.id === id) ?? undefined;
}

/** An edit that the library refuses gives a message, and changes nothing. */
export function editRig(label: string, change: (spec: RigSpec) => void): void {
  const [whose, id] = [role.value, editedActor.value?.file.id ?? -1];
  attempt("Checking the rig…", async () => {
    const actor = actorIn(project.value, whose, id);
    if (!actor) return;
    const rig = structuredClone(actor.rig);
    change(rig);
    const body = await loadBody(requestFor({ ...actor, rig }));
    if (!body.rig) throw new Error(body.fault);
    const chains = body.rig.chains.map(({ name }) => name);
    const stillFits = (pair: ChainPair): boolean =>
      whose === "character" ? chains.includes(pair.target) : ["", ...chains].includes(pair.source);
    const apply = (draft: Project): void => {
      const changed = actorIn(draft, whose, id);
      if (changed) change(changed.rig);
      for (const source of draft.sources) {
        if (whose === "character" || source === changed)
          source.pairs = source.pairs.filter(stillFits);
      }
    };
    edit(label, apply);
  });
}

/** At once, for an edit that cannot be refused. */
export function editRigUnchecked(
  label: string,
  change: (spec: RigSpec) => void,
  merges: boolean,
): void {
  const id = editedActor.value?.file.id ?? -1;
  edit(label, (draft) => change(actorIn(draft, role.value, id)?.rig ?? {}), merges);
}

export function without<Value>(
  record: Record<string, Value> | undefined,
  key: string,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([other]) => other !== key));
}

/** Null keeps the slot empty, and undefined leaves it to the automatic mapping. */
export function setSlot(slot: string, joint: string | null | undefined): void {
  editRig("Set a slot", (spec) => {
    const others = Object.entries(without(spec.slots, slot));
    spec.slots = Object.fromEntries(others.filter(([, held]) => held === null || held !== joint));
    if (joint !== undefined) spec.slots[slot] = joint;
  });
}

export function resetMapping(): void {
  editRig("Reset the mapping", (spec) => {
    delete spec.slots;
    delete spec.chains;
    delete spec.root;
    delete spec.face?.expressions;
  });
}

/** The labels from `first` down to `last`, or null if the one does not carry the other. */
export function jointsBetween({ nodes }: Model, first: number, last: number): string[] | null {
  const labels: string[] = [];
  for (let index = last, node = nodes[index]; node; index = node.parent, node = nodes[index]) {
    if (node.isJoint) labels.unshift(node.label);
    if (index === first) return labels;
  }
  return null;
}

export function addChain(
  name: string,
  chain: { role: string; side: Side; joints: string[] },
): void {
  editRig("Add a chain", (spec) => (spec.chains = { ...spec.chains, [name]: chain }));
}

export function removeChain(name: string): void {
  editRig("Remove a chain", (spec) => (spec.chains = without(spec.chains, name)));
}

export function pairChain(pair: ChainPair): void {
  const id = take.value?.source.file.id;
  edit("Pair a chain", (draft) => {
    const source = draft.sources.find(({ file }) => file.id === id);
    if (!source) return;
    source.pairs = source.pairs.filter(({ target }) => target !== pair.target);
    if (pair.source !== "" || pair.rotation !== "auto") source.pairs.push(pair);
  });
}

/** The character's, with the selected clip's file having the last word. */
function pairsToSave({ character, sources }: Project): ChainPair[] {
  const all = [
    character?.file.savedPairs ?? [],
    ...sources.map(({ pairs }) => pairs),
    take.value?.source.pairs ?? [],
  ];
  // One that a source could take, but has not, was set back to automatic.
  const isUndone = (pair: ChainPair): boolean =>
    sources.some(({ file }) => pair.source === "" || file.chains.includes(pair.source)) &&
    !sources.some(({ pairs }) => pairs.some(({ target }) => target === pair.target));
  const kept = all.flat().filter((pair) => !isUndone(pair));
  return [...new Map(kept.map((pair) => [pair.target, pair])).values()];
}

function restoreSaved(name: string): void {
  attempt("Restoring…", async () => {
    await ask("restore", { name });
    await readLibrary();
    tell("done", `The earlier “${name}” is back in the library.`);
  });
}

export function saveToLibrary(name: string, replace: boolean): void {
  const [whose, id] = [role.value, editedActor.value?.file.id ?? -1];
  attempt("Saving…", async () => {
    const actor = actorIn(project.value, whose, id);
    if (!actor) return;
    const chains = whose === "character" ? pairsToSave(project.value) : [];
    const pairs = JSON.stringify({ chains });
    const lacking = await ask("save", { body: requestFor(actor), name, replace, pairs });
    await readLibrary();
    const draft = structuredClone(project.value);
    const saved = actorIn(draft, whose, id);
    if (saved) saved.file = { ...saved.file, savedName: name, savedPairs: chains };
    project.value = draft;
    const undo = { label: "Undo", run: () => restoreSaved(name) };
    tell("done", `Saved as “${name}”.`, replace ? undo : undefined);
    if (lacking.length > 0)
      tell("error", `Saved without these, which were missing: ${lacking.join(", ")}`);
  });
}
