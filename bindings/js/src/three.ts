import type { Result, Track } from "./types.js";

/** What three.js's `AnimationClip.parse` takes. */
export interface ThreeClip {
  name: string;
  uuid: string;
  duration: number;
  blendMode: 2500;
  tracks: {
    name: string;
    type: string;
    times: number[];
    values: number[];
    interpolation: 2300 | 2301;
  }[];
}

const PARTS = [
  ["translations", "position", "vector"],
  ["rotations", "quaternion", "quaternion"],
  ["scales", "scale", "vector"],
] as const;
const [DISCRETE, LINEAR, NORMAL_BLEND] = [2300, 2301, 2500] as const;

/** As three.js's loaders change it. */
function nameInThree({ name }: Track): string {
  return name.replace(/\s/g, "_").replace(/[[\].:/]/g, "");
}

let clips = 0;

/** The joints' motion, for a glTF or VRM character. `nameOf` gives an object's name or uuid. */
export function toThree(result: Result, nameOf = nameInThree): ThreeClip {
  const times = Array.from({ length: result.frames }, (_, frame) => frame / result.fps);
  const interpolation = result.stepped ? DISCRETE : LINEAR;
  return {
    name: result.name,
    uuid: `understudy-${++clips}`,
    duration: (result.frames - 1) / result.fps,
    blendMode: NORMAL_BLEND,
    tracks: result.tracks.flatMap((track) =>
      PARTS.flatMap(([part, property, type]) => {
        const values = track[part];
        const name = `${nameOf(track)}.${property}`;
        return values ? [{ name, type, times, values: [...values], interpolation }] : [];
      }),
    ),
  };
}
