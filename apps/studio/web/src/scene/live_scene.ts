// The character as a stream moves it.
import { effect } from "@preact/signals";

import type { Body } from "../state/bodies";
import { live } from "../state/live";
import { Cast } from "./figure";
import { SIDES } from "./palette";
import { addBones, frameBox } from "./scenery";
import { Stage } from "./stage";

/** Throws if the browser has no WebGL 2. */
export function showLive(canvas: HTMLCanvasElement, body: Body): void {
  const stage = new Stage(canvas);
  const figure = new Cast(stage.scene).enter("character", body);
  const bones = figure.hasSkin
    ? null
    : addBones(stage, figure, { kind: "solid", allJoints: false, colour: () => SIDES.centre });
  frameBox(stage, figure.bounds());
  const followed = figure.place(figure.slot("hips")).setY(0);
  effect(() => {
    if (!live.value?.pose.length) return;
    const { pose, shapes, weights } = live.value;
    figure.setPose(pose);
    figure.shape(new Map(shapes.map((name, index) => [name, weights[index] ?? 0])));
    figure.object.updateMatrixWorld();
    bones?.update();
    const now = figure.place(figure.slot("hips")).setY(0);
    stage.camera.shift(now.clone().sub(followed));
    followed.copy(now);
    stage.redraw();
  });
}
