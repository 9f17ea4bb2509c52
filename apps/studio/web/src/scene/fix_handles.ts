// Dragging a joint in the viewport, which edits its fix.
import { effect } from "@preact/signals";
import * as three from "three";

import type { Fix, Vec3 } from "../api/types";
import {
  choose,
  chooseAtPlayhead,
  chosen,
  editFix,
  fixInHand,
  isDragging,
  isPlacingPin,
  MOVABLE,
} from "../state/fixes";
import { stepBy } from "../state/playback";
import { endGesture } from "../state/project";
import { hovered } from "../state/rig_edits";
import { viewPart } from "../state/view";
import type { Figure } from "./figure";
import { makeGizmo, removeGizmo } from "./gizmo";
import { JointPicker } from "./joint_picker";
import { ACCENT, HIGHLIGHT, SIDES } from "./palette";
import { Puppet } from "./puppet";
import { together, type Cleanup } from "./scenery";
import type { Stage } from "./stage";

const REACH_PIXELS = 16;
const DRAG_PIXELS = 3;
/** A fix turns about X first. */
const ORDER = "ZYX";
const UP = new three.Vector3(0, 1, 0);
const DOT = new three.SphereGeometry(1, 16, 10);
const tool = viewPart("fixTool");

function rounded(vector: { x: number; y: number; z: number }, step: number): Vec3 {
  return [vector.x, vector.y, vector.z].map(
    (value) => Math.round(value / step) / (1 / step),
  ) as Vec3;
}

function turnOf({ turn }: Fix): three.Quaternion {
  const [x, y, z] = turn.map(three.MathUtils.degToRad) as Vec3;
  return new three.Quaternion().setFromEuler(new three.Euler(x, y, z, ORDER));
}

/** What a drag started from. */
interface Grip {
  fix: Fix;
  place: three.Vector3;
  /** From the scene's axes to those that the body faces. */
  toBody: three.Quaternion;
  /** From the handle's turn to the fix's. They differ if the drag has begun another fix. */
  toFix: three.Quaternion;
}

export class FixHandles {
  readonly dispose: Cleanup;
  private readonly standing: Puppet;
  private readonly gizmo;
  /** The handle's turn is the fix's, and its base's all the rest of the joint's. */
  private readonly base = new three.Object3D();
  private readonly handle = new three.Object3D();
  private readonly dots = new Map<
    string,
    three.Mesh<three.BufferGeometry, three.MeshBasicMaterial>
  >();
  private picker: JointPicker | undefined;
  private grip: Grip | null = null;

  /** `scenery` is what a pin can be put on, beside the floor. */
  constructor(
    private readonly stage: Stage,
    private readonly figure: Figure,
    private readonly scenery: three.Object3D,
  ) {
    this.standing = new Puppet(figure.model).stand(figure.rig);
    this.gizmo = makeGizmo(stage);
    this.gizmo.addEventListener("mouseDown", () => this.begin());
    this.gizmo.addEventListener("objectChange", () => this.followGizmo());
    this.gizmo.addEventListener("mouseUp", () => this.end());
    stage.scene.add(this.base.add(this.handle));
    this.dispose = together(
      effect(() => (tool.value === "move" ? this.showDots() : this.showJoints())),
      effect(() => this.attach()),
      this.listen(),
      () => this.end(),
      () => removeGizmo(stage, this.gizmo),
      () => this.base.removeFromParent(),
    );
  }

  /** Follows the figure's pose. */
  update(): void {
    this.picker?.update();
    for (const [slot, dot] of this.dots)
      dot.position.copy(this.figure.place(this.figure.slot(slot)));
    const fix = fixInHand.peek()?.fix;
    if (!fix || this.gizmo.dragging) return;
    const node = this.nodeOf(fix.joint);
    const isTurning = this.gizmo.mode === "rotate";
    this.base.position.copy(this.figure.place(node));
    this.handle.position.setScalar(0);
    this.handle.quaternion.copy(isTurning ? turnOf(fix) : new three.Quaternion());
    this.base.quaternion.copy(
      isTurning ? this.delta(node).multiply(turnOf(fix).invert()) : this.heading(),
    );
    this.base.updateMatrixWorld();
  }

  private nodeOf(joint: string): number {
    const node = this.figure.slot(joint);
    return node >= 0 ? node : this.figure.model.nodes.findIndex(({ label }) => label === joint);
  }

  /** The joint's turn since the reference pose. */
  private delta(node: number): three.Quaternion {
    return this.figure.turn(node).multiply(this.standing.turn(node).invert());
  }

  private heading(): three.Quaternion {
    const { y, w } = this.delta(this.figure.slot("hips"));
    return new three.Quaternion().setFromAxisAngle(UP, 2 * Math.atan2(y, w));
  }

  private attach(): void {
    const joint = chosen.value?.joint ?? "";
    this.gizmo.setMode(tool.value === "move" && MOVABLE.includes(joint) ? "translate" : "rotate");
    if (this.nodeOf(joint) >= 0 && !isPlacingPin.value) this.gizmo.attach(this.handle);
    else this.gizmo.detach();
    this.update();
    this.stage.redraw();
  }

  private showDots(): Cleanup {
    for (const slot of MOVABLE.filter((name) => this.figure.slot(name) >= 0)) {
      const material = new three.MeshBasicMaterial({
        depthTest: false,
        transparent: true,
        toneMapped: false,
      });
      const dot = Object.assign(new three.Mesh(DOT, material), { renderOrder: 12 });
      dot.scale.setScalar(0.03 * this.figure.size);
      this.dots.set(slot, dot);
      this.stage.scene.add(dot);
    }
    const colouring = effect(() => {
      for (const [slot, { material }] of this.dots) {
        const side = slot.startsWith("left")
          ? "left"
          : slot.startsWith("right")
            ? "right"
            : "centre";
        const isUnder = hovered.value === this.figure.slot(slot);
        material.color.copy(
          chosen.value?.joint === slot ? ACCENT : isUnder ? HIGHLIGHT : SIDES[side],
        );
      }
      this.stage.redraw();
    });
    this.update();
    return together(colouring, () => {
      for (const dot of this.dots.values()) dot.removeFromParent();
      this.dots.clear();
    });
  }

  private showJoints(): Cleanup {
    const picker = (this.picker = new JointPicker(this.stage, this.figure, {
      allJoints: false,
      chosen: () => this.nodeOf(chosen.value?.joint ?? ""),
      isDoubtful: () => false,
      onClick: (node) => {
        const slot = Object.entries(this.figure.rig?.slots ?? {}).find(
          ([, match]) => match.node === node,
        );
        const joint = slot?.[0] ?? this.figure.model.nodes[node]?.label;
        if (joint !== undefined && joint !== chosen.value?.joint) choose(joint);
      },
    }));
    return together(picker.dispose, () => (this.picker = undefined));
  }

  private begin(): void {
    stepBy(0);
    chooseAtPlayhead();
    const fix = fixInHand.peek()?.fix;
    if (!fix) return;
    isDragging.value = true;
    this.grip = {
      fix,
      place: this.figure.place(this.nodeOf(fix.joint)),
      toBody: this.heading().invert(),
      toFix: turnOf(fix).multiply(this.handle.quaternion.clone().invert()),
    };
  }

  private moveTo(place: three.Vector3): void {
    if (!this.grip) return;
    const { fix, toBody } = this.grip;
    const way = place.clone().sub(this.grip.place);
    const change =
      fix.pin === "point" && fix.on === ""
        ? { at: rounded(way.add(new three.Vector3(...fix.at)), 0.001) }
        : {
            move: rounded(
              way
                .applyQuaternion(toBody)
                .add(new three.Vector3(...fix.move))
                .clampScalar(-5, 5),
              0.001,
            ),
          };
    editFix("Move a joint", change, true);
  }

  private followGizmo(): void {
    if (this.gizmo.mode === "translate") {
      this.moveTo(this.handle.getWorldPosition(new three.Vector3()));
      return;
    }
    if (!this.grip) return;
    const turn = this.grip.toFix.clone().multiply(this.handle.quaternion);
    const radians = new three.Vector3().setFromEuler(
      new three.Euler().setFromQuaternion(turn, ORDER),
    );
    editFix(
      "Turn a joint",
      { turn: rounded(radians.multiplyScalar(three.MathUtils.RAD2DEG), 0.1) },
      true,
    );
  }

  private end(): void {
    this.grip = null;
    isDragging.value = false;
    this.stage.camera.controls.enabled = true;
    endGesture();
  }

  private dotUnder({ offsetX, offsetY }: PointerEvent): string | undefined {
    const away = (dot: three.Mesh): number =>
      this.stage.camera.project(dot.position).distanceTo(new three.Vector2(offsetX, offsetY));
    const [nearest] = [...this.dots].sort((a, b) => away(a[1]) - away(b[1]));
    return nearest && away(nearest[1]) < REACH_PIXELS ? nearest[0] : undefined;
  }

  private rayThrough({ offsetX, offsetY }: PointerEvent): three.Raycaster {
    const { clientWidth, clientHeight } = this.stage.canvas;
    const caster = new three.Raycaster();
    const point = new three.Vector2(
      (2 * offsetX) / clientWidth - 1,
      1 - (2 * offsetY) / clientHeight,
    );
    caster.setFromCamera(point, this.stage.camera.lens);
    return caster;
  }

  private placePin(event: PointerEvent): void {
    const caster = this.rayThrough(event);
    const place =
      caster.intersectObject(this.scenery)[0]?.point ??
      caster.ray.intersectPlane(new three.Plane(UP), new three.Vector3());
    if (place)
      editFix("Pin a hand", { pin: "point", on: "", at: rounded(place, 0.001), move: [0, 0, 0] });
    isPlacingPin.value = false;
  }

  /** A dot is dragged across the view, without its gizmo. */
  private listen(): Cleanup {
    const listening = new AbortController();
    const on = (
      type: "pointerdown" | "pointermove" | "lostpointercapture",
      act: (event: PointerEvent) => void,
    ): void =>
      this.stage.canvas.addEventListener(type, act, { signal: listening.signal, capture: true });
    let drag: {
      press: PointerEvent;
      plane: three.Plane;
      offset: three.Vector3;
      hasBegun: boolean;
    } | null = null;
    const under = (event: PointerEvent, plane: three.Plane): three.Vector3 =>
      this.rayThrough(event).ray.intersectPlane(plane, new three.Vector3()) ?? new three.Vector3();
    on("pointerdown", (press) => {
      const slot = this.dotUnder(press);
      if (press.button !== 0 || (slot === undefined && !isPlacingPin.value)) return;
      press.stopImmediatePropagation();
      if (isPlacingPin.value || slot === undefined) {
        this.placePin(press);
        return;
      }
      if (slot !== chosen.value?.joint) choose(slot);
      this.begin();
      const place = this.figure.place(this.figure.slot(slot));
      const facing = this.stage.camera.lens.getWorldDirection(new three.Vector3());
      const plane = new three.Plane().setFromNormalAndCoplanarPoint(facing, place);
      drag = { press, plane, offset: place.sub(under(press, plane)), hasBegun: false };
      this.stage.canvas.setPointerCapture(press.pointerId);
    });
    on("pointermove", (event) => {
      if (!drag) {
        if (this.dots.size > 0) hovered.value = this.figure.slot(this.dotUnder(event) ?? "");
        return;
      }
      drag.hasBegun ||= Math.hypot(event.x - drag.press.x, event.y - drag.press.y) > DRAG_PIXELS;
      if (drag.hasBegun) this.moveTo(under(event, drag.plane).add(drag.offset));
    });
    on("lostpointercapture", () => {
      if (drag) this.end();
      drag = null;
    });
    return () => listening.abort();
  }
}
