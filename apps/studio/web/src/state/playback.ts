import { computed, effect, signal } from "@preact/signals";

import { motion } from "./solving";
import { dialog, page, view } from "./view";

/** Of the result, and between two frames while it plays. */
export const frame = signal(0);
export const playing = signal(true);

export const lastFrame = computed(() => (motion.value?.solved.result.frames ?? 1) - 1);
export const wholeFrame = computed(() => Math.min(Math.round(frame.value), lastFrame.value));

/** Pauses there. */
export function goTo(wanted: number): void {
  playing.value = false;
  frame.value = Math.max(0, Math.min(Math.round(wanted), lastFrame.value));
}

export function stepBy(frames: number): void {
  goTo(wholeFrame.value + frames);
}

export function togglePlaying(): void {
  if (playing.value) stepBy(0);
  else playing.value = true;
}

const runs = computed(
  () => playing.value && lastFrame.value > 0 && page.value === "animate" && !dialog.value,
);

effect(() => {
  if (!runs.value) return;
  let before: number | undefined;
  let request = requestAnimationFrame(function advance(now) {
    const seconds = ((now - (before ?? now)) / 1000) * view.peek().speed;
    before = now;
    frame.value = (frame.peek() + seconds * (motion.peek()?.timing.fps ?? 0)) % lastFrame.peek();
    request = requestAnimationFrame(advance);
  });
  return () => cancelAnimationFrame(request);
});

let awaited: { key: string; frame: number } | undefined;

/** Goes there once that clip shows. */
export function showFrameOf(key: string, wanted: number): void {
  if (motion.peek()?.wish.key === key) goTo(wanted);
  else awaited = { key, frame: wanted };
}

let shownKey: string | undefined;
effect(() => {
  const key = motion.value?.wish.key ?? shownKey;
  if (shownKey !== undefined && key !== shownKey) frame.value = 0;
  shownKey = key;
  if (awaited && awaited.key === key) goTo(awaited.frame);
  if (awaited?.key === key) awaited = undefined;
});
