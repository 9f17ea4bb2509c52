// Times SkeletonUtils.retargetClip with its defaults.
import { PropertyBinding, REVISION, Skeleton } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { retargetClip } from "three/addons/utils/SkeletonUtils.js";

import { bestSeconds, countRetargetedFrames, readInputs } from "./timing.mjs";

const inputs = readInputs();
const nameOf = PropertyBinding.sanitizeNodeName;
// Node cannot decode images.
const noTextures = () => ({ name: "no textures", loadTexture: () => Promise.resolve(null) });
const load = (bytes) => new GLTFLoader().register(noTextures).parseAsync(bytes.buffer, "");

const { scene: source, animations } = await load(inputs.source);
const [clip] = animations;
const joints = [];
source.traverse((node) => joints.push(node));
source.skeleton = new Skeleton(joints);

const { scene: character } = await load(inputs.character);
character.updateMatrixWorld(true);
const mesh = character.getObjectByProperty("isSkinnedMesh", true);

const retarget = () =>
  retargetClip(mesh, source, clip, {
    names: Object.fromEntries(inputs.pairs.map((pair) => [pair.target, pair.source].map(nameOf))),
    hip: nameOf(inputs.pairOf("hips").source),
  });

const keysOf = (animation, name) => animation.tracks.find((track) => track.name === name)?.values;

const result = retarget();
const frames = countRetargetedFrames(
  inputs,
  (pair) => keysOf(clip, `${nameOf(pair.source)}.quaternion`),
  (pair) => keysOf(result, `.bones[${nameOf(pair.target)}].quaternion`),
);
const seconds = bestSeconds(retarget);
console.log(JSON.stringify({ name: `three.js r${REVISION}`, frames, seconds }));
