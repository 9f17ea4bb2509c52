// One body on a turntable, with all its joints to pick from.
import { computed, effect } from "@preact/signals";
import { Box3, Vector3 } from "three";

import { editedBody } from "../state/bodies";
import { opened, shownShapes, type Binds } from "../state/expressions";
import { picking } from "../state/rig_edits";
import { LOW_CONFIDENCE, partOf } from "../state/slot_rules";
import { pickSlot } from "../state/slots";
import { dialog, role, view } from "../state/view";
import type { Figure } from "./figure";
import { JointPicker } from "./joint_picker";
import { frameBox, keepFramed, together, type Cleanup, type Theatre } from "./scenery";
import type { Stage } from "./stage";

const RADIANS_A_SECOND = 0.35;
const hasShapes = computed(() =>
  editedBody.value?.look.model.meshes.some(({ morphs }) => morphs.length > 0),
);
const showsShapes = computed(
  () => opened.value !== null && !picking.value && hasShapes.value === true,
);
const isCloseUp = computed(() => showsShapes.value || partOf(picking.value?.id ?? "") === "face");
const turns = computed(
  () => view.value.turntable && !picking.value && !opened.value && !dialog.value,
);

function showShapes(figure: Figure, binds: Binds | null): void {
  const curves = [...(binds ?? [])].map(([name, weight]) => ({
    name,
    values: Float32Array.of(weight),
  }));
  figure.play({ frames: 1, fps: 1, tracks: [], curves }, 0);
  figure.stand(figure.rig);
}

function faceBox(figure: Figure): Box3 {
  const head = figure.slot("head");
  if (head < 0) return figure.bounds();
  const centre = figure.place(head).add(new Vector3(0, 0.08 * figure.size, 0));
  return new Box3().setFromCenterAndSize(centre, new Vector3().setScalar(0.36 * figure.size));
}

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
    // The joints would hide the face.
    if (showsShapes.value) {
      const shaping = effect(() => {
        showShapes(figure, shownShapes.value);
        stage.redraw();
      });
      return together(
        shaping,
        () => showShapes(figure, null),
        () => cast.leave(),
      );
    }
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
      () => [editedBody.value?.look, isCloseUp.value],
      () => shown && frameBox(stage, isCloseUp.value ? faceBox(shown) : shown.bounds()),
    ),
    effect(() => (turns.value ? turntable(stage) : undefined)),
  );
}
