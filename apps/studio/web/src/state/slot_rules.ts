// Which joints cannot fill a slot, by where they hang among the slots that are sure.
import type { Rig } from "../api/types";

export const LOW_CONFIDENCE = 0.9;

type Part = "trunk" | "arm" | "leg" | "finger" | "face";

/** Sides are left out, so that left and right can be swapped. */
export function partOf(slot: string): Part {
  if (/Eye|jaw/.test(slot)) return "face";
  if (!/^(left|right)/.test(slot)) return "trunk";
  if (/Shoulder|Arm|Hand/.test(slot)) return "arm";
  return /Leg|Foot|Toes/.test(slot) ? "leg" : "finger";
}

function mayCarry(inner: Part, outer: Part): boolean {
  return inner === outer || inner === "trunk" || (inner === "arm" && outer === "finger");
}

/** What branches off at the slot, or further out on its own part. */
function branchOf(slot: string): Part | undefined {
  if (slot === "hips") return "leg";
  if (/spine|chest/i.test(slot)) return "arm";
  return slot.endsWith("Hand") ? "finger" : undefined;
}

/** A joint with fewer below it is not the trunk of another body in the file. */
const FEWEST_IN_A_BODY = 10;

export type Misfit =
  { kind: "is" | "hangs from" | "carries"; slot: string } | { kind: "does not carry"; part: Part };

export function misfitOf({ slots, parents }: Rig, slot: string, node: number): Misfit | undefined {
  const present = slots[slot]?.node ?? -1;
  if (node === present) return undefined;
  const carries = (inner: number, outer: number): boolean => {
    for (let at = outer; at >= 0; at = parents[at] ?? -1) if (at === inner) return true;
    return false;
  };
  const part = partOf(slot);
  const sure = Object.entries(slots).filter(([, match]) => match.confidence >= LOW_CONFIDENCE);
  for (const [other, match] of sure) {
    if (match.node === node && partOf(other) !== part) return { kind: "is", slot: other };
  }
  for (const [other, match] of sure) {
    if (!mayCarry(partOf(other), part) && carries(match.node, node))
      return { kind: "hangs from", slot: other };
    if (!mayCarry(part, partOf(other)) && carries(node, match.node))
      return { kind: "carries", slot: other };
  }
  const branch = branchOf(slot);
  const limbs = sure.filter(
    ([other, match]) => partOf(other) === branch && carries(present, match.node),
  );
  if (!branch || limbs.length === 0 || limbs.some(([, match]) => carries(node, match.node)))
    return undefined;
  const mayBeAnotherBody =
    !carries(present, node) &&
    parents.filter((parent) => carries(node, parent)).length >= FEWEST_IN_A_BODY;
  return mayBeAnotherBody ? undefined : { kind: "does not carry", part: branch };
}
