/** `load`, with its last few outcomes kept. Keys that are equal as JSON count as the same. */
export function remembering<Key, Value>(
  most: number,
  load: (key: Key) => Promise<Value>,
): typeof load {
  const known = new Map<string, Promise<Value>>();
  return (key) => {
    const text = JSON.stringify(key);
    const value = known.get(text) ?? load(key);
    known.delete(text);
    known.set(text, value);
    value.catch(() => known.delete(text));
    for (const old of [...known.keys()].slice(0, -most)) known.delete(old);
    return value;
  };
}
