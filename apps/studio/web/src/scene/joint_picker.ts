// A skeleton whose joints light up under the pointer, and can be clicked.
import { effect } from "@preact/signals";
import { Vector2 } from "three";

import { hovered } from "../state/rig_edits";
import type { Bones } from "./bones";
import { ACCENT, HIGHLIGHT, SIDES, UNMAPPED, WARNING } from "./palette";
import type { Puppet } from "./puppet";
import { addBones, together, type Cleanup } from "./scenery";
import type { Stage } from "./stage";

interface Options {
  allJoints: boolean;
  /** May read signals. */
  chosen: () => number;
  isDoubtful: (node: number) => boolean;
  /** Gets -1 for a click beside all joints. A drag is no click. */
  onClick: (node: number) => void;
}

const REACH_PIXELS = 14;
const DRAG_PIXELS = 4;

function pointerOf({ offsetX, offsetY }: PointerEvent): Vector2 {
  return new Vector2(offsetX, offsetY);
}

export class JointPicker {
  readonly dispose: Cleanup;
  private bones: Bones | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly puppet: Puppet,
    private readonly options: Options,
  ) {
    this.dispose = together(
      effect(() => this.draw()),
      this.listen(),
    );
  }

  /** Follows the puppet's pose. */
  update(): void {
    this.bones?.update();
  }

  private draw(): Cleanup {
    const { allJoints, isDoubtful } = this.options;
    const [chosen, under] = [this.options.chosen(), hovered.value];
    const bones = (this.bones = addBones(this.stage, this.puppet, {
      kind: "overlay",
      allJoints,
      marked: [chosen, under],
      colour: (node, side) => {
        if (node === chosen) return ACCENT;
        if (node === under) return HIGHLIGHT;
        if (isDoubtful(node)) return WARNING;
        if (side) return SIDES[side];
        // The eyes and the jaw fill slots, but are in no chain.
        const slots = Object.values(this.puppet.rig?.slots ?? {});
        return slots.some((match) => match.node === node) ? SIDES.centre : UNMAPPED;
      },
    }));
    this.stage.redraw();
    return () => bones.dispose();
  }

  private nearest(event: PointerEvent): number {
    let best = { node: -1, distance: REACH_PIXELS };
    for (const { node, side } of this.bones?.joints ?? []) {
      // Of joints in one place, a mapped one wins.
      const distance =
        this.stage.camera.project(this.puppet.place(node)).distanceTo(pointerOf(event)) +
        (side ? 0 : 1);
      if (distance < best.distance) best = { node, distance };
    }
    return best.node;
  }

  private listen(): Cleanup {
    const listening = new AbortController();
    const on = (
      type: `pointer${"down" | "move" | "leave" | "up"}`,
      act: (event: PointerEvent) => void,
    ): void => this.stage.canvas.addEventListener(type, act, { signal: listening.signal });
    let pressed = new Vector2();
    on("pointerdown", (event) => (pressed = pointerOf(event)));
    on("pointermove", (event) => (hovered.value = event.buttons ? -1 : this.nearest(event)));
    on("pointerleave", () => (hovered.value = -1));
    on("pointerup", (event) => {
      const isClick = event.button === 0 && pointerOf(event).distanceTo(pressed) < DRAG_PIXELS;
      if (isClick) this.options.onClick(this.nearest(event));
    });
    return () => listening.abort();
  }
}
