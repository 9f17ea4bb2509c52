// Trim, loop, joins and face of the selected clip; root motion and keys of it or of all.
import type { JSX } from "preact";

import { rangeOf } from "../state/fixes";
import { editClip, project, settingsOf, take, type Take } from "../state/project";
import { settingsInScope } from "../state/scope";
import { motion } from "../state/solving";
import { Section, SelectRow, Slider, Switch } from "./controls";
import { FaceTake } from "./face_take";
import { JoinEditor } from "./join_editor";
import { Scope, SettingSelect, SettingSlider, SettingSwitch } from "./setting_controls";

function ClipEdits({ of }: { of: Take }): JSX.Element {
  const { trim, loop, mirror, speed } = settingsOf(project.value, of);
  const length = of.parts ? motion.value?.solved.sourceFrames : of.clip.frames;
  const end = Math.max((length ?? 1) - 1, 0);
  const [first, last] = rangeOf({ frames: trim }) ?? [0, end];
  const cut = (from: number, to: number): void =>
    editClip("Trim", { trim: from === 0 && to === end ? "" : `${from}:${to}` }, true);
  const frames = { min: 0, max: Math.max(end, 1), step: 1, hint: "A frame of the source" };
  return (
    <Section title="This clip">
      <fieldset disabled={end === 0}>
        <Slider
          {...frames}
          label="First frame"
          usual={0}
          value={first}
          onChange={(from) => cut(Math.min(from, last), last)}
        />
        <Slider
          {...frames}
          label="Last frame"
          usual={end}
          value={last}
          onChange={(to) => cut(first, Math.max(to, first))}
        />
        <Slider
          label="Speed"
          min={0.25}
          max={3}
          step={0.05}
          usual={1}
          value={speed}
          onChange={(times) => editClip("Speed", { speed: times }, true)}
        />
        <SelectRow
          label="Loop"
          value={loop}
          choices={[
            ["keep", "As the source"],
            ["close", "Close the seam"],
            ["find", "Find the best cycle"],
          ]}
          onChange={(mode) => editClip("Loop", { loop: mode })}
        />
      </fieldset>
      <Switch
        label="Mirror left and right"
        value={mirror}
        onChange={(isOn) => editClip("Mirror", { mirror: isOn })}
      />
    </Section>
  );
}

const RATES = [24, 25, 29.97, 30, 50, 60, 120];

export function ClipPanel(): JSX.Element {
  const { root, reduce_keys } = settingsInScope.value;
  return (
    <>
      {take.value?.parts && <JoinEditor of={take.value} />}
      {take.value && <ClipEdits of={take.value} />}
      {take.value && !take.value.parts && <JoinEditor of={take.value} />}
      <Scope keys={["root", "fps", "reduce_keys", "key_error", "face"]} />
      {take.value && <FaceTake of={take.value} />}
      <Section title="Root motion">
        <SettingSelect
          path="root.motion"
          label="Travel"
          choices={[
            ["keep", "As the source"],
            ["extract", "On the root joint"],
            ["in-place", "In place"],
          ]}
        />
        {root.motion !== "keep" && <SettingSwitch path="root.height" />}
        <SettingSwitch path="root.from_feet" hint="For a source that stays in place" />
        <SettingSwitch path="root.to_origin" />
        <SettingSwitch path="root.face_forward" />
      </Section>
      <Section title="Keys">
        <SettingSelect
          path="fps"
          choices={[
            [0, "As the source"],
            ...RATES.map((rate): [number, string] => [rate, `${rate} fps`]),
          ]}
        />
        <SettingSwitch path="reduce_keys" />
        {reduce_keys && <SettingSlider path="key_error" min={0.1} max={10} step={0.1} />}
      </Section>
    </>
  );
}
