// A puppet with its meshes, and those of them that are on stage.
import { Box3, MeshLambertMaterial, MeshStandardMaterial, type Material, type Scene } from "three";

import type { Clip } from "../api/types";
import type { Body, Look } from "../state/bodies";
import type { Role } from "../state/view";
import { Materials } from "./materials";
import { SOURCE, WARNING } from "./palette";
import { Puppet } from "./puppet";
import { Skin } from "./skin";

export const CLAY = new MeshStandardMaterial({ color: SOURCE, roughness: 0.65 });
export const GHOST = new MeshLambertMaterial({
  color: WARNING,
  transparent: true,
  opacity: 0.22,
  depthWrite: false,
});

export class Figure extends Puppet {
  readonly hasSkin: boolean;
  private readonly skins: Skin[];
  private readonly materials: Materials;

  constructor(readonly look: Look) {
    super(look.model);
    this.materials = new Materials(look);
    // A mesh that follows no joint is scenery, which may hide the body.
    this.skins = look.model.meshes
      .filter(({ skin }) => look.model.skins[skin]?.joints.length)
      .map((mesh) => new Skin(look.model, mesh, this.nodes, this.space, this.materials));
    this.hasSkin = this.skins.length > 0;
    // After the bones, whose matrices the meshes read.
    for (const skin of this.skins) this.object.add(skin.object);
  }

  /** Null gives it its own materials. */
  dress(material: Material | null): void {
    for (const skin of this.skins) skin.dress(material);
  }

  override play(clip: Clip, frame: number): void {
    super.play(clip, frame);
    const at = Math.min(Math.round(frame), clip.frames - 1);
    this.shape(new Map(clip.curves.map(({ name, values }) => [name, values[at] ?? 0])));
  }

  shape(weights: Map<string, number>): void {
    for (const skin of this.skins) skin.shape(weights);
  }

  bounds(): Box3 {
    const box = new Box3();
    // The joints of hair and cloth may lie metres outside the skin.
    const body = this.rig?.chains.filter(({ role }) => role !== "other");
    for (const { joints } of body ?? [{ joints: this.nodes.keys() }]) {
      for (const node of joints) box.expandByPoint(this.place(node));
    }
    box.expandByPoint(this.place(this.slot("hips"))).expandByScalar(0.1 * this.size);
    for (const skin of this.skins) skin.expand(box);
    return box;
  }

  dispose(): void {
    this.object.removeFromParent();
    this.materials.dispose();
    for (const skin of this.skins) skin.dispose();
  }
}

type Part = Role | "partner" | "ghost";

/** Keeps a figure for each role, so that a change of page or settings uploads no mesh again. */
export class Cast {
  private readonly figures: Partial<Record<Part, Figure>> = {};

  constructor(private readonly scene: Scene) {}

  /** Stands it at the origin, in its own size and materials. */
  enter(role: Part, { look, rig }: Body): Figure {
    let figure = this.figures[role];
    if (figure?.look !== look) {
      figure?.dispose();
      figure = this.figures[role] = new Figure(look);
    }
    this.scene.add(figure.object);
    figure.object.position.setScalar(0);
    figure.object.scale.setScalar(1);
    figure.dress(null);
    return figure.stand(rig);
  }

  leave(): void {
    for (const figure of Object.values(this.figures)) figure.object.removeFromParent();
  }
}
