// The studio's request handlers as WebAssembly. Its home folder is kept in IndexedDB, so that
// another worker can go on where this one stops.
import { call } from "../../../../../bindings/js/src/core";
import { UnderstudyError } from "../../../../../bindings/js/src/error";
import create, { type Module } from "../../../../../bindings/js/src/understudy";
import type { Answer, Call } from "./messages";

const HOME = "/understudy";
/** These change nothing that is needed later. */
const PASSING = [
  "solve",
  "figures",
  "rig",
  "audit",
  "library",
  "export",
  "download",
  "projects",
  "pack",
];
const SAVING = ["save", "restore", "forget"];

function send(answer: Answer): void {
  postMessage(answer, { transfer: answer.kind === "reply" ? [answer.packet] : [] });
}

/** Says whether it worked. */
function copyHome({ FS }: Module, way: "in" | "out"): Promise<boolean> {
  return new Promise<boolean>((done) => FS.syncfs(way === "in", (error) => done(!error))).catch(
    () => false,
  );
}

/** Storage that could not be read is never written, or the library in it would be lost. */
let hasStorage = false;
let hasWarned = false;

async function open(run: string): Promise<Module> {
  const module = await create({});
  module.onProgress = (share) => send({ kind: "progress", share });
  module.FS.mkdirTree(HOME);
  module.FS.mount(module.IDBFS, {}, HOME);
  hasStorage = await copyHome(module, "in");
  call(module, "studio", { home: HOME, run });
  return module;
}

async function keep(module: Module, route: string): Promise<void> {
  if (PASSING.includes(route) || (hasStorage && (await copyHome(module, "out")))) return;
  const cause = "The browser’s storage is full or blocked";
  if (SAVING.includes(route))
    send({ kind: "warning", text: `${cause}, so export the library before you leave the page.` });
  else if (!hasWarned)
    send({ kind: "warning", text: `${cause}, so a reload will lose your files.` });
  hasWarned = true;
}

let opening: Promise<Module> | undefined;

async function answer({ id, run, route, request, file }: Call): Promise<void> {
  try {
    const module = await (opening ??= open(run));
    const bytes = file && new Uint8Array(await file.arrayBuffer());
    const packet = call(module, route, request, bytes);
    await keep(module, route);
    send({ kind: "reply", id, packet });
  } catch (error) {
    // Memory that has grown is never given back, and after a trap none of it can be trusted.
    const isFatal = !(error instanceof UnderstudyError) || error.kind === "memory";
    const isMemory = error instanceof RangeError || (isFatal && error instanceof UnderstudyError);
    const text = isMemory
      ? "This is too large for the browser’s memory. Your work is as it was. Use a shorter clip or a smaller file, or the Understudy program."
      : error instanceof Error
        ? error.message
        : String(error);
    send({ kind: "failure", id, text, isFatal });
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Call>) => {
  queue = queue.then(() => answer(data));
});
