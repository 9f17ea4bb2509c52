// The character in motion, with its source beside it.
import { computed, effect, signal, untracked } from "@preact/signals";
import { Group, MathUtils, Vector3, type Box3 } from "three";

import type { Clip } from "../api/types";
import { bodies } from "../state/bodies";
import { isDragging } from "../state/fixes";
import { frame } from "../state/playback";
import { earlier, handGoals, motion, type Motion } from "../state/solving";
import { supports } from "../state/supports";
import { fittingOffset, view, viewPart } from "../state/view";
import type { Bones } from "./bones";
import { CLAY, GHOST, type Figure } from "./figure";
import { FixHandles } from "./fix_handles";
import { disposeMark, footprints, handGoalMarks, prop, rootPath, type Mark } from "./marks";
import { SIDES, SOURCE, UNMAPPED, WARNING } from "./palette";
import { Puppet } from "./puppet";
import { showReferences } from "./references";
import { supportMarks, trails } from "./scene_marks";
import { addBones, frameBox, keepFramed, together, type Cleanup, type Theatre } from "./scenery";
import type { Stage } from "./stage";

const shows = {
  source: viewPart("source"),
  skeleton: viewPart("skeleton"),
  footprints: viewPart("footprints"),
  rootPath: viewPart("rootPath"),
  prop: viewPart("prop"),
  trails: viewPart("trails"),
  supports: viewPart("supports"),
};
const isFixing = computed(() => view.value.panel === "fix" || view.value.panel === "scene");

function overFloor(figure: Figure): Vector3 {
  return figure.place(figure.slot("hips")).setY(0);
}

function bonesFor(stage: Stage, figure: Figure, isSource: boolean): Bones[] {
  const solid = {
    kind: "solid" as const,
    allJoints: false,
    colour: () => (isSource ? SOURCE : SIDES.centre),
  };
  const bones = figure.hasSkin ? [] : [addBones(stage, figure, solid)];
  if (shows.skeleton.value) {
    bones.push(
      addBones(stage, figure, {
        kind: "overlay",
        allJoints: false,
        colour: (_, side) => (side ? SIDES[side] : UNMAPPED),
      }),
    );
  }
  return bones;
}

/** Where the two travel alike, the source keeps one distance, so that its feet do not slide. */
function travelsAlike({ wish: { settings } }: Motion): boolean {
  const { root, stride, hips } = settings;
  return (
    root.motion !== "in-place" && !root.face_forward && stride === 1 && hips.horizontal_scale === 1
  );
}

/** Degrees by which the views are turned: a clip that starts facing aside or away is seen from there. */
const heading = computed(() => {
  if (!motion.value) return 0;
  const { character, solved } = motion.value;
  const puppet = new Puppet(character.look.model).stand(character.rig);
  const hips = puppet.slot("hips");
  const forward = new Vector3(0, 0, 1).applyQuaternion(puppet.turn(hips).invert());
  puppet.play(solved.result, 0);
  const { x, y, z } = forward.applyQuaternion(puppet.turn(hips));
  const degrees = MathUtils.radToDeg(Math.atan2(x, z));
  // A fighter stands half turned, and a lying body faces no way.
  return Math.abs(degrees) < 70 || Math.abs(y) > 0.8
    ? 0
    : (90 * Math.round(degrees / 90) + 360) % 360;
});

class Performance {
  readonly character: Figure;
  /** Of the character in its reference pose. */
  readonly standing: Box3;
  private readonly source: Figure | null;
  /** The partner and the ghost, which play in the character's own space. */
  private readonly others: [Figure, Clip][] = [];
  private readonly bones: Bones[];
  private readonly marks: Mark[] = [];
  private readonly startGap: Vector3 | null = null;

  constructor(
    { stage, cast }: Theatre,
    private readonly shown: Motion,
  ) {
    this.character = cast.enter("character", shown.character);
    this.standing = this.character.bounds();
    // A partner needs the room, and a joined clip is its own source.
    this.source =
      shows.source.value && !shown.partner && !shown.wish.parts
        ? cast.enter("source", shown.source)
        : null;
    this.source?.dress(CLAY);
    this.source?.object.scale.setScalar(shown.solved.scale);
    this.source?.object.updateMatrixWorld();
    const figures = this.source ? [this.character, this.source] : [this.character];
    this.bones = figures.flatMap((figure) => bonesFor(stage, figure, figure === this.source));

    if (shown.partner && shown.solved.beside) {
      const partner = cast.enter("partner", shown.partner);
      this.others.push([partner, shown.solved.beside]);
      this.bones.push(...bonesFor(stage, partner, false));
    }
    const before = earlier.busy.value ? null : earlier.value.value;
    if (before) {
      const ghost = cast.enter("ghost", shown.character);
      ghost.dress(GHOST);
      this.others.push([ghost, before]);
      if (!ghost.hasSkin)
        this.bones.push(
          addBones(stage, ghost, { kind: "faint", allJoints: false, colour: () => WARNING }),
        );
    }

    if (shows.trails.value) this.marks.push(trails(shown));
    if (shows.supports.value && supports.value.length > 0)
      this.marks.push(supportMarks(shown, supports.value));
    const hand = shows.prop.value;
    if (hand !== "none") this.marks.push(...figures.map((figure) => prop(figure, hand)));
    if (shows.footprints.value) this.marks.push(footprints(shown));
    if (shows.rootPath.value) this.marks.push(rootPath(shown, this.character));
    const reaching = handGoals.busy.value ? null : handGoals.value.value;
    if (reaching) this.marks.push(handGoalMarks(shown, reaching));
    for (const { object } of this.marks) stage.scene.add(object);
    if (this.source && travelsAlike(shown)) this.startGap = this.play(0);
  }

  /** Of the character as it is seen, with its arms not quite out. */
  width(): number {
    const { x, y, z } = this.standing.getSize(new Vector3());
    return Math.max(0.6 * y, view.value.angle === "side" ? z : Math.max(0.7 * x, 0.6 * z));
  }

  fittingOffset(): number {
    return Math.min(Math.round(20 * this.width()) / 20, 3);
  }

  /** From the character to where the source should be, across the view. */
  beside(): Vector3 {
    const { offset, angle } = view.value;
    const metres = this.source ? (offset ?? this.fittingOffset()) : 0;
    const across = angle === "side" ? new Vector3(0, 0, metres) : new Vector3(-metres, 0, 0);
    return across.applyAxisAngle(new Vector3(0, 1, 0), MathUtils.degToRad(heading.value));
  }

  show(at: number): void {
    const gap = this.play(at);
    for (const [figure, clip] of this.others) figure.play(clip, at);
    this.source?.object.position.add(this.startGap ?? gap).add(this.beside());
    this.source?.object.updateMatrixWorld();
    for (const bones of this.bones) bones.update();
    for (const mark of this.marks) mark.update?.(at);
  }

  /** Poses both about the origin, and returns the way from the source's hips to the character's. */
  private play(at: number): Vector3 {
    this.character.play(this.shown.solved.result, at);
    if (!this.source) return new Vector3();
    this.source.object.position.setScalar(0);
    this.source.play(this.shown.solved.source, at);
    return overFloor(this.character).sub(overFloor(this.source));
  }

  dispose(): void {
    for (const bones of this.bones) bones.dispose();
    this.marks.forEach(disposeMark);
  }
}

const waitingBody = computed(() => bodies.character.value.value ?? bodies.source.value.value);

/** Without a motion: whichever body there is, in its reference pose. */
function showWaiting({ stage, cast }: Theatre): Cleanup {
  const body = waitingBody.value;
  if (!body) return together();
  const isSource = body !== bodies.character.value.value;
  const figure = cast.enter(isSource ? "source" : "character", body);
  const bones = bonesFor(stage, figure, isSource);
  return together(
    keepFramed(
      () => [],
      () => frameBox(stage, figure.bounds()),
    ),
    () => bones.forEach((one) => one.dispose()),
  );
}

export function showAnimation(theatre: Theatre): Cleanup {
  const { stage, cast } = theatre;
  let performance: Performance | null = null;
  const followed = new Vector3();
  const scenery = new Group();
  const lead = signal<Figure | null>(null);
  let handles: FixHandles | null = null;
  const middle = (of: Performance): Vector3 =>
    overFloor(of.character).addScaledVector(of.beside(), 0.5);

  const staging = effect(() => {
    stage.redraw();
    const current = (performance = motion.value && new Performance(theatre, motion.value));
    lead.value = current?.character ?? null;
    if (!current) return together(showWaiting(theatre), () => cast.leave());
    const playing = effect(() => {
      current.show(frame.value);
      handles?.update();
      fittingOffset.value = current.fittingOffset();
      const now = middle(current);
      if (view.value.follow && !isDragging.value) stage.camera.shift(now.clone().sub(followed));
      followed.copy(now);
      stage.redraw();
    });
    return together(
      playing,
      () => current.dispose(),
      () => cast.leave(),
    );
  });

  // These outlast a solve, or a drag would end with its first result.
  const rig = computed(() => motion.value?.character.rig);
  const fixing = effect(() => {
    const figure = isFixing.value && rig.value ? lead.value : null;
    handles = figure && untracked(() => new FixHandles(stage, figure, scenery));
    stage.redraw();
    return handles?.dispose;
  });

  const framing = keepFramed(
    () => [motion.value?.character.look, view.value.follow, heading.value],
    () => {
      if (!performance) return;
      const size = performance.standing.getSize(new Vector3());
      const width = performance.width() + performance.beside().length();
      stage.camera.frame(
        middle(performance).setY(0.48 * size.y),
        width,
        size.y,
        view.value.angle,
        heading.value,
      );
    },
  );
  return together(fixing, staging, framing, showReferences(stage, scenery));
}
