const ARRAYS = { f32: Float32Array, u32: Uint32Array, u8: Uint8Array };

interface Place {
  array: keyof typeof ARRAYS;
  at: number;
  bytes: number;
}

function isPlace(value: unknown): value is Place {
  return typeof value === "object" && value !== null && "array" in value;
}

/** Reads a reply of apps/studio/server/packet.h. Its arrays are views of `buffer`. */
export function unpack(buffer: ArrayBuffer): unknown {
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(text, (_key, value: unknown) => {
    if (!isPlace(value)) return value;
    const type = ARRAYS[value.array];
    return new type(buffer, 4 + length + value.at, value.bytes / type.BYTES_PER_ELEMENT);
  });
}
