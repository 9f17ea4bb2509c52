// Both bodies in their reference poses, one over the other, with a gizmo on a joint.
import { computed, effect } from "@preact/signals";
import { Euler, MathUtils, Object3D, Quaternion } from "three";
import type { TransformControls } from "three/addons/controls/TransformControls.js";

import type { Vec3 } from "../api/types";
import { bodies, editedActor } from "../state/bodies";
import { posedJoint, poseInUse, turnJoint } from "../state/pose_edits";
import { picking } from "../state/rig_edits";
import { role } from "../state/view";
import { GHOST, type Figure } from "./figure";
import { makeGizmo, removeGizmo } from "./gizmo";
import { JointPicker } from "./joint_picker";
import { WARNING } from "./palette";
import { addBones, frameBox, keepFramed, together, type Cleanup, type Theatre } from "./scenery";
import type { Stage } from "./stage";

/** A rig file's offsets turn about X first. */
const ORDER = "ZYX";

const offsets = computed(() =>
  editedActor.value ? poseInUse(editedActor.value.rig).offsets : undefined,
);

function offsetOf(figure: Figure, node: number): Quaternion {
  const degrees = offsets.peek()?.[figure.model.nodes[node]?.label ?? ""] ?? [0, 0, 0];
  const [x, y, z] = degrees.map(MathUtils.degToRad) as Vec3;
  return new Quaternion().setFromEuler(new Euler(x, y, z, ORDER));
}

/** Upright bodies overlap best with their heads level, and others with their legs alike. */
function sizeRatio(own: Figure, other: Figure): number {
  const [high, otherHigh] = [own, other].map((one) =>
    one.rig?.plan === "biped" ? one.place(one.slot("head")).y : 0,
  );
  return high && otherHigh ? high / otherHigh : own.size / other.size;
}

/** The handle's turn is the joint's offset, and its base's those of the joints that carry it. */
function attachGizmo(
  stage: Stage,
  gizmo: TransformControls,
  figure: Figure,
  node: number,
  onTurn: () => void,
): Cleanup {
  const [base, handle] = [new Object3D(), new Object3D()];
  for (
    let above = figure.rig?.parents[node] ?? -1;
    above >= 0;
    above = figure.rig?.parents[above] ?? -1
  ) {
    base.quaternion.premultiply(offsetOf(figure, above));
  }
  base.position.copy(figure.place(node));
  handle.quaternion.copy(offsetOf(figure, node));
  stage.scene.add(base.add(handle));
  gizmo.attach(handle);

  // The drag is shown here at once, and the library's pose takes over when it ends.
  const worldTurn = (): Quaternion => handle.getWorldQuaternion(new Quaternion());
  const unturned = worldTurn().invert().multiply(figure.turn(node));
  const toParent = figure.turn(figure.model.nodes[node]?.parent ?? -1).invert();
  const show = (): void => {
    figure.nodes[node]?.quaternion.copy(toParent).multiply(worldTurn()).multiply(unturned);
    figure.object.updateMatrixWorld();
    onTurn();
  };
  const commit = (): void => {
    if (handle.quaternion.equals(offsetOf(figure, node))) return;
    const { x, y, z } = new Euler().setFromQuaternion(handle.quaternion, ORDER);
    turnJoint(
      node,
      [x, y, z].map((radians) => Math.round(10 * MathUtils.radToDeg(radians)) / 10) as Vec3,
    );
  };
  gizmo.addEventListener("objectChange", show);
  gizmo.addEventListener("mouseUp", commit);
  return () => {
    gizmo.removeEventListener("objectChange", show);
    gizmo.removeEventListener("mouseUp", commit);
    gizmo.detach();
    base.removeFromParent();
  };
}

export function showPoses({ stage, cast }: Theatre): Cleanup {
  const gizmo = makeGizmo(stage);
  let edited: Figure | null = null;

  const staging = effect(() => {
    stage.redraw();
    const otherRole = role.value === "character" ? "source" : "character";
    const [own, theirs] = [bodies[role.value].value.value, bodies[otherRole].value.value];
    const figure = (edited = own && cast.enter(role.value, own));
    if (!figure) return;
    const other = theirs && cast.enter(otherRole, theirs);
    if (other) {
      other.dress(GHOST);
      other.object.scale.setScalar(sizeRatio(figure, other));
      other.object.updateMatrixWorld();
      other.object.position
        .copy(figure.place(figure.slot("hips")))
        .sub(other.place(other.slot("hips")))
        .setY(0);
      other.object.updateMatrixWorld();
    }
    const otherBones =
      other && addBones(stage, other, { kind: "faint", allJoints: false, colour: () => WARNING });
    const picker = new JointPicker(stage, figure, {
      allJoints: false,
      chosen: () => posedJoint.value,
      isDoubtful: () => false,
      onClick: (node) => {
        picking.value = null;
        posedJoint.value = node;
      },
    });
    const turning = effect(() =>
      figure.rig && posedJoint.value >= 0
        ? attachGizmo(stage, gizmo, figure, posedJoint.value, () => picker.update())
        : undefined,
    );
    return together(
      picker.dispose,
      turning,
      () => otherBones?.dispose(),
      () => cast.leave(),
    );
  });

  return together(
    staging,
    () => removeGizmo(stage, gizmo),
    keepFramed(
      () => [bodies[role.value].value.value?.look],
      () => edited && frameBox(stage, edited.bounds()),
    ),
  );
}
