// The work in hand, and its history. It is plain data that is replaced and never changed.
import { batch, computed, signal } from "@preact/signals";

import type { JoinMode } from "../api/stored";
import type { ChainPair, ClipInfo, FileInfo, RigSpec, Settings, Vec3 } from "../api/types";
import type { EditedContacts } from "./contacts";
import { draftOf, sharing } from "./plain_data";
import { defaults } from "./server";

export interface Actor {
  file: FileInfo;
  rig: RigSpec;
  /** A sample that the page opened with. It gives way to the user's own. */
  standsIn?: true;
}

/** A clip keeps its key and its label when its file is replaced by a new export. */
export interface SourceClip extends ClipInfo {
  key: string;
  /** Its name in the export, which no other clip has. */
  label: string;
  /** The file has no such take any more. */
  isGone?: true;
}

export interface Source extends Actor {
  key: string;
  pairs: ChainPair[];
  clips: SourceClip[];
}

export interface JoinPart {
  /** The key of a clip from a file. */
  clip: string;
  how: JoinMode;
  /** Seconds. */
  blend: number;
}

export interface Joined {
  key: string;
  label: string;
  parts: JoinPart[];
}

/** What belongs to one clip. */
export interface ClipWork {
  settings?: Partial<Settings>;
  contacts?: EditedContacts;
  /** It is left out of the export. */
  skipped?: true;
  /** The key of a source, and its start in seconds if not by timecode. */
  face?: { source: string; offset?: number };
  /** The key of the clip that the partner plays. */
  beside?: string;
}

/** A prop or a set, which is only looked at. In metres and degrees. */
export interface Reference {
  file: FileInfo;
  at: Vec3;
  turn: number;
  scale: number;
}

export interface Project {
  character: Actor | null;
  partner: Actor | null;
  sources: Source[];
  joins: Joined[];
  references: Reference[];
  settings: Settings;
  /** By the key of a take. */
  work: Record<string, ClipWork | undefined>;
  selected: string;
  output: {
    engine: string;
    extension: string;
    addRoot: boolean;
    meshes: boolean;
    keepClips: boolean;
    /** The name of one file for all the clips; empty for a file each. */
    oneFile: string;
    /** Of `understudy build`. */
    folder?: string;
  };
}

/** Of a joined one, `source` and `clip` are those of its first part. */
export interface Take {
  key: string;
  label: string;
  source: Source;
  clip: SourceClip;
  parts?: JoinPart[];
}

export interface Step {
  label: string;
  project: Project;
}

export const EMPTY_PROJECT: Project = {
  character: null,
  partner: null,
  sources: [],
  joins: [],
  references: [],
  settings: defaults,
  work: {},
  selected: "",
  output: {
    engine: "none",
    extension: "",
    addRoot: false,
    meshes: true,
    keepClips: true,
    oneFile: "",
  },
};

export const project = signal(EMPTY_PROJECT);
export const past = signal<Step[]>([]);
export const future = signal<Step[]>([]);

export function takesOf(source: Source): Take[] {
  return source.clips.map((clip) => ({ key: clip.key, label: clip.label, source, clip }));
}

export function takesIn({ sources, joins }: Pick<Project, "sources" | "joins">): Take[] {
  const plain = sources.flatMap(takesOf);
  const joined = joins.flatMap((join) => {
    const first = plain.find(({ key }) => key === join.parts[0]?.clip);
    return first ? [{ ...first, ...join }] : [];
  });
  return [...plain, ...joined];
}

// These change only when their part does, as with a long list a drag must not redraw it.
export const sources = computed(() => project.value.sources);
export const joins = computed(() => project.value.joins);
const selected = computed(() => project.value.selected);

export const takes = computed(() => takesIn({ sources: sources.value, joins: joins.value }));
export const takeWithKey = computed(() => new Map(takes.value.map((one) => [one.key, one])));
export const take = computed(() => takeWithKey.value.get(selected.value) ?? takes.value.at(0));
export const isEmpty = computed(() => !project.value.character && takes.value.length === 0);
export const canExport = computed(() => project.value.character !== null && takes.value.length > 0);

export function settingsOf(of: Project, { key, source, parts }: Take): Settings {
  // The parts of a joined clip have had the project's edits and fixes already.
  const { trim, speed, mirror, loop, fixes } = defaults;
  const common = parts ? { ...of.settings, trim, speed, mirror, loop, fixes } : of.settings;
  return { ...common, ...of.work[key]?.settings, chains: parts ? [] : source.pairs };
}

const MOST_STEPS = 100;
let gesture = "";

/** One step of undo. With `merges`, steps of the same label are one until `endGesture`. */
export function edit(label: string, change: (draft: Project) => void, merges = false): void {
  const before = project.peek();
  const draft = draftOf(before);
  change(draft);
  const after = sharing(before, draft);
  if (after === before) return;
  batch(() => {
    if (!merges || gesture !== label) {
      past.value = [...past.peek().slice(1 - MOST_STEPS), { label, project: before }];
    }
    gesture = merges ? label : "";
    future.value = [];
    project.value = after;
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

/** Of a draft. */
export function workOn(draft: Project, key: string): ClipWork {
  return (draft.work[key] ??= {});
}

/** Edits what belongs to the selected clip. */
export function editWork(
  label: string,
  change: (work: ClipWork, draft: Project) => void,
  merges = false,
): void {
  const key = take.peek()?.key;
  if (key !== undefined) edit(label, (draft) => change(workOn(draft, key), draft), merges);
}

export function editClip(label: string, change: Partial<Settings>, merges = false): void {
  editWork(label, (work) => (work.settings = { ...work.settings, ...change }), merges);
}

export function setFk(fk: boolean): void {
  edit("Switch between FK and solved", (draft) => (draft.settings.fk = fk));
}
