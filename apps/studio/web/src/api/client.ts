import { unpack } from "./packet";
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
  saved: [{ name: string }, number];
  save: [{ body: T.BodyRequest; name: string; replace: boolean; pairs: string }, string[]];
  restore: [{ name: string }, null];
  file: [{ file: number }, T.FileInfo];
  model: [T.ModelRequest, T.Model];
  rig: [T.BodyRequest, T.Rig];
  audit: [T.BodyRequest, T.Finding[]];
  solve: [SolveRequest, T.Solved];
  figures: [SolveRequest & { withSkin: boolean }, T.Quality];
  export: [T.ExportRequest, T.Exported | null];
  progress: [Nothing, number];
  cancel: [Nothing, null];
  download: [{ file: number }, Uint8Array<ArrayBuffer>];
}

/** The server has understood the request, and says why it cannot be done. */
export class Refusal extends Error {}

async function post(path: string, body: BodyInit, type: string): Promise<unknown> {
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "Content-Type": type },
    body,
  }).catch(() => {
    throw new Error("The studio does not answer. Is “understudy studio” still running?");
  });
  if (response.ok) return unpack(await response.arrayBuffer());
  throw new (response.status === 422 ? Refusal : Error)(await response.text());
}

export async function ask<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route][0],
): Promise<Routes[Route][1]> {
  return (await post(route, JSON.stringify(request), "application/json")) as Routes[Route][1];
}

/** Returns the file's number. The files of one `drop` share a folder. */
export async function upload(drop: string, name: string, file: Blob): Promise<number> {
  const query = `drop=${drop}&name=${encodeURIComponent(name)}`;
  return (await post(`upload?${query}`, file, "application/octet-stream")) as number;
}
