// A project's sources: how their clips are named, and kept through a new export of their file.
import { randomDigits } from "../api/back_end";
import type { ClipInfo, FileInfo } from "../api/types";
import { takesIn, type Project, type Source, type SourceClip } from "./project";

export function stemOf(name: string): string {
  return name.replace(/\.[^.]*$/, "");
}

export function newKey(): string {
  return randomDigits() + randomDigits();
}

/** Engines import again by name, so a clip gets one when it is added, and keeps it. */
export class Labels {
  private readonly taken: Set<string>;

  constructor(of: Project) {
    this.taken = new Set(takesIn(of).map(({ label }) => label.toLowerCase()));
  }

  has(name: string): boolean {
    return this.taken.has(name.toLowerCase());
  }

  /** `name`, or where that is taken, with its file's before it and then a number. */
  take(name: string, fileName = ""): string {
    const stem = stemOf(fileName);
    const telling = stem === name || stem === "" ? name : `${stem}_${name}`;
    let label = this.has(name) ? telling : name;
    for (let number = 2; this.has(label); number++) label = `${telling}_${number}`;
    this.taken.add(label.toLowerCase());
    return label;
  }
}

/** As the command line finds it: a new export may order its takes anew, or rename its only one. */
function sameTake(old: SourceClip, before: SourceClip[], now: ClipInfo[]): ClipInfo | undefined {
  if (before.length === 1 && now.length === 1) return now[0];
  const inPlace = now.find(({ index }) => index === old.index);
  if (inPlace && (old.take === "" || inPlace.take === old.take)) return inPlace;
  return now.find(({ take }) => take === old.take);
}

/** Gives `source` this file. A clip that the file lacks stays if `isWanted`, so no work is lost. */
export function setFile(
  source: Source,
  file: FileInfo,
  labels: Labels,
  isWanted: (clip: SourceClip) => boolean = () => true,
): void {
  const used = new Set<ClipInfo>();
  const kept = source.clips.flatMap((old): SourceClip[] => {
    const clip = sameTake(old, source.clips, file.clips);
    if (!clip) return isWanted(old) ? [{ ...old, isGone: true }] : [];
    used.add(clip);
    return [{ ...clip, key: old.key, label: old.label }];
  });
  const added = file.clips
    .filter((clip) => !used.has(clip))
    .map((clip) => ({ ...clip, key: newKey(), label: labels.take(clip.name, file.name) }));
  source.file = file;
  source.clips = [...kept, ...added];
}

/** Takes out of a draft what names a clip or a source that it no longer has. */
export function dropLooseEnds(draft: Project): void {
  const keys = new Set(
    draft.sources.flatMap(({ key, clips }) => [key, ...clips.map((clip) => clip.key)]),
  );
  for (const join of draft.joins) join.parts = join.parts.filter(({ clip }) => keys.has(clip));
  draft.joins = draft.joins.filter(({ parts }) => parts.length > 0);
  for (const work of Object.values(draft.work)) {
    if (work?.face && !keys.has(work.face.source)) work.face = undefined;
    if (work?.beside && (!keys.has(work.beside) || !draft.partner)) work.beside = undefined;
  }
}
