// What the clip stands on, sits on and holds, other than the floor.
import { computed } from "@preact/signals";

import { toSourceFrame } from "./fixes";
import { motion } from "./solving";

export interface Support {
  kind: "step" | "ramp" | "seat" | "hold";
  /** The slot that is on it. A fix of that slot over `frames` moves the two together. */
  joint: string;
  /** Frames of the result. */
  first: number;
  last: number;
  frames: string;
}

const ENDS: Record<string, string | undefined> = {
  leftLeg: "leftFoot",
  rightLeg: "rightFoot",
  leftArm: "leftHand",
  rightArm: "rightHand",
};

export const supports = computed((): Support[] => {
  if (!motion.value) return [];
  const { contacts, seats } = motion.value.solved;
  const found: Omit<Support, "frames">[] = seats.map((seat) => ({
    ...seat,
    kind: "seat",
    joint: "hips",
  }));
  for (const { limb, on: kind = "floor", first, last } of contacts.toSorted(
    (a, b) => a.first - b.first,
  )) {
    const joint = ENDS[limb];
    if (!joint || kind === "floor") continue;
    // A heel and its ball share a step.
    const shared = found.find((one) => one.joint === joint && one.last + 1 >= first);
    if (shared) shared.last = Math.max(shared.last, last);
    else found.push({ kind, joint, first, last });
  }
  return found
    .sort((a, b) => a.first - b.first)
    .map((one) => ({ ...one, frames: `${toSourceFrame(one.first)}:${toSourceFrame(one.last)}` }));
});
