// The humanoid slots as the page groups and names them.
import { editedBody } from "./bodies";
import { tell } from "./messages";
import { picking, setSlot } from "./rig_edits";
import { server } from "./server";
import { misfitOf, partOf } from "./slot_rules";

/** Most bodies have no eyes or jaw, and are whole without them. */
export const BODY_SLOTS = server.slots.filter((slot) => partOf(slot) !== "face");

/** "leftUpperArm" as "Left upper arm". */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function groupOf(slot: string): string {
  const side = slot.startsWith("left") ? "left" : "right";
  const limbs = { arm: `${side}Arm`, leg: `${side}Leg`, finger: `${side}Fingers` };
  return { trunk: "centre", face: "face", ...limbs }[partOf(slot)];
}

export const SLOT_GROUPS = [
  "centre",
  "leftArm",
  "rightArm",
  "leftLeg",
  "rightLeg",
  "leftFingers",
  "rightFingers",
  "face",
].map((name) => ({ name, slots: server.slots.filter((slot) => groupOf(slot) === name) }));

function refusalFor(slot: string, node: number): string | undefined {
  const body = editedBody.value;
  const misfit = body?.rig && misfitOf(body.rig, slot, node);
  if (!misfit) return undefined;
  const named = (name: string): string => `the ${inWords(name).toLowerCase()}`;
  const start = `“${body.look.model.nodes[node]?.label}” cannot be ${named(slot)}: it ${misfit.kind}`;
  return "part" in misfit
    ? `${start} the ${misfit.part}s.`
    : `${start} ${named(misfit.slot)}. If that slot is wrong, set it to “Not mapped” first.`;
}

/** Waits for a joint, from the list or the viewport, to fill the slot with. */
export function pickSlot(slot: string): void {
  picking.value = {
    id: slot,
    prompt: inWords(slot),
    refusal: (node) => refusalFor(slot, node),
    take: (node) => {
      const refusal = refusalFor(slot, node);
      if (refusal) {
        tell("error", refusal);
        return;
      }
      picking.value = null;
      setSlot(slot, editedBody.value?.look.model.nodes[node]?.label);
    },
  };
}
