// Between the project as the page holds it and as its file does.
import { ask } from "../api/client";
import type { StoredActor, StoredClip, StoredFile, StoredProject } from "../api/stored";
import type { FileInfo, RigSpec, Settings } from "../api/types";
import { timingUnder, type EditedContacts } from "./contacts";
import { extensionOf } from "./formats";
import { activity, tell, textOf } from "./messages";
import { contactsOf, wishFor } from "./orders";
import {
  EMPTY_PROJECT,
  takesIn,
  type Actor,
  type ClipWork,
  type Project,
  type Source,
  type Take,
} from "./project";
import { Labels, newKey, setFile } from "./sources";

function storedActor({ file, rig }: Actor): StoredActor {
  return { file: file.id, rig };
}

async function storedClip(
  of: Project,
  one: Take,
  labels: Map<string, string>,
): Promise<StoredClip> {
  const { settings, contacts, skipped, face, beside } = of.work[one.key] ?? {};
  const numberOf = (key: string): number =>
    of.sources.findIndex((source) => source.key === key) + 1;
  // Where they cannot be brought into its timing, the clip cannot be solved either.
  const given =
    contacts &&
    of.character &&
    (await contactsOf(wishFor(of, of.character, one)).catch(() => null));
  return {
    name: one.label,
    ...(one.parts
      ? { parts: one.parts.map((part) => ({ ...part, clip: labels.get(part.clip) ?? "" })) }
      : { source: numberOf(one.source.key), take: one.clip.index + 1, take_name: one.clip.take }),
    export: skipped && false,
    settings,
    face: face && { source: numberOf(face.source), offset: face.offset },
    beside: beside && labels.get(beside),
    contacts: given ? { fps: given.timing.fps, contacts: given.contacts } : undefined,
    contact_edits: contacts,
  };
}

export async function storedForm(of: Project): Promise<StoredProject> {
  const all = takesIn(of);
  const labels = new Map(all.map(({ key, label }) => [key, label]));
  const { folder, oneFile, engine, addRoot, meshes, keepClips } = of.output;
  return {
    character: of.character ? storedActor(of.character) : undefined,
    partner: of.partner ? storedActor(of.partner) : undefined,
    sources: of.sources.map((source) => ({ ...storedActor(source), chains: source.pairs })),
    settings: of.settings,
    clips: await Promise.all(all.map((one) => storedClip(of, one, labels))),
    output: {
      folder,
      one_file: oneFile || undefined,
      engine,
      format: extensionOf(of),
      add_root: addRoot,
      meshes,
      keep_clips: keepClips,
    },
    references: of.references.map((reference) => ({ ...reference, file: reference.file.id })),
    selected: labels.get(of.selected),
  };
}

/** One that cannot be read keeps its place, so that saving loses nothing. */
async function fileOf({
  file: id,
  name = "",
  fault,
  actor = "",
}: StoredFile & { actor?: string }): Promise<FileInfo> {
  activity.value = `Reading ${name}…`;
  const absent = (why: string): FileInfo => {
    tell("error", `${why}. Drop it on this page, and its work goes on.`);
    const lists = { clips: [], chains: [], actors: [], savedPairs: [], ruledOut: [] };
    const flags = { hasMesh: false, hasFace: false, isScenery: false };
    const texts = { savedName: "", format: "Not found", rig: "{}" };
    return {
      id,
      name,
      actor,
      fault: why,
      lookAlike: null,
      usualExtensions: {},
      ...lists,
      ...flags,
      ...texts,
    };
  };
  return fault
    ? absent(fault)
    : ask("file", { file: id }).catch((error: unknown) => absent(textOf(error)));
}

async function actorOf(stored: StoredActor): Promise<Actor> {
  const file = await fileOf(stored);
  return { file, rig: stored.rig ?? (JSON.parse(file.rig) as RigSpec) };
}

/** Contacts that were written into the file by hand count as an edit of the frames up to their last. */
function editsOf(
  { contacts, contact_edits }: StoredClip,
  settings: Settings,
  sourceFps?: number,
): EditedContacts | undefined {
  if (contact_edits || !contacts) return contact_edits as EditedContacts | undefined;
  const { fps } = contacts;
  const frames = Math.max(0, ...contacts.contacts.map(({ last }) => last)) + 1;
  const start = (parseFloat(settings.trim) || 0) / (sourceFps ?? fps);
  return { timing: timingUnder(settings, fps, frames, start), contacts: contacts.contacts };
}

export async function projectFrom(stored: StoredProject): Promise<Project> {
  const clips = stored.clips ?? [];
  const keys = new Map(clips.map(({ name }) => [name, newKey()]));
  const keyOf = (name: string): string => keys.get(name) ?? "";
  const { output = {}, settings } = stored;
  const opened: Project = {
    character: stored.character ? await actorOf(stored.character) : null,
    partner: stored.partner ? await actorOf(stored.partner) : null,
    sources: [],
    joins: clips.flatMap(({ name, parts }) => {
      const all = parts?.map(({ clip, how = "after", blend = 0.3 }) => ({
        clip: keyOf(clip),
        how,
        blend,
      }));
      return all ? [{ key: keyOf(name), label: name, parts: all }] : [];
    }),
    references: [],
    settings,
    work: {},
    selected: keyOf(stored.selected ?? ""),
    output: {
      engine: output.engine ?? EMPTY_PROJECT.output.engine,
      extension: output.format ?? "",
      addRoot: output.add_root ?? false,
      meshes: output.meshes ?? true,
      keepClips: output.keep_clips ?? true,
      oneFile: output.one_file ?? "",
      folder: output.folder,
    },
  };
  for (const [index, entry] of (stored.sources ?? []).entries()) {
    const own = clips
      .filter(({ source }) => source === index + 1)
      .map(({ name, take = 1, take_name = "" }) => {
        return {
          key: keyOf(name),
          label: name,
          name,
          take: take_name,
          index: take - 1,
          frames: 0,
          fps: 1,
        };
      });
    const source: Source = {
      ...(await actorOf(entry)),
      key: newKey(),
      pairs: entry.chains ?? settings.chains,
      clips: own,
    };
    opened.sources.push(source);
  }
  const labels = new Labels(opened);
  for (const source of opened.sources) setFile(source, source.file, labels);
  for (const { at = [0, 0, 0] as const, turn = 0, scale = 1, ...entry } of stored.references ?? [])
    opened.references.push({ file: await fileOf(entry), at: [...at], turn, scale });

  // A take that the file has gained is listed, but the export stays what the project says.
  for (const { key } of takesIn(opened)) opened.work[key] = { skipped: true };
  for (const clip of clips) {
    const faceKey = clip.face && opened.sources[clip.face.source - 1]?.key;
    const sourceFps = opened.sources[(clip.source ?? 0) - 1]?.clips[0]?.fps;
    const work: ClipWork = {
      settings: clip.settings,
      contacts: editsOf(clip, { ...settings, ...clip.settings }, sourceFps),
      skipped: clip.export === false || undefined,
      face: faceKey ? { source: faceKey, offset: clip.face?.offset } : undefined,
      beside: clip.beside && keys.get(clip.beside),
    };
    opened.work[keyOf(clip.name)] = work;
  }
  return opened;
}
