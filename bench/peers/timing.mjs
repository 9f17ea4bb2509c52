// What the peers share: their arguments, the clock, and the check that they did the work.
// Each is run as: node PEER.mjs SOURCE.glb CHARACTER.glb SOURCE.rig.json CHARACTER.rig.json
import { readFileSync } from "node:fs";

const WARM_UP_SECONDS = 1.5;
const TIMED_ROUNDS = 10;

/** The two files' bytes, and the names of the joints that fill the same slot in both. */
export function readInputs() {
  const [source, character, ...rigFiles] = process.argv.slice(2);
  const [from, to] = rigFiles.map((path) => JSON.parse(readFileSync(path, "utf8")).slots);
  const pairs = Object.keys(from)
    .filter((slot) => from[slot] && to[slot])
    .map((slot) => ({ slot, source: from[slot], target: to[slot] }));
  return {
    source: new Uint8Array(readFileSync(source)),
    character: new Uint8Array(readFileSync(character)),
    pairs,
    pairOf: (slot) => pairs.find((pair) => pair.slot === slot),
  };
}

/**
 * Seconds of the fastest round once the JIT is warm. A round counts as the lesser of its wall time
 * and its CPU time, so neither a busy machine nor the collector's threads are held against a peer.
 */
export function bestSeconds(work, discard = () => {}) {
  const warmUpEnd = performance.now() + 1000 * WARM_UP_SECONDS;
  while (performance.now() < warmUpEnd) discard(work());
  let best = Infinity;
  for (let round = 0; round < TIMED_ROUNDS; ++round) {
    const [wallStart, cpuStart] = [performance.now(), process.cpuUsage()];
    const result = work();
    const cpu = process.cpuUsage(cpuStart);
    best = Math.min(best, (performance.now() - wallStart) / 1e3, (cpu.user + cpu.system) / 1e6);
    discard(result);
  }
  return best;
}

/**
 * Throws unless the hips and limbs have a moving rotation for each frame, and are not all copies
 * of the source's. Both functions give the numbers of a joint's rotation keys, or nothing.
 */
export function countRetargetedFrames(inputs, sourceKeys, resultKeys) {
  const differ = (a, b) => a.some((value, index) => Math.abs(value - b[index]) > 1e-3);
  let frames = 0;
  let isCopy = true;
  for (const slot of ["hips", "leftUpperArm", "rightLowerArm", "leftLowerLeg", "rightFoot"]) {
    const pair = inputs.pairOf(slot);
    const [before, after] = [sourceKeys(pair), resultKeys(pair) ?? []];
    frames = after.length / 4;
    // three.js resamples, and ends a frame early.
    if (frames < before.length / 4 - 1) throw new Error(`${pair.target} has ${frames} keys`);
    if (!after.every(Number.isFinite))
      throw new Error(`${pair.target} has keys that are no number`);
    if (!differ(after.slice(4), after)) throw new Error(`${pair.target} does not move`);
    isCopy &&= !differ(after, before);
  }
  if (isCopy) throw new Error("the result has the source's own keys");
  return frames;
}
