// The selected clip's fixes, and which of them is being edited.
import { batch, computed, signal } from "@preact/signals";

import type { Fix } from "../api/types";
import { wholeFrame } from "./playback";
import { editClip, project, settingsOf, take } from "./project";
import { motion } from "./solving";
import { setView, view } from "./view";

export const HANDS = ["leftHand", "rightHand"];
/** The slots that can be moved. Any joint can be turned. */
export const MOVABLE = [
  "hips",
  "head",
  ...["Hand", "LowerArm", "Foot", "LowerLeg"].flatMap((part) => [`left${part}`, `right${part}`]),
];

const NO_FIX: Fix = {
  joint: "",
  move: [0, 0, 0],
  turn: [0, 0, 0],
  frames: "",
  fade: 0.3,
  pin: "none",
  on: "",
  at: [0, 0, 0],
  pose: "source",
};

export const fixes = computed(() =>
  take.value ? settingsOf(project.value, take.value).fixes : [],
);

/** A slot, or the label of a joint. With `frames`, the fix of those frames, which may be yet to make. */
export const chosen = signal<{ joint: string; frames?: string } | null>(null);
/** The camera holds still meanwhile, or it would follow the hips away from the pointer. */
export const isDragging = signal(false);
/** The next click on a prop or the floor says where the hand is pinned. */
export const isPlacingPin = signal(false);

computed(() => take.value?.key).subscribe(() => (chosen.value = null));
chosen.subscribe(() => (isPlacingPin.value = false));

/** Fixes count the source's frames, so that they stay where they are through a trim. */
export function toSourceFrame(frame: number): number {
  if (!motion.value) return frame;
  const { timing, solved } = motion.value;
  return Math.round((timing.start + frame * timing.step) * solved.sourceFps);
}

export function toResultFrame(frame: number): number {
  if (!motion.value) return frame;
  const { timing, solved } = motion.value;
  return (frame / solved.sourceFps - timing.start) / timing.step;
}

/** In frames of the source, or null for the whole clip. An end may be in seconds, or left out. */
export function rangeOf({ frames }: Pick<Fix, "frames">): [number, number] | null {
  if (frames === "") return null;
  const { sourceFps = 30, sourceFrames = 1 } = motion.value?.solved ?? {};
  const [first = "", last = ""] = frames.split(":");
  const frameOf = (end: string, open: number): number =>
    end.trim() === "" ? open : Math.round(parseFloat(end) * (end.endsWith("s") ? sourceFps : 1));
  return [frameOf(first, 0), frameOf(last, sourceFrames - 1)];
}

/** The frames of the fix that an edit goes to: the chosen ones, else the whole clip or the playhead's. */
const framesInHand = computed(() => {
  const { joint, frames } = chosen.value ?? {};
  if (frames !== undefined || joint === undefined || view.value.fixRange === "clip")
    return frames ?? "";
  const now = toSourceFrame(wholeFrame.value);
  const covering = fixes.value.findLast((fix) => {
    const range = rangeOf(fix);
    return fix.joint === joint && range && range[0] <= now && now <= range[1];
  });
  return covering?.frames ?? `${now}:${now}`;
});

/** `index` is -1 until the first edit makes it. */
export const fixInHand = computed(() => {
  if (!chosen.value) return null;
  const [{ joint }, frames] = [chosen.value, framesInHand.value];
  const index = fixes.value.findLastIndex((fix) => fix.joint === joint && fix.frames === frames);
  return { index, fix: fixes.value[index] ?? { ...NO_FIX, joint, frames } };
});

export function choose(joint: string, frames?: string): void {
  batch(() => {
    chosen.value = { joint, frames };
    if (frames !== undefined) setView({ fixRange: frames === "" ? "clip" : "frames" });
  });
}

/** A drag must show where it is made, so it leaves a chosen fix that lies elsewhere in the clip. */
export function chooseAtPlayhead(): void {
  const fix = fixInHand.value?.fix;
  const [range, now] = [fix && rangeOf(fix), toSourceFrame(wholeFrame.value)];
  if (fix && range && (now < range[0] || now > range[1])) choose(fix.joint);
}

export function editFix(label: string, change: Partial<Fix>, merges = false): void {
  if (!fixInHand.value) return;
  const { index, fix } = fixInHand.value;
  const changed = { ...fix, ...change };
  batch(() => {
    editClip(
      label,
      { fixes: index < 0 ? [...fixes.value, changed] : fixes.value.with(index, changed) },
      merges,
    );
    if (change.frames !== undefined) choose(fix.joint, change.frames);
  });
}

export function removeFix(index: number): void {
  editClip("Delete a fix", { fixes: fixes.value.filter((_, other) => other !== index) });
}
