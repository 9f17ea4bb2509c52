// Between the page and its worker.

export interface Call {
  id: number;
  /** The first call opens this run. */
  run: string;
  route: string;
  request: unknown;
  file?: Blob;
}

export type Answer =
  | { kind: "reply"; id: number; packet: ArrayBuffer }
  /** After a fatal one the worker must be replaced. */
  | { kind: "failure"; id: number; text: string; isFatal: boolean }
  | { kind: "progress"; share: number }
  | { kind: "warning"; text: string };
