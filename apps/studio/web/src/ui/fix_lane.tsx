// The fixes on the timeline. One that has frames is dragged along it, or by its ends.
import type { JSX } from "preact";

import type { Fix } from "../api/types";
import {
  choose,
  editFix,
  fixes,
  fixInHand,
  rangeOf,
  removeFix,
  toResultFrame,
  toSourceFrame,
} from "../state/fixes";
import { lastFrame } from "../state/playback";
import { setView } from "../state/view";
import { jointInWords } from "./fix_panel";
import { drag, frameAt, percentOf, withinClip } from "./time_axis";

function FixSpan({ fix, index }: { fix: Fix; index: number }): JSX.Element | null {
  const range = rangeOf(fix);
  const [first = 0, last = lastFrame.value] = range?.map(toResultFrame) ?? [];
  if (last < 0 || first > lastFrame.value) return null;
  const take = (): void => {
    setView({ panel: "fix" });
    choose(fix.joint, fix.frames);
  };
  const grab = (movesFirst: boolean, movesLast: boolean) => (press: PointerEvent) => {
    press.stopPropagation();
    take();
    if (!range) return;
    const start = toSourceFrame(frameAt(press));
    drag(press, (event) => {
      const by = Math.max(
        toSourceFrame(frameAt(event)) - start,
        movesFirst ? -range[0] : -Infinity,
      );
      const to = movesLast ? Math.max(range[1] + by, movesFirst ? 0 : range[0]) : range[1];
      const from = movesFirst ? Math.min(range[0] + by, to) : range[0];
      editFix("Change a fix's frames", { frames: `${from}:${to}` }, true);
    });
  };
  return (
    <button
      class={range ? "fix-span" : "fix-span whole"}
      title={`Fix of ${jointInWords(fix.joint)}`}
      aria-current={index === fixInHand.value?.index}
      style={{
        left: percentOf(withinClip(first)),
        width: percentOf(withinClip(last) - withinClip(first) + 1),
      }}
      onPointerDown={grab(true, true)}
      onClick={({ detail }) => detail === 0 && take()}
      onKeyDown={({ key }) => key === "Delete" && removeFix(index)}
    >
      <i onPointerDown={grab(true, false)} />
      <i onPointerDown={grab(false, true)} />
    </button>
  );
}

export function FixLane(): JSX.Element {
  return (
    <div class="lane">
      {fixes.value.map((fix, index) => (
        <FixSpan key={index} {...{ fix, index }} />
      ))}
    </div>
  );
}
