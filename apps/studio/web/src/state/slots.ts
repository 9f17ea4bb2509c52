// The humanoid slots as the page groups and names them.
import { editedBody } from "./bodies";
import { picking, setSlot } from "./rig_edits";
import { server } from "./server";

export const LOW_CONFIDENCE = 0.9;

/** "leftUpperArm" as "Left upper arm". */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function groupOf(slot: string): string {
  const side = /^(left|right)/.exec(slot)?.[0];
  if (side === undefined) return "centre";
  if (/Shoulder|Arm|Hand/.test(slot)) return `${side}Arm`;
  return /Leg|Foot|Toes/.test(slot) ? `${side}Leg` : `${side}Fingers`;
}

export const SLOT_GROUPS = [
  "centre",
  "leftArm",
  "rightArm",
  "leftLeg",
  "rightLeg",
  "leftFingers",
  "rightFingers",
].map((name) => ({ name, slots: server.slots.filter((slot) => groupOf(slot) === name) }));

/** Waits for a joint, from the list or the viewport, to fill the slot with. */
export function pickSlot(slot: string): void {
  picking.value = {
    id: slot,
    prompt: inWords(slot),
    take: (node) => {
      picking.value = null;
      setSlot(slot, editedBody.value?.look.model.nodes[node]?.label);
    },
  };
}
