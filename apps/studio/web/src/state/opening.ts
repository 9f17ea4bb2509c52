// Brings files into the project, and decides which of them is the character.
import { inBrowser, randomDigits, Refusal } from "../api/back_end";
import { ask, upload } from "../api/client";
import { FORMATS } from "../api/settings";
import type { FileInfo, RigSpec } from "../api/types";
import { withSideFilesInPlace, type Dropped } from "./dropped";
import { activity, attempt, tell, textOf } from "./messages";
import { playing } from "./playback";
import { edit, isEmpty, project, type Actor, type Project, type Source } from "./project";
import { replacedBy, replaceFiles } from "./replacing";
import { show } from "./saving";
import { server } from "./server";
import { dropLooseEnds, Labels, newKey, setFile } from "./sources";
import { setView } from "./view";

export type Purpose = "character" | "clips" | "either" | "partner" | "reference";

/** Textures, buffers and ASF skeletons serve another file, and notes and settings come with many. */
const SIDE_FILE =
  /\.(png|jpe?g|tga|bmp|gif|psd|tiff?|webp|dds|ktx2?|exr|hdr|avif|sp[ah]|bin|asf|mtl|txt|md|pdf|html?|url|json|xml|ya?ml|ini|db|meta|import|mat)$|(^|\/)[^./]*$/i;
const PROJECT_FILE = /[^/]\.understudy$/;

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
  if (purpose !== "either") return skinned ?? fewestClips[0];
  const isThere = isOwn(project.value.character);
  if (skinned && (skinned.clips.length === 0 || !isThere)) return skinned;
  return isThere ? undefined : files.find((file) => file.clips.length === 0);
}

function hasChain({ file, rig }: Actor, name: string): boolean {
  return file.chains.includes(name) || name in (rig.chains ?? {});
}

/** A source keeps the pairs that fit the character, and gets those that were saved with it. */
function fitPairs(source: Source, character: Actor | null): void {
  if (!character || character.file.fault) return;
  const own = source.pairs.filter(({ target }) => hasChain(character, target));
  const saved = character.file.savedPairs.filter(
    (pair) =>
      hasChain(character, pair.target) &&
      (pair.source === "" || hasChain(source, pair.source)) &&
      !own.some(({ target }) => target === pair.target),
  );
  source.pairs = [...own, ...saved];
}

/** Selects the first clip of the first. */
function addSources(draft: Project, actors: Actor[]): void {
  const isAdded = (source: Source): boolean =>
    actors.some(({ file }) => file.id === source.file.id);
  if (actors.some(isOwn)) draft.sources = draft.sources.filter((one) => isOwn(one) || isAdded(one));
  const labels = new Labels(draft);
  const added = actors.map((actor) => {
    const known = draft.sources.find(({ file }) => file.id === actor.file.id);
    if (known) return known;
    const source: Source = { ...actor, key: newKey(), pairs: [], clips: [] };
    setFile(source, actor.file, labels);
    fitPairs(source, draft.character);
    draft.sources.push(source);
    return source;
  });
  draft.selected = added[0]?.clips[0]?.key ?? draft.selected;
  dropLooseEnds(draft);
}

function setCharacter(draft: Project, actor: Actor): void {
  draft.character = actor;
  draft.output.extension = "";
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

async function read(ids: number[]): Promise<FileInfo[]> {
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
  return files;
}

function addReferences(files: FileInfo[], purpose: Purpose): void {
  if (files.length === 0) return;
  edit("Add a prop or a set", ({ references }) => {
    for (const file of files) references.push({ file, at: [0, 0, 0], turn: 0, scale: 1 });
  });
  setView({ page: "animate", panel: "scene" });
  if (purpose === "reference") return;
  const listed = files.map(({ name }) => name).join(", ");
  tell(
    "note",
    `${listed}: has no skeleton, so it is a prop or a set. To animate it, rig it first.`,
  );
}

async function addBodies(files: FileInfo[], purpose: Purpose, standsIn?: true): Promise<void> {
  const character = characterAmong(files, purpose);
  const others = files.filter((file) => file !== character);
  const moving: Actor[] = [];
  for (const file of others) {
    const performers = await performersOf(actorOf(file));
    const animated = performers.filter((one) => one.file.clips.length > 0);
    if (animated.length === 0) tell("error", `${file.name}: has no animation, so it was left out`);
    moving.push(...animated.map((actor) => ({ ...actor, standsIn })));
  }
  edit("Open files", (draft) => {
    // A clip with a skin that came first was taken for the character.
    const isAlone = purpose === "either" && others.length === 0 && !draft.sources.some(isOwn);
    const first = isAlone && isOwn(draft.character) && draft.character;
    if (character && first && first.file.clips.length > 0) addSources(draft, [first]);
    if (character && purpose === "partner") draft.partner = actorOf(character);
    else if (character) setCharacter(draft, { ...actorOf(character), standsIn });
    addSources(draft, moving);
  });
  if (character) offerLookAlike(character);
  for (const { file } of moving) offerLookAlike(file);
  if (character ?? moving[0]) playing.value = true;
}

/** A file with the name of one in the project is its new export, unless the user says otherwise. */
async function withoutNewExports(files: FileInfo[], purpose: Purpose): Promise<FileInfo[]> {
  const isLone = (file: FileInfo): boolean =>
    files.filter(({ name }) => name === file.name).length === 1;
  const renewed = files.filter(
    (file) => isLone(file) && replacedBy(project.value, file, purpose).length > 0,
  );
  if (renewed.length === 0) return files;
  const before = project.value;
  const performers = await Promise.all(renewed.map((file) => performersOf(actorOf(file))));
  replaceFiles([...renewed, ...performers.flat().map(({ file }) => file)], purpose);
  const after = project.value;
  const run = (): void => {
    if (project.value.sources !== after.sources) {
      tell("error", "The clips have changed since. Use Undo.");
      return;
    }
    const { character, partner, sources, references } = before;
    edit("Keep both files", (draft) =>
      Object.assign(draft, structuredClone({ character, partner, sources, references })),
    );
    attempt("Reading…", () =>
      addBodies(
        renewed.filter(({ clips }) => clips.length > 0),
        "clips",
      ),
    );
  };
  const listed = renewed.length === 1 ? renewed[0]?.name : `${renewed.length} files`;
  const isOffered =
    renewed.every(({ clips }) => clips.length > 0) &&
    before.sources.every(({ file }) => !file.fault);
  tell(
    "done",
    `Replaced ${listed}. Your corrections and fixes stay.`,
    isOffered ? { label: "Keep both", run } : undefined,
  );
  return files.filter((file) => !renewed.includes(file));
}

async function open(all: FileInfo[], purpose: Purpose, standsIn?: true): Promise<void> {
  const files = await withoutNewExports(all, purpose);
  const scenery = files.filter(({ isScenery }) => isScenery || purpose === "reference");
  const bodies = files.filter((file) => !scenery.includes(file));
  if (bodies.length > 0) await addBodies(bodies, purpose, standsIn);
  addReferences(scenery, purpose);
}

export function openDropped(dropped: Dropped[] | Promise<Dropped[]>, purpose: Purpose): void {
  attempt("Copying…", async () => {
    const all = await withSideFilesInPlace(await dropped);
    const drop = randomDigits();
    const projectPath = all.find(({ path }) => PROJECT_FILE.test(path))?.path;
    // The server goes by content, and explains a file that it cannot read.
    const isMain = (path: string): boolean =>
      projectPath ? path === projectPath : all.length === 1 || !SIDE_FILE.test(path);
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
    const [file] = ids;
    await (projectPath && file !== undefined
      ? show(() => ask("import", { file }))
      : open(await read(ids), purpose));
  });
}

/** The files of the command line that the project lacks, or for an empty page in a browser the samples. */
export async function openGiven(): Promise<void> {
  if (inBrowser) {
    if (isEmpty.value) await open(await read(await ask("samples", {})), "either", true);
    return;
  }
  for (const text of server.passedOver) tell("error", text);
  const { character, partner, sources, references } = project.value;
  const known = new Set([character, partner, ...sources, ...references].map((one) => one?.file.id));
  const files = await read(server.files.filter((id) => !known.has(id)));
  await open(
    files.filter(({ actors }) => !actors.some((id) => known.has(id))),
    "either",
  );
}

export function openSamples(): void {
  attempt("Making the samples…", async () => open(await read(await ask("samples", {})), "either"));
}

export function openSaved(name: string, purpose: Purpose = "character"): void {
  attempt("Reading…", async () => addBodies(await read([await ask("saved", { name })]), purpose));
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
      addSources(draft, performers);
    });
  });
}

export function takeAsSource({ file, rig }: Actor): void {
  attempt("Reading…", async () => {
    const performers = await performersOf({ file, rig });
    edit("Add clips", (draft) => addSources(draft, performers));
  });
}

export function removeSource(key: string): void {
  edit("Remove clips", (draft) => {
    draft.sources = draft.sources.filter((source) => source.key !== key);
    dropLooseEnds(draft);
  });
}
