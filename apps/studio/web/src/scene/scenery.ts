// What the scenes of the three pages share.
import { effect, untracked } from "@preact/signals";
import { Vector3, type Box3 } from "three";

import { reframes, viewPart } from "../state/view";
import { Bones, type BoneStyle } from "./bones";
import type { Cast } from "./figure";
import type { Puppet } from "./puppet";
import type { Stage } from "./stage";

export interface Theatre {
  stage: Stage;
  cast: Cast;
}

/** Takes down what was put up. */
export type Cleanup = () => void;

export function together(...cleanups: Cleanup[]): Cleanup {
  return () => cleanups.forEach((cleanup) => cleanup());
}

export function addBones(stage: Stage, puppet: Puppet, style: BoneStyle): Bones {
  const bones = new Bones(puppet, style);
  stage.scene.add(bones.object);
  return bones;
}

export function frameBox({ camera }: Stage, box: Box3): void {
  const { x, y, z } = box.getSize(new Vector3());
  // A body that is longer than wide shows little from the front.
  const turn = z > x && angle.peek() === "orbit" ? 35 : 0;
  camera.frame(box.getCenter(new Vector3()), Math.max(x, z), y, angle.peek(), turn);
}

const angle = viewPart("angle");

/** Calls `frame` now, and whenever the user asks for it, or the parts of `subject` change. */
export function keepFramed(subject: () => unknown[], frame: () => void): Cleanup {
  let before: unknown[] = [];
  return effect(() => {
    const now = [reframes.value, angle.value, ...subject()];
    if (now.some((part, index) => part !== before[index])) untracked(frame);
    before = now;
  });
}
