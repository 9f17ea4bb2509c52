// read_in_node.mjs validate FILE          prints the Khronos validator's errors
// read_in_node.mjs pose FILE SECONDS...   prints what three.js shows at those times
import { readFileSync } from "node:fs";

const [mode, file, ...times] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(file));

async function validate() {
  const { validateBytes } = await import("gltf-validator");
  const { issues } = await validateBytes(bytes, { maxIssues: 0, writeTimestamp: false });
  return issues.messages.filter((message) => message.severity === 0);
}

async function load(three) {
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const { MeshoptDecoder } = await import("three/addons/libs/meshopt_decoder.module.js");
  globalThis.ProgressEvent ??= class {};
  // Node.js decodes no pictures, so each texture is an empty one.
  const loadTexture = async () => new three.Texture();
  return new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: "EXT_texture_webp", loadTexture }))
    .parseAsync(bytes.buffer, "");
}

async function pose() {
  const three = await import("three");
  const { scene, animations } = await load(three);
  const mixer = new three.AnimationMixer(scene);
  const point = new three.Vector3();
  const frames = times.map((seconds) => {
    mixer.stopAllAction();
    if (seconds !== "rest") {
      mixer.clipAction(animations[0]).setLoop(three.LoopOnce).play().clampWhenFinished = true;
      mixer.setTime(Number(seconds));
    }
    scene.updateMatrixWorld(true);
    const frame = { joints: {}, vertices: [] };
    scene.traverse((thing) => {
      frame.joints[thing.userData.name] = thing.getWorldPosition(point).toArray();
      if (!thing.isMesh) return;
      const { index, attributes } = thing.geometry;
      for (const at of index ? new Set(index.array) : Array(attributes.position.count).keys()) {
        frame.vertices.push(thing.localToWorld(thing.getVertexPosition(at, point)).toArray());
      }
    });
    return frame;
  });
  const parents = {};
  scene.traverse((thing) => (parents[thing.userData.name] = thing.parent?.userData.name));
  return { frames, parents, clips: animations.map((clip) => clip.name) };
}

console.log(JSON.stringify(await { validate, pose }[mode]()));
