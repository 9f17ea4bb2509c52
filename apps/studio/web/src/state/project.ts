// The work in hand, and its history. It is plain data that is replaced and never changed.
import { batch, computed, signal } from "@preact/signals";

import type { ChainPair, ClipInfo, FileInfo, RigSpec, Settings } from "../api/types";
import type { EditedContacts } from "./contacts";
import { defaults } from "./server";

export interface Actor {
  file: FileInfo;
  rig: RigSpec;
  /** A sample that the page opened with. It gives way to the user's own. */
  standsIn?: true;
}

export interface Source extends Actor {
  pairs: ChainPair[];
}

/** The settings that belong to one clip. */
export type ClipSettings = Pick<Settings, "trim" | "loop" | "mirror" | "speed">;

export interface Project {
  character: Actor | null;
  sources: Source[];
  settings: Settings;
  /** Both by the key of a take. */
  clipSettings: Record<string, Partial<ClipSettings>>;
  contacts: Record<string, EditedContacts | undefined>;
  selected: string;
  output: {
    engine: string;
    extension: string;
    addRoot: boolean;
    meshes: boolean;
    keepClips: boolean;
  };
}

export interface Take {
  key: string;
  source: Source;
  clip: ClipInfo;
}

export interface Step {
  label: string;
  project: Project;
}

export const project = signal<Project>({
  character: null,
  sources: [],
  settings: defaults,
  clipSettings: {},
  contacts: {},
  selected: "",
  output: { engine: "none", extension: "", addRoot: false, meshes: true, keepClips: true },
});
export const past = signal<Step[]>([]);
export const future = signal<Step[]>([]);

export function takesOf(source: Source): Take[] {
  return source.file.clips.map((clip) => ({
    key: `${source.file.id}/${clip.index}`,
    source,
    clip,
  }));
}

export const takes = computed(() => project.value.sources.flatMap(takesOf));
export const take = computed(
  () => takes.value.find(({ key }) => key === project.value.selected) ?? takes.value.at(0),
);
export const isEmpty = computed(() => !project.value.character && takes.value.length === 0);

export function settingsOf(of: Project, { key, source }: Take): Settings {
  return { ...of.settings, ...of.clipSettings[key], chains: source.pairs };
}

const MOST_STEPS = 100;
let gesture = "";

/** One step of undo. With `merges`, steps of the same label are one until `endGesture`. */
export function edit(label: string, change: (draft: Project) => void, merges = false): void {
  const before = project.peek();
  // Unlike structuredClone, this shares no object between two places of the draft.
  const text = JSON.stringify(before);
  const draft = JSON.parse(text) as Project;
  change(draft);
  if (JSON.stringify(draft) === text) return;
  batch(() => {
    if (!merges || gesture !== label) {
      past.value = [...past.peek().slice(1 - MOST_STEPS), { label, project: before }];
    }
    gesture = merges ? label : "";
    future.value = [];
    project.value = draft;
  });
}

export function endGesture(): void {
  gesture = "";
}

function travel(from: typeof past, to: typeof past): void {
  const step = from.peek().at(-1);
  if (!step) return;
  endGesture();
  batch(() => {
    from.value = from.peek().slice(0, -1);
    to.value = [...to.peek(), { label: step.label, project: project.peek() }];
    project.value = step.project;
  });
}

export function undo(): void {
  travel(past, future);
}

export function redo(): void {
  travel(future, past);
}

export function select(key: string): void {
  project.value = { ...project.peek(), selected: key };
}

/** Selects the clip `steps` further down the list. */
export function selectNeighbour(steps: number): void {
  const next = takes.value[takes.value.findIndex((other) => other === take.value) + steps];
  if (next) select(next.key);
}

export function editClip(label: string, change: Partial<ClipSettings>, merges = false): void {
  const key = take.peek()?.key;
  if (key === undefined) return;
  edit(
    label,
    (draft) => (draft.clipSettings[key] = { ...draft.clipSettings[key], ...change }),
    merges,
  );
}

export function setFk(fk: boolean): void {
  edit("Switch between FK and solved", (draft) => (draft.settings.fk = fk));
}
