// Times AnimatorAvatar with its defaults: the root fix on and the ground fix off.
import { AnimatorAvatar } from "@babylonjs/core/Animations/animatorAvatar.js";
import "@babylonjs/core/Animations/animatable.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/index.js";

import { bestSeconds, countRetargetedFrames, readInputs } from "./timing.mjs";

Logger.LogLevels = Logger.ErrorLogLevel;
const inputs = readInputs();
const scene = new Scene(new NullEngine());

async function load(bytes) {
  const container = await LoadAssetContainerAsync(bytes, scene, {
    pluginExtension: ".glb",
    pluginOptions: { gltf: { skipMaterials: true, animationStartMode: 0 } },
  });
  container.addAllToScene();
  return container;
}

const [clip] = (await load(inputs.source)).animationGroups;
const avatar = new AnimatorAvatar("character", (await load(inputs.character)).rootNodes[0]);
avatar.showWarnings = false;

const retarget = () =>
  avatar.retargetAnimationGroup(clip, {
    mapNodeNames: new Map(inputs.pairs.map((pair) => [pair.source, pair.target])),
    rootNodeName: inputs.pairOf("hips").source,
    groundReferenceNodeName: inputs.pairOf("leftFoot").source,
    fixGroundReference: false,
  });

const rotationKeys = (group, joint) =>
  group.targetedAnimations
    .find((each) => each.target.name === joint && each.animation.targetProperty.startsWith("rot"))
    ?.animation.getKeys()
    .flatMap((key) => key.value.asArray());

const result = retarget();
const frames = countRetargetedFrames(
  inputs,
  (pair) => rotationKeys(clip, pair.source),
  (pair) => rotationKeys(result, pair.target),
);
const seconds = bestSeconds(retarget, (group) => group.dispose());
console.log(JSON.stringify({ name: `Babylon.js ${NullEngine.Version}`, frames, seconds }));
scene.getEngine().dispose();
