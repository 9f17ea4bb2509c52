import { MathUtils, PerspectiveCamera, Spherical, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { View } from "../state/view";

/** Degrees around from the front towards the body's left, and above the level. */
const ANGLES: Record<View["angle"], [number, number]> = {
  orbit: [24, 12],
  front: [0, 3],
  side: [90, 3],
};

export class Camera {
  readonly lens = new PerspectiveCamera(30);
  readonly controls: OrbitControls;
  /** Metres across what was last framed. */
  subjectSize = 2;
  private subject = { width: 2, height: 2 };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    onChange: () => void,
  ) {
    this.controls = new OrbitControls(this.lens, canvas);
    this.controls.maxPolarAngle = MathUtils.degToRad(100);
    this.controls.zoomToCursor = true;
    this.controls.addEventListener("change", onChange);
    // With the focus on the canvas, Alt and the arrows orbit, and + and - zoom.
    canvas.addEventListener("keydown", (event) => this.steer(event));
    this.frame(new Vector3(0, 0.9, 0), 1.8, 1.8, "orbit");
  }

  get target(): Vector3 {
    return this.controls.target;
  }

  get distance(): number {
    return this.controls.getDistance();
  }

  /** What was framed goes on fitting. */
  setAspect(aspect: number): void {
    const before = this.fittingDistance();
    this.lens.aspect = aspect;
    this.lens.updateProjectionMatrix();
    this.orbit(0, 0, this.fittingDistance() / before);
  }

  /** Fits something of that width and height about `centre`. `turn` is degrees further around. */
  frame(centre: Vector3, width: number, height: number, angle: View["angle"], turn = 0): void {
    this.subjectSize = Math.max(height, 0.5 * width);
    this.subject = { width, height };
    const [around, above] = ANGLES[angle];
    const from = new Spherical(
      this.fittingDistance(),
      MathUtils.degToRad(90 - above),
      MathUtils.degToRad(around + turn),
    );
    this.target.copy(centre);
    this.lens.position.setFromSpherical(from).add(centre);
    this.lens.near = 0.02 * this.subjectSize;
    this.lens.far = 200 * this.subjectSize;
    this.controls.maxDistance = 40 * this.subjectSize;
    this.lens.updateProjectionMatrix();
    this.controls.update();
  }

  shift(by: Vector3): void {
    this.target.add(by);
    this.lens.position.add(by);
  }

  orbit(around: number, down = 0, zoom = 1): void {
    const from = new Spherical().setFromVector3(this.lens.position.clone().sub(this.target));
    from.set(from.radius * zoom, from.phi + down, from.theta + around).makeSafe();
    this.lens.position.setFromSpherical(from).add(this.target);
    this.controls.update();
  }

  /** In CSS pixels from the canvas's top left. */
  project(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.lens);
    return new Vector2(
      ((1 + x) / 2) * this.canvas.clientWidth,
      ((1 - y) / 2) * this.canvas.clientHeight,
    );
  }

  private fittingDistance(): number {
    const { width, height } = this.subject;
    const span = 1.42 * Math.max(height, (0.9 * width) / this.lens.aspect);
    return span / 2 / Math.tan(MathUtils.degToRad(this.lens.fov / 2));
  }

  private steer(event: KeyboardEvent): void {
    const step = MathUtils.degToRad(10);
    const turns: Record<string, [number, number, number]> = event.altKey
      ? {
          ArrowLeft: [-step, 0, 1],
          ArrowRight: [step, 0, 1],
          ArrowUp: [0, -step, 1],
          ArrowDown: [0, step, 1],
        }
      : { "+": [0, 0, 0.85], "=": [0, 0, 0.85], "-": [0, 0, 1 / 0.85] };
    const turn = turns[event.key];
    if (!turn || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.orbit(...turn);
  }
}
