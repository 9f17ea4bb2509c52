// A skeleton that can be posed, with nothing to draw.
import { Bone, Group, Quaternion, Vector3 } from "three";

import type { BodyPoint, Clip, Model, Pose, Rig } from "../api/types";

const [nextPlace, nextTurn] = [new Vector3(), new Quaternion()];

export class Puppet {
  /** For placing the whole body. In it, the body stands on y = 0 in true metres, facing +Z. */
  readonly object = new Group();
  /** The file's own space. */
  readonly space = new Bone();
  readonly nodes: Bone[];
  rig: Rig | null = null;

  constructor(readonly model: Model) {
    this.nodes = model.nodes.map(() => new Bone());
    this.nodes.forEach((bone, index) =>
      (this.nodes[model.nodes[index]?.parent ?? -1] ?? this.space).add(bone),
    );
    this.object.add(this.space);
  }

  /** Stands it in the rig's reference pose, or without one in the file's. */
  stand(rig: Rig | null): this {
    this.rig = rig;
    this.space.quaternion.fromArray(rig?.toModel ?? [0, 0, 0, 1]);
    this.space.scale.setScalar(rig?.trueScale ?? 1);
    this.space.position.y = rig ? -rig.floor * rig.trueScale : 0;
    this.setPose(rig?.aligned ?? this.model.rest);
    this.object.updateMatrixWorld();
    return this;
  }

  /** `frame` may lie between two. */
  play(clip: Clip, frame: number): void {
    const last = clip.frames - 1;
    const before = Math.min(Math.floor(frame), last);
    const after = Math.min(before + 1, last);
    const share = Math.min(frame, last) - before;
    const blend = (vector: Vector3, values?: Float32Array): void => {
      if (values)
        vector.fromArray(values, 3 * before).lerp(nextPlace.fromArray(values, 3 * after), share);
    };
    this.setPose(this.model.rest);
    for (const { node, translations, rotations, scales } of clip.tracks) {
      const bone = this.nodes[node];
      if (!bone) continue;
      blend(bone.position, translations);
      blend(bone.scale, scales);
      if (rotations)
        bone.quaternion
          .fromArray(rotations, 4 * before)
          .slerp(nextTurn.fromArray(rotations, 4 * after), share);
    }
    this.object.updateMatrixWorld();
  }

  slot(name: string): number {
    return this.rig?.slots[name]?.node ?? -1;
  }

  /** The legs' length in the scene. */
  get size(): number {
    return (this.rig ? this.rig.size * this.rig.trueScale : 0.85) * this.object.scale.x;
  }

  /** These three are in the scene's space. */
  place(node: number): Vector3 {
    return new Vector3().setFromMatrixPosition((this.nodes[node] ?? this.object).matrixWorld);
  }

  turn(node: number): Quaternion {
    return (this.nodes[node] ?? this.space).getWorldQuaternion(new Quaternion()).normalize();
  }

  point({ node, offset }: BodyPoint): Vector3 {
    const scale = this.space.scale.x * this.object.scale.x;
    return new Vector3(...offset)
      .multiplyScalar(scale)
      .applyQuaternion(this.turn(node))
      .add(this.place(node));
  }

  setPose(pose: Pose): void {
    this.nodes.forEach((bone, index) => {
      bone.position.fromArray(pose, 10 * index);
      bone.quaternion.fromArray(pose, 10 * index + 3);
      bone.scale.fromArray(pose, 10 * index + 7);
    });
  }
}
