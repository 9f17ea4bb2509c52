// One body on a turntable, with all its joints to pick from.
import { computed, effect } from "@preact/signals";

import { editedBody } from "../state/bodies";
import { picking } from "../state/rig_edits";
import { LOW_CONFIDENCE, pickSlot } from "../state/slots";
import { dialog, role, view } from "../state/view";
import type { Figure } from "./figure";
import { JointPicker } from "./joint_picker";
import { frameBox, keepFramed, together, type Cleanup, type Theatre } from "./scenery";
import type { Stage } from "./stage";

const RADIANS_A_SECOND = 0.35;
const turns = computed(() => view.value.turntable && !picking.value && !dialog.value);

/** It holds still under the pointer, so that joints can be hit. */
function turntable({ camera, canvas }: Stage): Cleanup {
  let before: number | undefined;
  let request = requestAnimationFrame(function turn(now) {
    if (!canvas.matches(":hover"))
      camera.orbit((RADIANS_A_SECOND * (now - (before ?? now))) / 1000);
    before = now;
    request = requestAnimationFrame(turn);
  });
  return () => cancelAnimationFrame(request);
}

export function showMapping({ stage, cast }: Theatre): Cleanup {
  let shown: Figure | null = null;
  const staging = effect(() => {
    stage.redraw();
    const figure = (shown = editedBody.value && cast.enter(role.value, editedBody.value));
    if (!figure) return;
    const slotOf = (node: number): [string, { confidence: number }] | undefined =>
      Object.entries(figure.rig?.slots ?? {}).find(([, match]) => match.node === node);
    const picker = new JointPicker(stage, figure, {
      allJoints: true,
      chosen: () => figure.slot(picking.value?.id ?? ""),
      isDoubtful: (node) => (slotOf(node)?.[1].confidence ?? 1) < LOW_CONFIDENCE,
      onClick: (node) => {
        const slot = slotOf(node);
        if (picking.value && node >= 0) picking.value.take(node);
        else if (slot) pickSlot(slot[0]);
        else picking.value = null;
      },
    });
    return together(picker.dispose, () => cast.leave());
  });
  return together(
    staging,
    keepFramed(
      () => [editedBody.value?.look],
      () => shown && frameBox(stage, shown.bounds()),
    ),
    effect(() => (turns.value ? turntable(stage) : undefined)),
  );
}
