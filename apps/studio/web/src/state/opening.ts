// Brings files into the project, and decides which of them is the character.
import { inBrowser, randomDigits, Refusal } from "../api/back_end";
import { ask, upload } from "../api/client";
import { FORMATS } from "../api/settings";
import type { FileInfo, RigSpec } from "../api/types";
import { withSideFilesInPlace, type Dropped } from "./dropped";
import { activity, attempt, tell, textOf } from "./messages";
import { playing } from "./playback";
import { edit, project, takesOf, type Actor, type Project, type Source } from "./project";
import { server } from "./server";

export type Purpose = "character" | "clips" | "either";

/** Textures, buffers and ASF skeletons serve another file, and notes and settings come with many. */
const SIDE_FILE =
  /\.(png|jpe?g|tga|bmp|gif|psd|tiff?|webp|dds|ktx2?|exr|hdr|avif|sp[ah]|bin|asf|mtl|txt|md|pdf|html?|url|json|xml|ya?ml|csv|ini|db|meta|import|mat)$|(^|\/)[^./]*$/i;

/** Of the dropped files, for a failure that does not name its file. */
const names = new Map<number, string>();

function actorOf(file: FileInfo): Actor {
  return { file, rig: JSON.parse(file.rig) as RigSpec };
}

function isOwn(actor: Actor | null): actor is Actor {
  return actor !== null && !actor.standsIn;
}

/** A body without motion is surely a character. One with motion is only if none is there yet. */
function characterAmong(files: FileInfo[], purpose: Purpose): FileInfo | undefined {
  if (purpose === "clips") return undefined;
  const fewestClips = files.toSorted((a, b) => a.clips.length - b.clips.length);
  const skinned = fewestClips.find((file) => file.hasMesh);
  if (purpose === "character") return skinned ?? fewestClips[0];
  const isThere = isOwn(project.value.character);
  if (skinned && (skinned.clips.length === 0 || !isThere)) return skinned;
  return isThere ? undefined : files.find((file) => file.clips.length === 0);
}

function hasChain({ file, rig }: Actor, name: string): boolean {
  return file.chains.includes(name) || name in (rig.chains ?? {});
}

/** A source keeps the pairs that fit the character, and gets those that were saved with it. */
function fitPairs(source: Source, character: Actor | null): void {
  if (!character) return;
  const own = source.pairs.filter(({ target }) => hasChain(character, target));
  const saved = character.file.savedPairs.filter(
    (pair) =>
      hasChain(character, pair.target) &&
      (pair.source === "" || hasChain(source, pair.source)) &&
      !own.some(({ target }) => target === pair.target),
  );
  source.pairs = [...own, ...saved];
}

function addSource(draft: Project, actor: Actor): void {
  if (!actor.standsIn)
    draft.sources = draft.sources.filter(
      ({ file, standsIn }) => !standsIn || file.id === actor.file.id,
    );
  const known = draft.sources.find(({ file }) => file.id === actor.file.id);
  const source = known ?? { ...actor, pairs: [] };
  if (!known) {
    fitPairs(source, draft.character);
    draft.sources.push(source);
  }
  draft.selected = takesOf(source)[0]?.key ?? "";
}

function setCharacter(draft: Project, actor: Actor): void {
  draft.character = actor;
  for (const source of draft.sources) fitPairs(source, actor);
}

/** The file itself, or each of its actors. */
async function performersOf(actor: Actor): Promise<Actor[]> {
  if (actor.file.actors.length === 0) return [actor];
  const files = await Promise.all(actor.file.actors.map((file) => ask("file", { file })));
  return files.map(actorOf);
}

/** A saved mapping is never used for another file unasked. */
function offerLookAlike({ id, name, lookAlike }: FileInfo): void {
  if (!lookAlike) return;
  const run = (): void =>
    edit("Use a saved mapping", ({ character, sources }) => {
      for (const actor of [character, ...sources]) {
        if (actor?.file.id === id) actor.rig = JSON.parse(lookAlike.rig) as RigSpec;
      }
    });
  const text = `${name} has the skeleton of the saved character “${lookAlike.name}”.`;
  tell("done", text, { label: "Use its mapping", run });
}

async function open(ids: number[], purpose: Purpose, standsIn?: true): Promise<void> {
  const files: FileInfo[] = [];
  for (const [index, file] of ids.entries()) {
    activity.value = `Reading file ${index + 1} of ${ids.length}…`;
    try {
      files.push(await ask("file", { file }));
    } catch (error) {
      const name = error instanceof Refusal ? undefined : names.get(file);
      tell("error", name ? `${name}: ${textOf(error)}` : textOf(error));
    }
  }
  const character = characterAmong(files, purpose);
  const others = files.filter((file) => file !== character);
  const moving: Actor[] = [];
  for (const file of others) {
    const performers = await performersOf(actorOf(file));
    const animated = performers.filter((one) => one.file.clips.length > 0);
    if (animated.length === 0) tell("error", `${file.name}: has no animation, so it was left out`);
    moving.push(...animated);
  }
  edit("Open files", (draft) => {
    // A clip with a skin that came first was taken for the character.
    const isAlone = purpose === "either" && others.length === 0 && !draft.sources.some(isOwn);
    const first = isAlone && isOwn(draft.character) && draft.character;
    if (character && first && first.file.clips.length > 0) addSource(draft, first);
    if (character) setCharacter(draft, { ...actorOf(character), standsIn });
    for (const actor of moving) addSource(draft, { ...actor, standsIn });
    if (moving[0]) addSource(draft, moving[0]);
  });
  if (character) offerLookAlike(character);
  for (const { file } of moving) offerLookAlike(file);
  if (character ?? moving[0]) playing.value = true;
}

export function openDropped(dropped: Dropped[] | Promise<Dropped[]>, purpose: Purpose): void {
  attempt("Copying…", async () => {
    const all = await withSideFilesInPlace(await dropped);
    const drop = randomDigits();
    // The server goes by content, and explains a file that it cannot read.
    const isMain = (path: string): boolean => all.length === 1 || !SIDE_FILE.test(path);
    if (!all.some(({ path }) => isMain(path))) {
      throw new Error(`None of these is an ${FORMATS} file.`);
    }
    const ids: number[] = [];
    for (const { path, file } of all) {
      if (file.size > server.mostBytes) {
        const most = server.mostBytes / 2 ** 20;
        const advice = inBrowser
          ? "that is too large for the browser’s memory, so use the Understudy program"
          : "name it after “understudy studio” instead";
        tell("error", `${path}: is over ${most} MiB; ${advice}`);
        continue;
      }
      activity.value = `Copying ${path}…`;
      const id = await upload(drop, path, file);
      names.set(id, path);
      if (isMain(path)) ids.push(id);
    }
    await open(ids, purpose);
  });
}

/** What a new page starts with: the files of the command line, or in a browser the samples. */
export function openGiven(): void {
  if (inBrowser) {
    attempt("Making the samples…", async () => open(await ask("samples", {}), "either", true));
    return;
  }
  for (const text of server.passedOver) tell("error", text);
  attempt("Reading…", () => open(server.files, "either"));
}

export function openSamples(): void {
  attempt("Making the samples…", async () => open(await ask("samples", {}), "either"));
}

export function openSaved(name: string): void {
  attempt("Reading…", async () => open([await ask("saved", { name })], "character"));
}

/** Of files that have both a body and clips, the wrong one may have been taken: they swap. */
export function takeAsCharacter({ file, rig }: Actor): void {
  attempt("Changing the character…", async () => {
    const former = project.value.character;
    const swaps = former && former.file.id !== file.id && former.file.clips.length > 0;
    const performers = swaps ? await performersOf(former) : [];
    edit("Change the character", (draft) => {
      if (swaps) draft.sources = draft.sources.filter((source) => source.file.id !== file.id);
      setCharacter(draft, { file, rig });
      for (const actor of performers) addSource(draft, actor);
    });
  });
}

export function takeAsSource({ file, rig }: Actor): void {
  attempt("Reading…", async () => {
    const performers = await performersOf({ file, rig });
    edit("Add clips", (draft) => performers.forEach((actor) => addSource(draft, actor)));
  });
}

export function removeSource(id: number): void {
  edit(
    "Remove clips",
    (draft) => (draft.sources = draft.sources.filter(({ file }) => file.id !== id)),
  );
}
