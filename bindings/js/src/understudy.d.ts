// What Emscripten writes beside the WebAssembly. ../CMakeLists.txt chooses its exports.

export interface FileSystem {
  mkdirTree(path: string): void;
  mount(type: unknown, options: object, path: string): void;
  syncfs(populate: boolean, done: (error: unknown) => void): void;
}

export interface Module {
  /** A new view whenever the memory has grown. */
  HEAPU8: Uint8Array<ArrayBuffer>;
  FS: FileSystem;
  IDBFS: unknown;
  onProgress?: (share: number) => void;
  _understudy_room(size: number): number;
  _understudy_call(routeSize: number, jsonSize: number): number;
  _understudy_reply(): number;
  _understudy_reply_size(): number;
}

export default function create(options: {
  wasmBinary?: ArrayBuffer | Uint8Array;
  locateFile?: () => string;
}): Promise<Module>;
