// Brings files into the project, and decides which of them is the character.
import { ask, upload } from "../api/client";
import type { FileInfo, RigSpec } from "../api/types";
import { withSideFilesInPlace, type Dropped } from "./dropped";
import { activity, attempt, tell, textOf } from "./messages";
import { playing } from "./playback";
import { edit, project, takesOf, type Actor, type Project } from "./project";
import { server } from "./server";

export type Purpose = "character" | "clips" | "either";

/** The rest of a drop are side files: textures, buffers, and the ASF file of an AMC file. */
const READABLE = /\.(fbx|glb|gltf|vrma?|bvh|pmx|vmd|amc|np[yz])$/i;
export const FORMATS = "FBX, glTF, GLB, VRM, BVH, PMX, VMD, AMC or NumPy";

function actorOf(file: FileInfo): Actor {
  return { file, rig: JSON.parse(file.rig) as RigSpec };
}

/** A body without motion is surely a character. One with motion is only if none is there yet. */
function characterAmong(files: FileInfo[], purpose: Purpose): FileInfo | undefined {
  if (purpose === "clips") return undefined;
  const fewestClips = files.toSorted((a, b) => a.clips.length - b.clips.length);
  const skinned = fewestClips.find((file) => file.hasMesh);
  if (purpose === "character") return skinned ?? fewestClips[0];
  if (skinned && (skinned.clips.length === 0 || !project.value.character)) return skinned;
  return project.value.character ? undefined : files.find((file) => file.clips.length === 0);
}

function addSource(draft: Project, actor: Actor): void {
  const known = draft.sources.find(({ file }) => file.id === actor.file.id);
  const source = known ?? { ...actor, pairs: [] };
  if (!known) draft.sources.push(source);
  draft.selected = takesOf(source)[0]?.key ?? "";
}

function setCharacter(draft: Project, actor: Actor): void {
  draft.character = actor;
  for (const source of draft.sources) source.pairs = [];
}

async function open(ids: number[], purpose: Purpose): Promise<void> {
  const files: FileInfo[] = [];
  for (const [index, file] of ids.entries()) {
    activity.value = `Reading file ${index + 1} of ${ids.length}…`;
    try {
      files.push(await ask("file", { file }));
    } catch (error) {
      tell("error", textOf(error));
    }
  }
  const character = characterAmong(files, purpose);
  const others = files.filter((file) => file !== character);
  const moving = others.filter((file) => file.clips.length > 0);
  for (const file of others) {
    if (!moving.includes(file)) tell("error", `${file.name}: has no animation, so it was left out`);
  }
  edit("Open files", (draft) => {
    // A clip with a skin that came first was taken for the character.
    const first =
      purpose === "either" && others.length + draft.sources.length === 0 && draft.character;
    if (character && first && first.file.clips.length > 0) addSource(draft, first);
    if (character) setCharacter(draft, actorOf(character));
    for (const file of moving) addSource(draft, actorOf(file));
    if (moving[0]) addSource(draft, actorOf(moving[0]));
  });
  if (character ?? moving[0]) playing.value = true;
}

export function openDropped(dropped: Dropped[] | Promise<Dropped[]>, purpose: Purpose): void {
  attempt("Copying…", async () => {
    const all = await withSideFilesInPlace(await dropped);
    const drop = crypto.randomUUID().slice(0, 8);
    // The server goes by content, and explains a lone file that it cannot read.
    const isMain = (path: string): boolean => all.length === 1 || READABLE.test(path);
    if (!all.some(({ path }) => isMain(path))) {
      throw new Error(`None of these is an ${FORMATS} file.`);
    }
    const ids: number[] = [];
    for (const { path, file } of all) {
      if (file.size > server.mostBytes) {
        const most = server.mostBytes / 2 ** 20;
        tell("error", `${path}: is over ${most} MiB; name it after “understudy studio” instead`);
        continue;
      }
      activity.value = `Copying ${path}…`;
      const id = await upload(drop, path, file);
      if (isMain(path)) ids.push(id);
    }
    await open(ids, purpose);
  });
}

export function openGiven(): void {
  attempt("Reading…", () => open(server.files, "either"));
}

export function openSamples(): void {
  attempt("Making the samples…", async () => open(await ask("samples", {}), "either"));
}

export function openSaved(name: string): void {
  attempt("Reading…", async () => open([await ask("saved", { name })], "character"));
}

/** Of two files that both have a body and clips, the wrong one may have been taken: they swap. */
export function takeAsCharacter({ file, rig }: Actor): void {
  edit("Change the character", (draft) => {
    if (draft.sources.length === 1 && draft.character?.file.clips.length) {
      draft.sources = [];
      addSource(draft, draft.character);
    }
    setCharacter(draft, { file, rig });
  });
}

export function takeAsSource({ file, rig }: Actor): void {
  edit("Add clips", (draft) => addSource(draft, { file, rig }));
}

export function removeSource(id: number): void {
  edit(
    "Remove clips",
    (draft) => (draft.sources = draft.sources.filter(({ file }) => file.id !== id)),
  );
}
