// A new export of a file takes the place of the old one, and the work on it stays.
import type { FileInfo, RigSpec } from "../api/types";
import type { Purpose } from "./opening";
import {
  edit,
  type Actor,
  type Project,
  type Reference,
  type Source,
  type SourceClip,
} from "./project";
import { dropLooseEnds, Labels, setFile } from "./sources";

type Holder = Actor | Source | Reference;

/** What has a file of that name. Several clips of one name are not told apart, so none is replaced. */
export function replacedBy(of: Project, file: FileInfo, purpose: Purpose): Holder[] {
  const { character, partner, sources, references } = of;
  const holders: (Holder | null)[] = {
    character: [character],
    clips: sources,
    partner: [partner],
    reference: references,
    either: [character, partner, ...sources, ...references],
  }[purpose];
  const namesakes = holders.filter(
    (one): one is Holder =>
      one?.file.name === file.name &&
      one.file.id !== file.id &&
      !("standsIn" in one && one.standsIn),
  );
  const actors = namesakes.flatMap((one) => ("clips" in one ? [one.file.actor] : []));
  const lost = namesakes.filter((one) => one.file.fault);
  return new Set(actors).size === actors.length ? namesakes : lost.slice(0, 1);
}

function isUsed({ work, joins }: Project, { key }: SourceClip): boolean {
  return (
    Boolean(work[key]?.settings ?? work[key]?.contacts) ||
    joins.some(({ parts }) => parts.some(({ clip }) => clip === key))
  );
}

/** `files` has each actor of a file as well as the whole. */
export function replaceFiles(files: FileInfo[], purpose: Purpose): void {
  edit("Replace files", (draft) => {
    const labels = new Labels(draft);
    for (const file of files) {
      for (const holder of replacedBy(draft, file, purpose)) {
        if (holder.file.actor !== file.actor) continue;
        const isCorrected = (rig: RigSpec): boolean =>
          JSON.stringify(rig) !== JSON.stringify(JSON.parse(holder.file.rig));
        if ("rig" in holder && !isCorrected(holder.rig))
          holder.rig = JSON.parse(file.rig) as RigSpec;
        if ("clips" in holder) setFile(holder, file, labels, (clip) => isUsed(draft, clip));
        else holder.file = file;
      }
    }
    dropLooseEnds(draft);
  });
}
