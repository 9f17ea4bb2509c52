import { batch, computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals";

import { textOf } from "./messages";

export interface Derived<Value> {
  /** The last outcome. It stays while the next is worked out, and if that fails. */
  value: ReadonlySignal<Value | null>;
  error: ReadonlySignal<string>;
  busy: ReadonlySignal<boolean>;
}

/**
 * Keeps `work(input())` up to date, where inputs that are equal as JSON count as the same. One piece
 * of work runs at a time, and then only the newest input has its turn, so a late outcome can never
 * replace a newer one. An input must hold for `restMs` first.
 */
export function derive<Input, Value>(
  input: () => Input | null,
  work: (input: Input) => Promise<Value>,
  restMs = 0,
): Derived<Value> {
  const value = signal<Value | null>(null);
  const error = signal("");
  const settledKey = signal("null");
  const wanted = computed(input);
  const wantedKey = computed(() => JSON.stringify(wanted.value));
  let running = false;

  async function catchUp(): Promise<void> {
    if (running) return;
    running = true;
    while (settledKey.peek() !== wantedKey.peek()) {
      const [key, current] = [wantedKey.peek(), wanted.peek()];
      let outcome = value.peek();
      let fault = "";
      try {
        if (current !== null && restMs > 0) {
          await new Promise((resolve) => setTimeout(resolve, restMs));
          if (key !== wantedKey.peek()) continue;
        }
        outcome = current === null ? null : await work(current);
      } catch (thrown) {
        fault = textOf(thrown);
      }
      // The user has gone back to what is shown.
      if (settledKey.peek() === wantedKey.peek()) break;
      batch(() => {
        value.value = outcome;
        error.value = fault;
        settledKey.value = key;
      });
    }
    running = false;
  }

  const busy = computed(() => settledKey.value !== wantedKey.value);
  effect(() => {
    if (busy.value) void untracked(catchUp);
  });
  return { value, error, busy };
}
