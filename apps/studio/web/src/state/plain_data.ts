// Copies of the project that share what has not changed, so that what shows it need not be redrawn.

type Branch = Record<string, unknown>;

/** What the server has said of a file is never edited. */
const FIXED = "file";

function isBranch(value: unknown): value is Branch {
  return typeof value === "object" && value !== null;
}

/** Unlike structuredClone, this shares no object between two places of the copy. */
export function draftOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(draftOf) as Value;
  if (!isBranch(value)) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, part]) => [key, key === FIXED ? part : draftOf(part)]),
  ) as Value;
}

/** `draft`, with the parts of `before` in place of those that are equal to them. */
export function sharing<Value>(before: Value, draft: Value): Value {
  if (before === draft || !isBranch(before) || !isBranch(draft)) return draft;
  const entries = Object.entries(draft).map(([key, part]): [string, unknown] => [
    key,
    sharing(before[key], part),
  ]);
  const stated = (parts: unknown[]): number => parts.filter((part) => part !== undefined).length;
  const isEqual =
    entries.every(([key, part]) => part === before[key]) &&
    stated(Object.values(before)) === stated(Object.values(draft));
  if (isEqual) return before;
  return (
    Array.isArray(draft) ? entries.map(([, part]) => part) : Object.fromEntries(entries)
  ) as Value;
}
