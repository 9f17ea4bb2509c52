// What is drawn about the motion: footprints, the root's path, hand goals and a prop.
import * as three from "three";

import type { Clip, Side } from "../api/types";
import type { Motion } from "../state/solving";
import { ACCENT, SIDES } from "./palette";
import { Puppet } from "./puppet";

export interface Mark {
  object: three.Object3D;
  /** Called after the character has been posed. */
  update?: (frame: number) => void;
}

const LIFT = 0.002;

function flat(color: three.Color, opacity: number): three.Material {
  return new three.MeshBasicMaterial({
    color,
    opacity,
    transparent: true,
    depthWrite: false,
    toneMapped: false,
  });
}

export function standIn({ character }: Motion): Puppet {
  return new Puppet(character.look.model).stand(character.rig);
}

/** A sole from z = 0 to 1: a heel and a ball, or a paw. */
function printShape(part: string): three.BufferGeometry {
  const [centre, long, wide] = { heel: [0.18, 0.18, 0.15], ball: [0.7, 0.3, 0.19] }[part] ?? [
    0.5, 0.5, 0.4,
  ];
  return new three.CircleGeometry(1, 20)
    .rotateX(-Math.PI / 2)
    .scale(wide ?? 1, 1, long ?? 1)
    .translate(0, 0, centre ?? 0);
}

/** Where the character's feet are held. Each shows from two seconds before to two after. */
export function footprints(motion: Motion): Mark {
  const puppet = standIn(motion);
  const { result, contacts } = motion.solved;
  const object = new three.Group();
  const made = new Map<number, three.Mesh<three.BufferGeometry, three.Material>>();
  const make = (index: number): three.Mesh<three.BufferGeometry, three.Material> | undefined => {
    const contact = contacts[index];
    const foot = puppet.rig?.feet.find(({ limb }) => limb === contact?.limb);
    if (!contact || !foot) return undefined;
    puppet.play(
      result,
      contact.part === "heel" ? contact.last : (2 * contact.first + contact.last) / 3,
    );
    const [heel, tip] = [puppet.point(foot.heel), puppet.point(foot.tip)];
    const print = new three.Mesh(
      printShape(foot.hasHeel ? contact.part : "paw"),
      flat(SIDES[foot.side], 0),
    );
    const length = Math.max(heel.distanceTo(tip), 0.14 * puppet.size);
    print.scale.setScalar(length);
    print.rotation.y = Math.atan2(tip.x - heel.x, tip.z - heel.z);
    print.position
      .copy(contact.part === "heel" ? heel : tip)
      .setY(contact.height * motion.solved.scale + LIFT);
    if (contact.part !== "heel") print.translateZ(-length);
    made.set(index, print);
    object.add(print);
    return print;
  };
  const update = (frame: number): void => {
    contacts.forEach(({ first, last }, index) => {
      const away = Math.max(first - frame, frame - last, 0) / result.fps;
      const opacity = away === 0 ? 0.85 : 0.4 * (1 - away / 2);
      const print = made.get(index) ?? (opacity > 0 ? make(index) : undefined);
      if (print) [print.visible, print.material.opacity] = [opacity > 0, opacity];
    });
  };
  return { object, update };
}

/** On the floor: the way of the root joint, or of the hips where there is none. */
export function rootPath(motion: Motion, character: Puppet): Mark {
  const puppet = standIn(motion);
  const { result } = motion.solved;
  const root = puppet.rig?.root ?? -1;
  const node = root >= 0 ? root : puppet.slot("hips");
  const count = Math.min(result.frames, 300);
  const dots = new three.InstancedMesh(
    new three.CircleGeometry(0.014 * puppet.size, 10).rotateX(-Math.PI / 2),
    flat(ACCENT, 0.8),
    count,
  );
  const places = Array.from({ length: count }, (_, index) => {
    puppet.play(result, (index * (result.frames - 1)) / Math.max(count - 1, 1));
    const place = puppet.place(node).setY(2 * LIFT);
    dots.setMatrixAt(index, new three.Matrix4().setPosition(place));
    return place;
  });
  const line = new three.Line(
    new three.BufferGeometry().setFromPoints(places),
    new three.LineBasicMaterial({ color: ACCENT }),
  );
  const ring = new three.Mesh(
    new three.RingGeometry(0.07, 0.09, 32).rotateX(-Math.PI / 2),
    flat(ACCENT, 1),
  );
  ring.scale.setScalar(puppet.size);
  const update = (): void => void ring.position.copy(character.place(node)).setY(2 * LIFT);
  return { object: new three.Group().add(dots, line, ring), update };
}

/** The wrists of `reaching`, the same clip under full hand IK. */
export function handGoalMarks(motion: Motion, reaching: Clip): Mark {
  const puppet = standIn(motion);
  const goals = (["left", "right"] as const)
    .filter((side) => puppet.slot(`${side}Hand`) >= 0)
    .map((side) => {
      const material = new three.MeshBasicMaterial({
        color: SIDES[side],
        wireframe: true,
        depthTest: false,
        transparent: true,
      });
      return {
        side,
        mesh: new three.Mesh(new three.OctahedronGeometry(0.07 * puppet.size), material),
      };
    });
  const object = new three.Group();
  for (const { mesh } of goals) object.add(mesh);
  const update = (frame: number): void => {
    puppet.play(reaching, frame);
    for (const { side, mesh } of goals)
      mesh.position.copy(puppet.place(puppet.slot(`${side}Hand`)));
  };
  return { object, update };
}

/** A sword in the hand of `puppet`, which must stand in its reference pose: arms out, palms down. */
export function prop(puppet: Puppet, side: Exclude<Side, "centre">): Mark {
  const object = new three.Group();
  const hand = puppet.slot(`${side}Hand`);
  if (hand < 0) return { object };
  const steel = new three.MeshStandardMaterial({
    color: "#d5dae2",
    metalness: 0.5,
    roughness: 0.3,
    flatShading: true,
  });
  const leather = new three.MeshStandardMaterial({ color: "#8a5a34" });
  const alongZ = (geometry: three.BufferGeometry, z: number): three.BufferGeometry =>
    geometry.rotateX(Math.PI / 2).translate(0, 0, z);
  const sword = new three.Group().add(
    new three.Mesh(alongZ(new three.CylinderGeometry(0.016, 0.016, 0.2), 0), leather),
    new three.Mesh(new three.BoxGeometry(0.2, 0.025, 0.025).translate(0, 0, 0.1), leather),
    new three.Mesh(
      alongZ(new three.CylinderGeometry(0.012, 0.034, 0.75, 4), 0.48).scale(1, 0.3, 1),
      steel,
    ),
  );
  for (const part of sword.children) part.castShadow = true;
  const wrist = puppet.place(hand);
  const forearm = wrist.distanceTo(puppet.place(puppet.slot(`${side}LowerArm`)));
  const size = Math.min(Math.max(puppet.size, 3 * forearm), 2 * puppet.size);
  sword.scale.setScalar(size);
  sword.position.set(side === "left" ? 0.095 : -0.095, -0.03, 0).multiplyScalar(size);
  const fromReference = puppet.turn(hand).invert();
  const update = (): void => {
    object.position.copy(puppet.place(hand));
    object.quaternion.copy(puppet.turn(hand)).multiply(fromReference);
  };
  return { object: object.add(sword), update };
}

/** Its materials hold nothing but shaders, which the next marks would have to compile again. */
export function disposeMark({ object }: Mark): void {
  object.removeFromParent();
  object.traverse((part) => {
    (part as Partial<three.Mesh>).geometry?.dispose();
    if (part instanceof three.InstancedMesh) part.dispose();
  });
}
