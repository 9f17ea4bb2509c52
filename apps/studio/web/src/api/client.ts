import { tell } from "../state/messages";
import { inBrowser } from "./back_end";
import { overHttp } from "./http";
import { InWorker } from "./in_worker";
import type { Opened, Saved, StoredProject } from "./stored";
import type * as T from "./types";

type Nothing = Record<string, never>;
interface SolveRequest {
  character: T.BodyRequest;
  order: T.Order;
}

/** Each route's request and reply, as in server/api.cpp. */
interface Routes {
  start: [Nothing, T.Start];
  samples: [Nothing, number[]];
  library: [Nothing, T.SavedCharacter[]];
  libraryfiles: [Nothing, T.ExportedFile[]];
  saved: [{ name: string }, number];
  save: [{ body: T.BodyRequest; name: string; replace: boolean; pairs: string }, string[]];
  restore: [{ name: string }, null];
  forget: [{ name: string }, null];
  projects: [Nothing, (Saved & { seconds: number })[]];
  project: [{ id: string }, Opened];
  import: [{ file: number }, Opened];
  store: [Saved & { project: StoredProject }, Saved];
  rename: [{ id: string; name: string }, Saved];
  discard: [{ id: string }, null];
  pack: [{ id: string }, T.ExportedFile[]];
  live: [Nothing, T.Live];
  file: [{ file: number }, T.FileInfo];
  model: [T.ModelRequest, T.Model];
  rig: [T.BodyRequest, T.Rig];
  audit: [T.BodyRequest, T.Finding[]];
  solve: [SolveRequest, T.Solved];
  figures: [SolveRequest & { withSkin: boolean }, T.Quality];
  export: [StoredProject, T.Exported | null];
  progress: [Nothing, number];
  cancel: [Nothing, null];
  download: [{ file: number }, Uint8Array<ArrayBuffer>];
}

const backEnd = inBrowser ? new InWorker((text) => tell("error", text)) : overHttp;

export async function ask<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route][0],
): Promise<Routes[Route][1]> {
  return (await backEnd.ask(route, request)) as Routes[Route][1];
}

/** Returns the file's number. The files of one `drop` share a folder. */
export async function upload(drop: string, name: string, file: Blob): Promise<number> {
  return (await backEnd.upload(drop, name, file)) as number;
}
