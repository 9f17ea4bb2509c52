// The fixes of the selected clip, and the one in hand as numbers.
import { Trash2 } from "lucide-preact";
import type { JSX } from "preact";

import type { Fix, Vec3 } from "../api/types";
import { bodies } from "../state/bodies";
import {
  choose,
  chosen,
  editFix,
  fixes,
  fixInHand,
  HANDS,
  isPlacingPin,
  MOVABLE,
  rangeOf,
  removeFix,
  toResultFrame,
  toSourceFrame,
} from "../state/fixes";
import { goTo, wholeFrame } from "../state/playback";
import { server } from "../state/server";
import { inWords } from "../state/slots";
import { motion } from "../state/solving";
import { setView, view } from "../state/view";
import { IconButton, Row, Section, Segments, SelectRow, Slider } from "./controls";

export function jointInWords(joint: string): string {
  if (!server.slots.includes(joint)) return joint;
  return inWords(joint.replace("LowerArm", "Elbow").replace("LowerLeg", "Knee"));
}

/** The slots that move, the other slots, and then the joints that have none. */
function jointChoices(): [string, string][] {
  const body = bodies.character.value.value;
  const slots = body?.rig?.slots ?? {};
  const slotted = new Set(Object.values(slots).map(({ node }) => node));
  const others =
    body?.look.model.nodes.filter(({ isJoint }, node) => isJoint && !slotted.has(node)) ?? [];
  const names = [
    ...MOVABLE.filter((slot) => slot in slots),
    ...Object.keys(slots),
    ...others.map(({ label }) => label),
  ];
  return [...new Set(names)].map((name) => [name, jointInWords(name)]);
}

const AXES = {
  move: {
    labels: ["Left, m", "Up, m", "Forward, m"],
    reach: 0.5,
    step: 0.001,
    edit: "Move a joint",
  },
  turn: { labels: ["Pitch, °", "Yaw, °", "Roll, °"], reach: 180, step: 0.1, edit: "Turn a joint" },
  at: {
    labels: ["Point X, m", "Point Y, m", "Point Z, m"],
    reach: 3,
    step: 0.001,
    edit: "Move a pin",
  },
};

export function FixSliders({ fix, part }: { fix: Fix; part: keyof typeof AXES }): JSX.Element {
  const { labels, reach, step, edit } = AXES[part];
  return (
    <>
      {labels.map((label, axis) => {
        const value = fix[part][axis] ?? 0;
        const most = reach * Math.max(1, Math.ceil(Math.abs(value) / reach));
        return (
          <Slider
            key={label}
            {...{ label, value, step }}
            min={-most}
            max={most}
            usual={0}
            onChange={(now) => editFix(edit, { [part]: fix[part].with(axis, now) as Vec3 }, true)}
          />
        );
      })}
    </>
  );
}

function FixFrames({ fix, isMade }: { fix: Fix; isMade: boolean }): JSX.Element {
  const range = rangeOf(fix);
  const end = Math.max((motion.value?.solved.sourceFrames ?? 1) - 1, 1);
  const setFrames = (frames: string): void =>
    isMade ? editFix("Change a fix's frames", { frames }, true) : choose(fix.joint, frames);
  const frames = {
    min: 0,
    max: end,
    step: 1,
    hint: "A frame of the source, so the fix stays put through a trim",
  };
  const now = toSourceFrame(wholeFrame.value);
  return (
    <>
      {range && (
        <>
          <Slider
            {...frames}
            label="From frame"
            usual={0}
            value={range[0]}
            onChange={(from) => setFrames(`${from}:${Math.max(from, range[1])}`)}
          />
          <Slider
            {...frames}
            label="To frame"
            usual={end}
            value={range[1]}
            onChange={(to) => setFrames(`${Math.min(range[0], to)}:${to}`)}
          />
          <Slider
            label="Fade, s"
            min={0}
            max={2}
            step={0.05}
            usual={0.3}
            value={fix.fade}
            onChange={(fade) => editFix("Fade", { fade }, true)}
          />
        </>
      )}
      {isMade && (
        <button onClick={() => setFrames(range ? "" : `${now}:${now}`)}>
          {range ? "Spread it over the whole clip" : "Limit it to some frames"}
        </button>
      )}
    </>
  );
}

function HandControls({ fix }: { fix: Fix }): JSX.Element {
  // A pin's point is in the scene as it is before the root's settings move the whole clip.
  const root = motion.value?.wish.settings.root;
  const isInScene = root?.motion !== "in-place" && !root?.to_origin && !root?.face_forward;
  const carriers = jointChoices().filter(([name]) => name !== fix.joint);
  return (
    <>
      <SelectRow
        label="Hand pose"
        value={fix.pose}
        choices={[
          ["source", "As the source"],
          ...(["relaxed", "fist", "grip", "point", "flat"] as const).map(
            (pose) => [pose, inWords(pose)] as const,
          ),
        ]}
        onChange={(pose) => editFix("Pose a hand", { pose })}
      />
      <SelectRow
        label="Pin"
        value={isPlacingPin.value ? "point" : fix.pin}
        choices={[
          ["none", "Free"],
          ["start", "Where it is at the start"],
          ...(isInScene || fix.pin === "point"
            ? [["point", "At a point that I click"] as const]
            : []),
        ]}
        onChange={(pin) => {
          isPlacingPin.value = pin === "point";
          if (pin !== "point") editFix("Pin a hand", { pin, on: "" });
        }}
      />
      {fix.pin === "start" && (
        <SelectRow
          label="Goes with"
          value={fix.on}
          choices={[["", "The scene"], ...carriers]}
          onChange={(on) => editFix("Pin a hand", { on })}
        />
      )}
      {fix.pin === "point" && (
        <>
          <FixSliders fix={fix} part="at" />
          <button onClick={() => (isPlacingPin.value = true)}>Click another point…</button>
        </>
      )}
    </>
  );
}

function summaryOf(fix: Fix): string {
  const range = rangeOf(fix);
  const does = [
    fix.move.some(Boolean) && "moved",
    fix.turn.some(Boolean) && "turned",
    fix.pin !== "none" && "pinned",
    fix.pose !== "source" && fix.pose,
  ];
  return [...does, range ? range.join("–") : "whole clip"].filter(Boolean).join(", ");
}

export function showFix(fix: Pick<Fix, "joint" | "frames">): void {
  const range = rangeOf(fix);
  choose(fix.joint, fix.frames);
  if (range) goTo(toResultFrame((range[0] + range[1]) / 2));
}

function FixList(): JSX.Element {
  return (
    <Section title="Fixes of this clip" aside={<small>{fixes.value.length}</small>}>
      {fixes.value.map((fix, index) => (
        <div class="turned" key={index}>
          <button aria-current={index === fixInHand.value?.index} onClick={() => showFix(fix)}>
            <span>{jointInWords(fix.joint)}</span>
            <small>{summaryOf(fix)}</small>
          </button>
          <IconButton
            icon={Trash2}
            label={`Delete the fix of ${jointInWords(fix.joint)}`}
            onClick={() => removeFix(index)}
          />
        </div>
      ))}
    </Section>
  );
}

export function FixPanel(): JSX.Element {
  const { index = -1, fix } = fixInHand.value ?? {};
  const { fixTool, fixRange } = view.value;
  const isMoved = fix && fixTool === "move" && MOVABLE.includes(fix.joint);
  if (!bodies.character.value.value?.rig)
    return <p class="empty">Fixes are made once a clip plays.</p>;
  return (
    <>
      <div class="content fixing">
        <SelectRow
          label="Joint"
          value={fix?.joint ?? ""}
          choices={[["", "Drag one in the view"], ...jointChoices()]}
          onChange={(joint) => (joint ? choose(joint) : (chosen.value = null))}
        />
        <Row label="Tool">
          <Segments
            label="Tool"
            value={fixTool}
            choices={[
              ["move", "Move"],
              ["turn", "Turn"],
            ]}
            onChange={(tool) => setView({ fixTool: tool })}
          />
        </Row>
        <Row label="For">
          <Segments
            label="For"
            value={fixRange}
            choices={[
              ["clip", "Whole clip"],
              ["frames", "Around here"],
            ]}
            onChange={(range) => {
              setView({ fixRange: range });
              if (fix) choose(fix.joint);
            }}
          />
        </Row>
        {fix ? (
          <>
            {!(isMoved && fix.pin === "point") && (
              <FixSliders fix={fix} part={isMoved ? "move" : "turn"} />
            )}
            {HANDS.includes(fix.joint) && <HandControls fix={fix} />}
            <FixFrames fix={fix} isMade={index >= 0} />
          </>
        ) : (
          <p class="dim">
            Drag a dot to move a hand, a foot, an elbow, a knee, the hips or the head. Feet that are
            planted stay planted.
          </p>
        )}
      </div>
      {fixes.value.length > 0 && <FixList />}
    </>
  );
}
