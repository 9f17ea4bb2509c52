// The transport, the ruler and the playhead.
import { computed } from "@preact/signals";
import {
  Pause,
  Play,
  SkipBack,
  SkipForward,
  StepBack,
  StepForward,
  ZoomIn,
  ZoomOut,
} from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { fixes } from "../state/fixes";
import {
  frame,
  goTo,
  lastFrame,
  playing,
  stepBy,
  togglePlaying,
  wholeFrame,
} from "../state/playback";
import { motion, quality } from "../state/solving";
import { setView, view, viewPart } from "../state/view";
import { ContactActions, Lane, LaneLabel, limbs } from "./contact_lanes";
import { IconButton, Select } from "./controls";
import { FixLane } from "./fix_lane";
import { drag, frameAt, percentOf } from "./time_axis";

/** The lane is there before the first fix, as the view must not change its size during a drag. */
const hasFixes = computed(
  () => fixes.value.length > 0 || ["fix", "scene"].includes(view.value.panel),
);
const speed = viewPart("speed");
const SPEEDS = [0.1, 0.25, 0.5, 1, 2].map((times) => [times, `${times}×`] as const);

function Counter(): JSX.Element {
  const fps = motion.value?.timing.fps ?? 30;
  return (
    <span class="counter">
      <strong>{wholeFrame.value}</strong> / {lastFrame.value}
      <span class="dim">
        {(wholeFrame.value / fps).toFixed(2)} s at {Number(fps.toFixed(2))} fps
      </span>
    </span>
  );
}

function Transport(): JSX.Element {
  return (
    <>
      <IconButton icon={SkipBack} label="First frame" hint="Home" onClick={() => goTo(0)} />
      <IconButton icon={StepBack} label="Previous frame" hint="←" onClick={() => stepBy(-1)} />
      <IconButton
        icon={playing.value ? Pause : Play}
        label={playing.value ? "Pause" : "Play"}
        hint="Space"
        onClick={togglePlaying}
      />
      <IconButton icon={StepForward} label="Next frame" hint="→" onClick={() => stepBy(1)} />
      <IconButton icon={SkipForward} label="Last frame" hint="End" onClick={() => goTo(Infinity)} />
      <Select
        label="Playback speed"
        value={speed.value}
        choices={SPEEDS}
        onChange={(times) => setView({ speed: times })}
      />
      <Counter />
    </>
  );
}

function Playhead(): JSX.Element {
  return (
    <div
      class="playhead"
      role="slider"
      tabIndex={0}
      aria-label="Frame"
      aria-valuemin={0}
      aria-valuemax={lastFrame.value}
      aria-valuenow={wholeFrame.value}
      style={{ left: percentOf(Math.min(frame.value, lastFrame.value) + 0.5) }}
    />
  );
}

/** The first of 1, 2, 5, 10, 20 and so on that gives few enough numbers. */
function tickStep(frames: number, most: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(frames / most)));
  return (
    [1, 2, 5].map((times) => times * power).find((step) => frames / step <= most) ?? 10 * power
  );
}

function Ruler({ zoom }: { zoom: number }): JSX.Element {
  const step = tickStep(lastFrame.value + 1, 16 * zoom);
  const ticks = Array.from(
    { length: Math.round(lastFrame.value / step) || 1 },
    (_, index) => index * step,
  );
  const scrub = (event: PointerEvent): void => goTo(frameAt(event));
  return (
    <div
      class="ruler"
      onPointerDown={(event) => {
        scrub(event);
        drag(event, scrub);
      }}
    >
      {ticks.map((tick) => (
        <span key={tick} style={{ left: percentOf(tick + 0.5) }}>
          {tick}
        </span>
      ))}
      {quality.value.value?.extremes
        .filter((at) => at <= lastFrame.value)
        .map((at) => (
          <button
            key={at}
            class="marker"
            title={`Extreme pose at frame ${at}`}
            style={{ left: percentOf(at + 0.5) }}
            onPointerDown={(event) => event.stopPropagation()}
            onClick={() => goTo(at)}
          />
        ))}
    </div>
  );
}

const FEWEST_FRAMES_IN_VIEW = 30;

export function Timeline(): JSX.Element {
  const [wantedZoom, setZoom] = useState(1);
  const mostZoom = Math.max(
    1,
    Math.min(256, 2 ** Math.floor(Math.log2(lastFrame.value / FEWEST_FRAMES_IN_VIEW))),
  );
  const zoom = Math.min(wantedZoom, mostZoom);
  const tracks = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () =>
      tracks.current
        ?.querySelector(".playhead")
        ?.scrollIntoView({ inline: "center", block: "nearest" }),
    [zoom],
  );
  return (
    <section class="timeline" aria-label="Timeline">
      <fieldset class="transport" disabled={!motion.value}>
        <Transport />
        <ContactActions />
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          disabled={zoom === 1}
          onClick={() => setZoom(zoom / 2)}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom === mostZoom}
          onClick={() => setZoom(zoom * 2)}
        />
      </fieldset>
      <div class="lane-labels">
        <h2>Contacts</h2>
        {limbs.value.map((limb) => (
          <LaneLabel key={limb.name} limb={limb} />
        ))}
        {hasFixes.value && <div class="fix-label">Fixes</div>}
      </div>
      <div class="tracks" ref={tracks}>
        {motion.value && (
          <div class="axis" style={{ width: `${100 * zoom}%` }}>
            <Ruler zoom={zoom} />
            {limbs.value.map((limb) =>
              limb.parts.map((part) => (
                <Lane key={`${limb.name} ${part}`} limb={limb} part={part} />
              )),
            )}
            {hasFixes.value && <FixLane />}
            <Playhead />
          </div>
        )}
      </div>
    </section>
  );
}
