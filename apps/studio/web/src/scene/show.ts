import { effect, untracked } from "@preact/signals";

import { page } from "../state/view";
import { showAnimation } from "./animate_scene";
import { Cast } from "./figure";
import { showMapping } from "./mapping_scene";
import { showPoses } from "./pose_scene";
import { Stage } from "./stage";

const SCENES = {
  animate: showAnimation,
  mapping: showMapping,
  pose: showPoses,
  library: () => undefined,
};

/** Draws the open page's scene into `canvas` from now on. Throws if the browser has no WebGL 2. */
export function showScenes(canvas: HTMLCanvasElement): void {
  const stage = new Stage(canvas);
  const theatre = { stage, cast: new Cast(stage.scene) };
  effect(() => {
    const show = SCENES[page.value];
    return untracked(() => show(theatre));
  });
}
