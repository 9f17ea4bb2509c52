// The expression map of the edited rig, and corrections to it.
import { computed, signal } from "@preact/signals";

import { ask } from "../api/client";
import type { BodyRequest, RigSpec } from "../api/types";
import { editedActor, editedBody, requestFor } from "./bodies";
import { derive } from "./derive";
import { editRig } from "./rig_edits";
import { server } from "./server";
import { motion } from "./solving";
import { page, role } from "./view";

/** Weights by shape. Maps, as a file may call a shape `constructor`. */
export type Binds = Map<string, number>;
type Stated = NonNullable<RigSpec["face"]>["expressions"] & object;

export const MOST_WEIGHT = 10;
const ANGLE = /^(head(Yaw|Pitch|Roll)|lookAt(Yaw|Pitch))$/;
/** A source's curve goes by its name until the rig file lists it, so this lists those to leave out. */
const UNUSED = "unused";

/** The row that is open in the editor. */
export const opened = signal<{ kind: "expression" | "shape"; name: string } | null>(null);
/** The shape that a list has under the pointer. */
export const triedShape = signal<string | null>(null);

const editedFile = computed(() => editedActor.value?.file.id);
for (const subject of [page, role, editedFile]) subject.subscribe(() => (opened.value = null));

function bindsOf(entry: Stated[string] | undefined): Binds {
  return new Map(typeof entry === "string" ? [[entry, 1]] : Object.entries(entry ?? {}));
}

/** Only the library knows the spellings. It answers a rig file's keys with their canonical names. */
async function canonicalNames(body: BodyRequest, names: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const tag = (name: string): string => `?${name}`;
  // Of two spellings of one expression, an answer has only one.
  for (let left = names; left.length > 0;) {
    const expressions = Object.fromEntries(left.map((name) => [name, tag(name)]));
    const rig = JSON.stringify({ ...(JSON.parse(body.rig) as RigSpec), face: { expressions } });
    const answer = Object.entries((await ask("rig", { ...body, rig })).expressions);
    const keys = new Map(answer.map(([key, binds]) => [Object.keys(binds)[0], key]));
    const answered = left.filter((name) => keys.has(tag(name)));
    for (const name of answered) found.set(name, keys.get(tag(name)) ?? name);
    left = answered.length > 0 ? left.filter((name) => !found.has(name)) : [];
  }
  return found;
}

const clipCurves = computed(() => motion.value?.solved.source.curves.map(({ name }) => name) ?? []);
const stated = computed(() => Object.entries(editedActor.value?.rig.face?.expressions ?? {}));

const spellings = derive(
  () => {
    const actor = editedActor.value;
    if (page.value !== "mapping" || !actor || !editedBody.value?.rig) return null;
    const names = new Set([...clipCurves.value, ...stated.value.map(([name]) => name)]);
    for (const name of [UNUSED, ...server.expressions]) names.delete(name);
    return { body: requestFor({ ...actor, rig: { ...actor.rig, face: {} } }), names: [...names] };
  },
  ({ body, names }) => canonicalNames(body, names),
);

function keyOf(name: string): string {
  return spellings.value.value?.get(name) ?? name;
}

export const faceMap = computed(() => {
  const rig = editedBody.value?.rig;
  const isSource = role.value === "source";
  const curves = clipCurves.value.filter((name) => !ANGLE.test(keyOf(name)));
  const known = new Set(server.expressions);
  const shapes = new Set([...(rig?.unknownShapes ?? []), ...(isSource ? curves : [])]);
  const expressions = new Map(
    [...known].map((name): [string, Binds] => [name, new Map<string, number>()]),
  );
  // A curve that is no known expression can still be given a shape, under its own name.
  for (const curve of isSource ? [] : curves) expressions.set(keyOf(curve), new Map());
  for (const [name, entry] of Object.entries(rig?.expressions ?? {})) {
    for (const shape of Object.keys(entry)) shapes.add(shape);
    if (name !== UNUSED) expressions.set(name, bindsOf(entry));
  }
  const bound = (): Set<string> =>
    new Set([...expressions.values()].flatMap((binds) => [...binds.keys()]));
  const corrected = new Set(stated.value.map(([name]) => keyOf(name)));
  if (isSource) {
    const listed = new Set([
      ...bound(),
      ...stated.value.flatMap(([, e]) => [...bindsOf(e).keys()]),
    ]);
    for (const curve of curves) {
      const key = keyOf(curve);
      const binds = expressions.get(key);
      if (!binds || !known.has(key) || listed.has(curve) || corrected.has(key)) continue;
      // A correction needs all of its curves, so a spelling that the clip lacks must not get into one.
      for (const other of binds.keys())
        if (!curves.includes(other) && binds.delete(other)) shapes.delete(other);
      binds.set(curve, 1);
    }
  }
  const placed = bound();
  const unplaced = [...shapes].filter((shape) => !placed.has(shape));
  return { expressions, shapes: [...shapes], unplaced, corrected };
});

/** What the library says of the selected clip's curves that reach nothing. */
export const lostCurves = computed(
  () => motion.value?.solved.notes.filter((note) => note.includes("has no shape for")) ?? [],
);

/** The weights that the viewport shows, or null while no row is open. */
export const shownShapes = computed((): Binds | null => {
  const row = opened.value;
  if (!row) return null;
  const shape = triedShape.value ?? (row.kind === "shape" ? row.name : null);
  return shape === null ? (faceMap.value.expressions.get(row.name) ?? null) : bindsOf(shape);
});

function editMap(label: string, name: string, change: (entries: Map<string, Binds>) => void): void {
  // The rig file may have the expression under another spelling.
  const aliases = stated.value.map(([key]) => key).filter((key) => keyOf(key) === name);
  editRig(label, (spec) => {
    const listed = Object.entries(spec.face?.expressions ?? {});
    const entries = new Map(listed.map(([key, entry]) => [key, bindsOf(entry)]));
    for (const key of [name, ...aliases]) entries.delete(key);
    change(entries);
    if (entries.get(UNUSED)?.size === 0) entries.delete(UNUSED);
    const written = [...entries].map(([key, binds]): [string, Stated[string]] => {
      const [first] = binds;
      if (!first) return [key, null];
      return [key, binds.size === 1 && first[1] === 1 ? first[0] : Object.fromEntries(binds)];
    });
    spec.face = { ...spec.face, expressions: Object.fromEntries(written) };
    if (written.length === 0) delete spec.face.expressions;
    if (Object.keys(spec.face).length === 0) delete spec.face;
  });
}

/** A character's shape may serve several expressions, while a source's curve means one. */
export function setExpression(name: string, binds: Binds): void {
  const { expressions, corrected } = faceMap.value;
  const isSource = role.value === "source";
  const before = [...(expressions.get(name)?.keys() ?? [])];
  editMap("Correct an expression", name, (entries) => {
    if (isSource) {
      const unused = entries.get(UNUSED) ?? new Map<string, number>();
      for (const curve of before) unused.set(curve, 0);
      for (const other of entries.set(UNUSED, unused).values())
        for (const curve of binds.keys()) other.delete(curve);
    } else {
      // The library takes a corrected shape from every expression that is not listed.
      const touched = [...before, ...binds.keys()];
      for (const [other, own] of expressions)
        if (!corrected.has(other) && touched.some((shape) => own.has(shape)))
          entries.set(other, own);
    }
    entries.set(name, binds);
  });
}

/** Adds to a character's shapes, and replaces a source's curve. */
export function placeShape(name: string, shape: string): void {
  const kept = role.value === "source" ? [] : (faceMap.value.expressions.get(name) ?? []);
  setExpression(name, new Map([...kept, [shape, 1]]));
}

export function resetExpression(name: string): void {
  const own = faceMap.value.shapes.filter((shape) => keyOf(shape) === name);
  editMap("Reset an expression", name, (entries) => {
    for (const curve of own) entries.get(UNUSED)?.delete(curve);
  });
}
