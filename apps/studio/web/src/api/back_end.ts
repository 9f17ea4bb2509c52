/** What answers the page: the program over HTTP, or the same code as WebAssembly in a worker. */
export interface BackEnd {
  ask(route: string, request: unknown): Promise<unknown>;
  upload(drop: string, name: string, file: Blob): Promise<unknown>;
}

/** The back end has understood the request, and says why it cannot be done. */
export class Refusal extends Error {}

/** Only the page that site.mjs writes has this mark. */
export const inBrowser = document.querySelector("meta[name=back-end]") !== null;

/** `crypto.randomUUID` is missing from a page that comes over plain HTTP. */
export function randomDigits(): string {
  return crypto.getRandomValues(new Uint32Array(1)).join("");
}
