// read_face.mjs FILE SECONDS...             what three.js gives each blend shape of a file at those times
// read_face.mjs FILE.vrma FILE.vrm SECONDS...   the same for a VRM Animation that three-vrm plays
import { readFileSync } from "node:fs";

import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { createVRMAnimationClip, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { AnimationMixer, LoopOnce, Texture } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.ProgressEvent ??= class {};
console.warn = () => undefined;

function load(file) {
  const loadTexture = async () => new Texture();
  return new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: "EXT_texture_webp", loadTexture }))
    .register((parser) => new VRMLoaderPlugin(parser))
    .register((parser) => new VRMAnimationLoaderPlugin(parser))
    .parseAsync(new Uint8Array(readFileSync(file)).buffer, "");
}

const words = process.argv.slice(2);
const animation = words[0].endsWith(".vrma") ? await load(words.shift()) : null;
const { scene, animations, userData } = await load(words.shift());
const { vrm } = userData;
const mixer = new AnimationMixer(scene);
const clip = animation
  ? createVRMAnimationClip(animation.userData.vrmAnimations[0], vrm)
  : animations[0];
const action = mixer.clipAction(clip).setLoop(LoopOnce);
action.clampWhenFinished = true;

const frames = words.map((seconds) => {
  action.reset().play();
  mixer.setTime(Number(seconds));
  if (animation) vrm.update(0);
  const weights = {};
  scene.traverse(({ morphTargetDictionary = {}, morphTargetInfluences }) => {
    for (const [name, index] of Object.entries(morphTargetDictionary))
      (weights[name] ??= []).push(morphTargetInfluences[index]);
  });
  return { weights, leftEye: vrm?.humanoid.getRawBoneNode("leftEye")?.quaternion.toArray() };
});
console.log(JSON.stringify(frames));
