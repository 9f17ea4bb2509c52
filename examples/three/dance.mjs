// Puts a Mixamo clip on a VRM in three.js. Add `scene` to yours, and update `mixer` in each frame.
import { AnimationClip, AnimationMixer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { load, toThree } from "understudy";

const understudy = await load();
const open = async (url) => understudy.open(url, await (await fetch(url)).arrayBuffer());
const result = understudy.retarget(await open("dance.fbx"), await open("hero.vrm"));
export const { scene } = await new GLTFLoader().loadAsync("hero.vrm");
export const mixer = new AnimationMixer(scene);
mixer.clipAction(AnimationClip.parse(toThree(result))).play();
