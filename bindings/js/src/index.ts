import { call } from "./core.js";
import { UnderstudyError } from "./error.js";
import { unpack } from "./packet.js";
import type { Bytes, Character, Closable, Pose, Result, Understudy } from "./types.js";
import create from "./understudy.js";

export { UnderstudyError } from "./error.js";
export { toThree, type ThreeClip } from "./three.js";
export type * from "./types.js";

export interface LoadOptions {
  /** understudy.wasm or its address, if it is not beside this script. */
  wasm?: Bytes | URL | string;
}

function viewOf(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes))
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (Object.prototype.toString.call(bytes) === "[object ArrayBuffer]")
    return new Uint8Array(bytes);
  throw new UnderstudyError("usage", "bytes must be an ArrayBuffer, or a view of one");
}

/** Each call gives a library with a memory of its own. */
export async function load({ wasm }: LoadOptions = {}): Promise<Understudy> {
  const isAddress = typeof wasm === "string" || wasm instanceof URL;
  const module = await create(
    isAddress ? { locateFile: () => String(wasm) } : { wasmBinary: wasm && viewOf(wasm) },
  );
  const ask = (route: string, request: object, bytes?: Bytes): unknown =>
    unpack(call(module, route, request, bytes === undefined ? bytes : viewOf(bytes)));

  const handles = new WeakMap<Closable, number>();
  const garbage = new FinalizationRegistry((handle: number) => ask("close", { handle }));

  function held<Members extends object>(handle: number, members: Members): Members & Closable {
    const thing = { ...members, close: () => void ask("close", { handle }) };
    handles.set(thing, handle);
    garbage.register(thing, handle);
    return thing;
  }

  function handleOf(thing: Closable): number {
    const handle = handles.get(thing);
    if (handle !== undefined) return handle;
    throw new UnderstudyError("usage", "this is no character or result of this library");
  }

  /** Asks with these files in a folder. */
  function askWith(files: Record<string, Bytes>, route: string, request: object): unknown {
    const folder = ask("folder", {}) as number;
    try {
      for (const [name, bytes] of Object.entries(files))
        ask("file", { folder, name }, viewOf(bytes));
      return ask(route, { ...request, folder });
    } finally {
      ask("close", { handle: folder });
    }
  }

  type Reply<Thing> = Omit<Thing, "close" | "poseAt"> & { handle: number };

  return {
    open(name, bytes, { sideFiles = {}, ...options } = {}) {
      const files = { ...sideFiles, [name]: bytes };
      const { handle, ...view } = askWith(files, "open", { ...options, name }) as Reply<Character>;
      const poseAt = (frame: number, clip?: string | number): Pose =>
        ask("pose", { handle: handleOf(character), frame, clip }) as Pose;
      const character: Character = held(handle, { ...view, poseAt });
      return character;
    },

    retarget(source, target, { face, ...options } = {}) {
      const request = {
        ...options,
        source: handleOf(source),
        target: handleOf(target),
        face: face ? { name: face.name, offset: face.offset } : undefined,
      };
      const files = face ? { [face.name]: face.bytes } : {};
      const { handle, ...view } = askWith(files, "retarget", request) as Reply<Result>;
      return held(handle, view);
    },

    write(name, results, options) {
      const request = { ...options, name, results: [results].flat().map(handleOf) };
      const { bytes, notes } = ask("write", request) as ReturnType<Understudy["write"]>;
      // A copy, so that its buffer is the file and no more.
      return { bytes: bytes.slice(), notes };
    },

    live(source, target, options) {
      const request = { ...options, source: handleOf(source), target: handleOf(target) };
      const live = held(ask("live", request) as number, {
        step: (seconds: number, pose: Pose): Pose =>
          ask("step", { handle: handleOf(live), seconds }, pose) as Pose,
        reset: (): void => void ask("reset", { handle: handleOf(live) }),
      });
      return live;
    },
  };
}
