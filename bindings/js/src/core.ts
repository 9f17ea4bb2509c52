// Requests to the WebAssembly module. ../module.cpp is the other side.
import { KINDS, UnderstudyError } from "./error.js";
import type { Module } from "./understudy.js";

const ANSWERED = -1;
const OUT_OF_MEMORY = -2;

const encoder = new TextEncoder();

function outOfMemory(): UnderstudyError {
  return new UnderstudyError(
    "memory",
    "this needs more memory than WebAssembly has, which is 2 GB at most; use a shorter clip or a smaller file, or the understudy program",
  );
}

/** Returns a packet. */
export function call(
  module: Module,
  route: string,
  request: unknown,
  bytes: Uint8Array = new Uint8Array(),
): ArrayBuffer {
  const [name, json] = [encoder.encode(route), encoder.encode(JSON.stringify(request))];
  const size = name.length + json.length + bytes.length;
  const room = size < 2 ** 31 ? module._understudy_room(size) : 0;
  if (room === 0) throw outOfMemory();
  module.HEAPU8.set(name, room);
  module.HEAPU8.set(json, room + name.length);
  module.HEAPU8.set(bytes, room + name.length + json.length);

  const status = module._understudy_call(name.length, json.length);
  if (status === OUT_OF_MEMORY) throw outOfMemory();
  const at = module._understudy_reply();
  const reply = module.HEAPU8.slice(at, at + module._understudy_reply_size());
  if (status === ANSWERED) return reply.buffer;
  const [kind, message] = [KINDS[status], new TextDecoder().decode(reply)];
  throw kind ? new UnderstudyError(kind, message) : new Error(message);
}
