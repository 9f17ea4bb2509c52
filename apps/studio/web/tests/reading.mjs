// Plays an exported GLB file in three.js, which shares no code with the library.
import assert from "node:assert/strict";

import { AnimationMixer, LoopOnce, Quaternion, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const FPS = 30;

export async function played(bytes, name) {
  const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");
  const clip = name ? animations.find((one) => one.name === name) : animations.at(-1);
  const mixer = new AnimationMixer(scene);
  const action = Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true });
  const at = (joint, frame) => {
    action.reset().play();
    mixer.setTime(frame / FPS);
    return scene.getObjectByName(joint);
  };
  const frames = Math.round(clip.duration * FPS) + 1;
  return {
    names: animations.map((one) => one.name),
    frames,
    everyFrame: Array.from({ length: frames }, (_, frame) => frame),
    place: (joint, frame) => at(joint, frame).getWorldPosition(new Vector3()),
    turn: (joint, frame) => at(joint, frame).getWorldQuaternion(new Quaternion()),
  };
}

export function assertNear(actual, expected, tolerance, what = "") {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, and not ${expected}`);
}

/** A glTF file with a wall and no skeleton: a square of 4 m that faces +Z at this depth. */
export function wallAt(z) {
  const corners = [-2, 0, 2, 0, 2, 4, -2, 0, 2, 4, -2, 4];
  const places = Float32Array.from(corners.flatMap((value, at) => (at % 2 ? [value, z] : [value])));
  const uri = `data:application/octet-stream;base64,${Buffer.from(places.buffer).toString("base64")}`;
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 6,
        type: "VEC3",
        min: [-2, 0, z],
        max: [2, 4, z],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: places.byteLength }],
    buffers: [{ uri, byteLength: places.byteLength }],
  });
}
