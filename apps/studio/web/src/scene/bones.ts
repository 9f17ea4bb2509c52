// Draws a skeleton: as a solid body for a file without a mesh, or over everything else.
import * as three from "three";

import type { Side } from "../api/types";
import type { Puppet } from "./puppet";

const OVER_ALL = { depthTest: false, transparent: true, fog: false };
const MATERIALS = {
  solid: new three.MeshStandardMaterial({ roughness: 0.6 }),
  overlay: new three.MeshLambertMaterial({ ...OVER_ALL, flatShading: true, emissive: "#222222" }),
  faint: new three.MeshLambertMaterial({ ...OVER_ALL, opacity: 0.55 }),
};

export interface BoneStyle {
  kind: keyof typeof MATERIALS;
  /** Also the joints that are in no chain. */
  allJoints: boolean;
  colour: (node: number, side: Side | null) => three.Color;
  /** Joints that are drawn larger. */
  marked?: number[];
}

interface Joint {
  node: number;
  /** The joint that the bone to this one starts at, or -1. */
  from: number;
  side: Side | null;
  /** Relative to a limb's. */
  girth: number;
}

const UP = new three.Vector3(0, 1, 0);
const BALL = new three.SphereGeometry(1, 14, 10);
const ROD = new three.CylinderGeometry(0.72, 1, 1, 12, 1, true).translate(0, 0.5, 0);
const SPIKE = new three.LatheGeometry(
  [
    [0, 0],
    [1, 0.14],
    [0.12, 1],
  ].map(([x, y]) => new three.Vector2(x, y)),
  4,
);

function jointsOf({ model: { nodes }, rig }: Puppet, allJoints: boolean): Joint[] {
  const body = new Map<number, Pick<Joint, "side" | "girth">>();
  if (rig?.slots.hips) body.set(rig.slots.hips.node, { side: "centre", girth: 1.3 });
  for (const { joints, side, role } of rig?.chains ?? []) {
    const girth = { finger: 0.3, spine: 1.3, leg: 1.2, other: 0.5 }[role] ?? 0.9;
    for (const node of joints) body.set(node, { side, girth });
  }
  // An end joint shows where the head, a toe or a finger points.
  const ends = new Set(
    rig?.chains
      .filter(({ role }) => ["leg", "foreleg", "finger"].includes(role))
      .map(({ joints }) => joints.at(-1)),
  );
  nodes.forEach(({ parent }, node) => {
    const above = body.get(parent);
    const isOnlyChild = (): boolean =>
      nodes.filter((other) => other.parent === parent).length === 1;
    if (above && !allJoints && ends.has(parent) && isOnlyChild())
      body.set(node, { ...above, girth: 0.7 * above.girth });
  });
  const parentOf = (node: number): number => rig?.parents[node] ?? nodes[node]?.parent ?? -1;
  return nodes.flatMap(({ isJoint }, node) => {
    if (!body.has(node) && !(isJoint && (allJoints || !rig))) return [];
    let from = parentOf(node);
    while (from >= 0 && !(body.has(node) ? body.has(from) : nodes[from]?.isJoint))
      from = parentOf(from);
    return [{ node, from, ...(body.get(node) ?? { side: null, girth: 0.55 }) }];
  });
}

export class Bones {
  readonly object = new three.Group();
  readonly joints: Joint[];
  private readonly balls: three.InstancedMesh;
  private readonly links: three.InstancedMesh;

  constructor(
    private readonly puppet: Puppet,
    private readonly style: BoneStyle,
  ) {
    this.joints = jointsOf(puppet, style.allJoints);
    const material = MATERIALS[style.kind];
    this.links = new three.InstancedMesh(
      style.kind === "solid" ? ROD : SPIKE,
      material,
      this.joints.length,
    );
    this.balls = new three.InstancedMesh(BALL, material, this.joints.length);
    const order = style.kind === "faint" ? 8 : 10;
    [this.links, this.balls].forEach((mesh, index) => {
      Object.assign(mesh, {
        frustumCulled: false,
        castShadow: style.kind === "solid",
        renderOrder: order + index,
      });
      this.object.add(mesh);
    });
    this.joints.forEach(({ node, from, side }, index) => {
      this.balls.setColorAt(index, style.colour(node, side));
      this.links.setColorAt(index, style.colour(side ? from : node, side));
    });
    this.update();
  }

  /** Follows the puppet's pose. */
  update(): void {
    const { kind, marked = [] } = this.style;
    const solid = kind === "solid";
    const unit = this.puppet.size * (solid ? 0.036 : 0.017);
    const head = this.puppet.slot("head");
    const [matrix, turn, scale] = [
      new three.Matrix4(),
      new three.Quaternion(),
      new three.Vector3(),
    ];
    this.joints.forEach(({ node, from, side, girth }, index) => {
      const end = this.puppet.place(node);
      const start = from < 0 ? end : this.puppet.place(from);
      const along = end.clone().sub(start);
      const length = along.length();
      turn.setFromUnitVectors(UP, length > 0 ? along.divideScalar(length) : UP);
      const width = side ? unit * girth : 0.12 * unit;
      this.links.setMatrixAt(index, matrix.compose(start, turn, scale.set(width, length, width)));
      scale.setScalar(
        marked.includes(node) ? unit * (0.5 + girth) : unit * girth * (solid ? 1.05 : 0.85),
      );
      if (solid && node === head) {
        scale.set(2.6, 3.3, 2.6).multiplyScalar(unit);
        end.addScaledVector(along, 2 * unit);
      }
      this.balls.setMatrixAt(index, matrix.compose(end, turn, scale));
    });
    this.links.instanceMatrix.needsUpdate = this.balls.instanceMatrix.needsUpdate = true;
  }

  dispose(): void {
    this.object.removeFromParent();
    this.balls.dispose();
    this.links.dispose();
  }
}
