// What is drawn around the character: the paths of its ends, and what it stands on, sits on or holds.
import * as three from "three";

import type { Motion } from "../state/solving";
import type { Support } from "../state/supports";
import { standIn, type Mark } from "./marks";
import { SIDES, SOURCE } from "./palette";

const TRAIL_SECONDS = 0.5;
const TRAILED = [
  ["leftHand", "left"],
  ["rightHand", "right"],
  ["leftFoot", "left"],
  ["rightFoot", "right"],
  ["head", "centre"],
] as const;
const LINE = new three.LineBasicMaterial({
  vertexColors: true,
  depthTest: false,
  transparent: true,
});
const BEADS = new three.PointsMaterial({
  vertexColors: true,
  depthTest: false,
  transparent: true,
  size: 4,
  sizeAttenuation: false,
});

/** A bead for each frame before and after this one, so that their spacing shows the speed. */
export function trails(motion: Motion): Mark {
  const puppet = standIn(motion);
  const { result } = motion.solved;
  const reach = Math.ceil(TRAIL_SECONDS * Math.min(result.fps, 120));
  const object = new three.Group();
  const lines = TRAILED.filter(([slot]) => puppet.slot(slot) >= 0).map(([slot, side]) => {
    const count = 2 * reach + 1;
    const places = new three.BufferAttribute(new Float32Array(3 * count), 3);
    const colours = Array.from({ length: count }, (_, at) => [
      ...SIDES[side],
      1 - Math.abs(at - reach) / count,
    ]);
    const geometry = new three.BufferGeometry()
      .setAttribute("position", places)
      .setAttribute("color", new three.Float32BufferAttribute(colours.flat(), 4));
    for (const part of [new three.Line(geometry, LINE), new three.Points(geometry, BEADS)])
      object.add(Object.assign(part, { frustumCulled: false, renderOrder: 9 }));
    return { node: puppet.slot(slot), places };
  });
  const known = new Map<number, three.Vector3[]>();
  const update = (frame: number): void => {
    for (let step = -reach; step <= reach; step++) {
      const at = three.MathUtils.clamp(Math.round(frame) + step, 0, result.frames - 1);
      if (!known.has(at)) {
        puppet.play(result, at);
        known.set(
          at,
          lines.map(({ node }) => puppet.place(node)),
        );
      }
      known
        .get(at)
        ?.forEach(({ x, y, z }, index) => lines[index]?.places.setXYZ(step + reach, x, y, z));
    }
    for (const { places } of lines) places.needsUpdate = true;
  };
  return { object, update };
}

const BLOCK = new three.MeshLambertMaterial({ color: SOURCE, transparent: true, opacity: 0.55 });
/** In leg lengths: how far a seat lies below the hip joints. */
const SEAT_BELOW = 0.12;
/** A long climb would fill the view. */
const MOST_SUPPORTS = 200;

/** Each is drawn where the character meets it, so it moves with a fix. */
export function supportMarks(motion: Motion, supports: Support[]): Mark {
  const puppet = standIn(motion);
  const object = new three.Group();
  const { size } = puppet;
  for (const { kind, joint, first, last } of supports.slice(0, MOST_SUPPORTS)) {
    puppet.play(motion.solved.result, (first + last) / 2);
    const foot = puppet.rig?.feet.find(({ limb }) => limb === joint.replace("Foot", "Leg"));
    const top = puppet.place(puppet.slot(joint));
    if (kind === "hold") {
      const knob = new three.Mesh(new three.SphereGeometry(0.07 * size, 16, 10), BLOCK);
      knob.position.copy(top);
      object.add(knob);
      continue;
    }
    const along = new three.Vector3();
    if (foot) {
      const [heel, tip] = [puppet.point(foot.heel), puppet.point(foot.tip)];
      along.subVectors(tip, heel);
      top.lerpVectors(heel, tip, 0.5).setY(Math.min(heel.y, tip.y));
    } else {
      const [left, right] = [
        puppet.place(puppet.slot("leftUpperLeg")),
        puppet.place(puppet.slot("rightUpperLeg")),
      ];
      along.subVectors(left, right);
      top.lerpVectors(left, right, 0.5).y -= SEAT_BELOW * size;
    }
    const [width, height] = [
      (foot ? 0.34 : 0.5) * size,
      foot ? 0.06 * size : Math.max(top.y, 0.02),
    ];
    const block = new three.Mesh(
      new three.BoxGeometry(width, height, width).translate(0, -height / 2, 0),
      BLOCK,
    );
    block.position.copy(top);
    block.rotation.y = Math.atan2(along.x, along.z);
    block.receiveShadow = true;
    object.add(block);
  }
  return { object };
}
