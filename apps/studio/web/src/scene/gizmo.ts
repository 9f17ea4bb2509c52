import { TorusGeometry, type Mesh } from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";

import { AXES, HIGHLIGHT } from "./palette";
import type { Stage } from "./stage";

export function makeGizmo(stage: Stage): TransformControls {
  const gizmo = new TransformControls(stage.camera.lens, stage.canvas);
  gizmo.setMode("rotate");
  gizmo.setSpace("local");
  gizmo.setSize(0.7);
  gizmo.setColors(AXES.x, AXES.y, AXES.z, HIGHLIGHT);
  gizmo.getHelper().traverse((part) => {
    const { geometry } = part as Partial<Mesh>;
    if (!(geometry instanceof TorusGeometry) || geometry.parameters.tube > 0.05) return;
    // The rings that are drawn are a hair wide; push their surfaces outward.
    const [places, normals] = [
      geometry.getAttribute("position").array,
      geometry.getAttribute("normal").array,
    ];
    normals.forEach((normal, index) => (places[index] = (places[index] ?? 0) + 0.012 * normal));
  });
  gizmo.addEventListener("change", stage.redraw);
  gizmo.addEventListener(
    "dragging-changed",
    ({ value }) => (stage.camera.controls.enabled = !value),
  );
  stage.scene.add(gizmo.getHelper());
  return gizmo;
}

export function removeGizmo(stage: Stage, gizmo: TransformControls): void {
  gizmo.getHelper().removeFromParent();
  gizmo.dispose();
  stage.camera.controls.enabled = true;
}
