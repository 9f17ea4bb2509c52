// The canvas, and the controls that lie over it.
import {
  Bone,
  Crosshair,
  Focus,
  Footprints,
  Hand,
  Rotate3d,
  Route,
  Spline,
  Sword,
  TriangleAlert,
  Users,
  type LucideIcon,
} from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { showScenes } from "../scene/show";
import { editedBody } from "../state/bodies";
import { opened } from "../state/expressions";
import { isPlacingPin } from "../state/fixes";
import { tell } from "../state/messages";
import { past, project, take, setFk, undo } from "../state/project";
import { hovered, picking } from "../state/rig_edits";
import { motion, solving } from "../state/solving";
import { fittingOffset, page, reframes, role, setView, view, type View } from "../state/view";
import { IconButton, Segments, Select, Slider } from "./controls";

type Flag = { [Key in keyof View]: View[Key] extends boolean ? Key : never }[keyof View];

function Toggle({
  flag,
  ...button
}: {
  flag: Flag;
  icon: LucideIcon;
  label: string;
  hint?: string;
}): JSX.Element {
  const isOn = view.value[flag];
  return <IconButton {...button} pressed={isOn} onClick={() => setView({ [flag]: !isOn })} />;
}

function CameraTools(): JSX.Element {
  return (
    <div class="tools top left">
      <Segments
        label="View"
        value={view.value.angle}
        choices={[
          ["orbit", "Orbit"],
          ["front", "Front"],
          ["side", "Side"],
        ]}
        onChange={(angle) => {
          setView({ angle, ...(page.value === "mapping" && { turntable: false }) });
          reframes.value++;
        }}
      />
      {page.value === "animate" && (
        <Toggle flag="follow" icon={Crosshair} label="Follow the character" />
      )}
      {page.value === "mapping" && <Toggle flag="turntable" icon={Rotate3d} label="Turntable" />}
      <IconButton icon={Focus} label="Fit the view" hint="F" onClick={() => reframes.value++} />
    </div>
  );
}

function FixHint(): JSX.Element | null {
  const isFixing = view.value.panel === "fix" || view.value.panel === "scene";
  const joint = isFixing && motion.value?.character.look.model.nodes[hovered.value]?.label;
  if (!isPlacingPin.value && !joint) return null;
  return (
    <div class="tools hint prompt">
      {isPlacingPin.value ? (
        <span class="wanted">Click a prop or the floor, to pin the hand there</span>
      ) : (
        <code>{joint}</code>
      )}
    </div>
  );
}

const NEXT_HAND = { none: "right", right: "left", left: "none" } as const;

function AnimateTools(): JSX.Element {
  const { prop, source, offset } = view.value;
  return (
    <>
      <div class="tools top right" role="group" aria-label="Overlays">
        <Toggle flag="skeleton" icon={Bone} label="Skeleton" hint="B" />
        <Toggle flag="footprints" icon={Footprints} label="Footprints" />
        <Toggle flag="rootPath" icon={Route} label="Root path" />
        <Toggle flag="trails" icon={Spline} label="Motion trails" hint="T" />
        <Toggle flag="handGoals" icon={Hand} label="Hand goals" />
        <IconButton
          icon={Sword}
          label="Prop"
          hint="right hand, left hand, none"
          pressed={prop !== "none"}
          onClick={() => setView({ prop: NEXT_HAND[prop] })}
        />
      </div>
      <div class="tools bottom left">
        <Toggle flag="source" icon={Users} label="Show the source" hint="S" />
        {source && (
          <Slider
            label="Offset, m"
            min={0}
            max={3}
            step={0.05}
            usual={fittingOffset.value}
            value={offset ?? fittingOffset.value}
            onChange={(metres) => setView({ offset: metres })}
          />
        )}
      </div>
      <FixHint />
      <div class="tools bottom right">
        <Select
          label="Before and after"
          value={view.value.compared}
          choices={[
            ["none", "Compare…"],
            ["unfixed", "Before the fixes"],
            ["copy", "Before solving"],
          ]}
          onChange={(compared) => setView({ compared })}
        />
        <Segments
          label="Solver"
          value={project.value.settings.fk}
          choices={[
            [true, "FK"],
            [false, "Solved"],
          ]}
          onChange={setFk}
        />
      </div>
    </>
  );
}

function Notice(): JSX.Element | null {
  const fault = page.value === "animate" ? solving.error.value : editedBody.value?.fault;
  if (fault) {
    return (
      <div class="notice fault" role="alert">
        <TriangleAlert />
        <p>{fault}</p>
        {page.value === "animate" && past.value.length > 0 && <button onClick={undo}>Undo</button>}
      </div>
    );
  }
  if (page.value === "animate" && motion.value?.loopFault) {
    return (
      <div class="notice fault banner" role="alert">
        <TriangleAlert />
        <p>Shown without its loop: {motion.value.loopFault}</p>
      </div>
    );
  }
  if (page.value !== "animate" || (project.value.character && take.value)) return null;
  return (
    <div class="notice">
      Now drop {project.value.character ? "some clips" : "a character"} anywhere on this page.
    </div>
  );
}

function JointHint(): JSX.Element | null {
  if (page.value === "mapping" && opened.value) return null;
  const joint = editedBody.value?.look.model.nodes[hovered.value]?.label;
  const wanted = picking.value && `Click the joint for: ${picking.value.prompt}`;
  const usual =
    page.value === "pose"
      ? "Click a joint, and drag a ring to turn it"
      : "Click a joint to go to its slot";
  return (
    <div class="tools bottom left hint">
      <span class={wanted ? "wanted" : "dim"}>{wanted ?? usual}</span>
      {joint !== undefined && <code>{joint}</code>}
    </div>
  );
}

export function Viewport(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    try {
      if (canvas.current) showScenes(canvas.current);
    } catch {
      tell("error", "This browser has no WebGL 2, so nothing can be drawn. The rest works.");
    }
  }, []);
  return (
    <section class="viewport">
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label="Viewport. Alt and the arrows orbit; plus and minus zoom."
      />
      <CameraTools />
      {page.value === "animate" ? <AnimateTools /> : <JointHint />}
      {page.value === "pose" && take.value && project.value.character && (
        <div class="tools top right hint">
          <i class="swatch" />
          {role.value === "character" ? "Source" : "Character"}
        </div>
      )}
      <Notice />
    </section>
  );
}
