// Edits of the reference pose of the character or the source.
import { effect, signal } from "@preact/signals";

import type { PoseSpec, Rig, RigSpec, Vec3 } from "../api/types";
import { editedBody } from "./bodies";
import { editRig, editRigUnchecked, without } from "./rig_edits";
import { view } from "./view";

/** The joint that has the gizmo. */
export const posedJoint = signal(-1);

let posedLook: unknown;
effect(() => {
  if (editedBody.value?.look !== posedLook) posedJoint.value = -1;
  posedLook = editedBody.value?.look;
});

export function poseName({ pose, poses = {} }: RigSpec): string {
  const names = Object.keys(poses);
  return pose ?? (names.length === 1 ? names[0] : undefined) ?? "default";
}

const ORIGINS = ["auto", "bind", "node", "first-frame", "recovered"];

/** A rig file may name an origin or a take in place of one of its poses. */
export function poseInUse(spec: RigSpec): PoseSpec {
  const stated = spec.poses?.[poseName(spec)];
  if (stated ?? spec.pose === undefined) return stated ?? {};
  return ORIGINS.includes(poseName(spec)) ? { from: spec.pose } : { take: spec.pose };
}

function setPose(spec: RigSpec, name: string, pose: PoseSpec): void {
  spec.poses = { ...spec.poses, [name]: pose };
  spec.pose = name;
}

function editPose(label: string, change: (pose: PoseSpec) => PoseSpec): void {
  editRig(label, (spec) => setPose(spec, poseName(spec), change(poseInUse(spec))));
}

function counterpart({ chains }: Rig, node: number): number {
  const chain = chains.find(({ joints, side }) => side !== "centre" && joints.includes(node));
  if (!chain) return -1;
  const sideless = (name: string): string => name.replace(/left|right/i, "");
  const facing = chains.filter(
    ({ role, side }) => role === chain.role && side !== chain.side && side !== "centre",
  );
  const other = facing.find(({ name }) => sideless(name) === sideless(chain.name));
  return (
    (other ?? (facing.length === 1 ? facing[0] : undefined))?.joints[chain.joints.indexOf(node)] ??
    -1
  );
}

export function turnJoint(node: number, [left, up, forward]: Vec3, merges = false): void {
  const body = editedBody.value;
  if (!body?.rig) return;
  const turns: [number, Vec3][] = [[node, [left, up, forward]]];
  if (view.value.mirrorEdits) turns.push([counterpart(body.rig, node), [left, -up, -forward]]);
  const turn = (spec: RigSpec): void => {
    const pose = poseInUse(spec);
    let offsets = pose.offsets;
    for (const [joint, degrees] of turns) {
      const label = body.look.model.nodes[joint]?.label;
      if (label === undefined) continue;
      offsets = degrees.some((one) => one !== 0)
        ? { ...offsets, [label]: degrees }
        : without(offsets, label);
    }
    setPose(spec, poseName(spec), { ...pose, offsets });
  };
  editRigUnchecked("Turn a joint", turn, merges);
}

export function setPoseOrigin(from: string): void {
  editPose("Change the pose's origin", ({ offsets }) => ({ from, offsets }));
}

export function resetPose(): void {
  editPose("Reset the pose", () => ({}));
}

export function choosePose(name: string): void {
  editRig("Choose a pose", (spec) => (spec.pose = name));
}

export function copyPose(name: string): void {
  editRig("Add a pose", (spec) => {
    const pose = poseInUse(spec);
    setPose(spec, poseName(spec), pose);
    setPose(spec, name, structuredClone(pose));
  });
}

export function deletePose(): void {
  editRig("Delete a pose", (spec) => {
    spec.poses = without(spec.poses, poseName(spec));
    spec.pose = Object.keys(spec.poses)[0];
  });
}
