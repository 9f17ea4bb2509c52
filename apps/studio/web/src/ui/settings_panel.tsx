// The settings of the solver.
import type { JSX } from "preact";

import type { Settings } from "../api/types";
import { project, setFk } from "../state/project";
import { editSettings, settingsInScope } from "../state/scope";
import { defaults } from "../state/server";
import { Section, Slider } from "./controls";
import { Op, Scope, SettingSelect, SettingSlider, SettingSwitch } from "./setting_controls";

const IK_HINT = "0 follows the source's rotations, and 1 its scaled place";

/** Those that this panel has controls for. */
// prettier-ignore
const KEYS: (keyof Settings)[] = [
  "foot_ik", "hand_ik", "hand_space", "plant", "floor", "touch", "avoid", "world", "stride", "stance",
  "arm_spacing", "hips", "smooth", "twist", "fingers", "same_names",
];

function reset(): void {
  const usual = Object.fromEntries(KEYS.map((key) => [key, defaults[key]]));
  editSettings("Reset the settings", (settings) => Object.assign(settings, usual));
}

export function SettingsPanel(): JSX.Element {
  const [{ fk }, { hips }] = [project.value.settings, settingsInScope.value];
  return (
    <>
      <Scope keys={KEYS} />
      {fk && (
        <p class="callout">
          FK is on, so IK and contacts are off, in the export too.{" "}
          <button onClick={() => setFk(false)}>Solve</button>
        </p>
      )}
      <fieldset disabled={fk}>
        <Section title="Feet and hands (IK)">
          <SettingSlider path="foot_ik.left" label="Left foot" hint={IK_HINT} />
          <SettingSlider path="foot_ik.right" label="Right foot" hint={IK_HINT} />
          <SettingSlider path="hand_ik.left" label="Left hand" hint={IK_HINT} />
          <SettingSlider path="hand_ik.right" label="Right hand" hint={IK_HINT} />
          <SettingSelect
            path="hand_space"
            choices={[
              ["body", "From the body"],
              ["scene", "In the scaled scene"],
              ["world", "In the world"],
            ]}
          />
        </Section>
        <Section title="Contact">
          <Op path="plant.weight" hint="Holds heels and balls still during their contacts">
            <SettingSlider path="plant.blend_seconds" hint="The fade on either side of a contact" />
            <SettingSlider
              path="plant.max_drop"
              hint="How far the hips may sink for a foot out of reach, in leg lengths"
            />
          </Op>
          <Op path="floor" hint="For knees, hands and trunk" />
          <Op path="touch" hint="Hands keep touching each other and the body" />
          <Op path="avoid" />
          <SettingSwitch path="world" hint="Steps, seats and hand-holds stay where they are" />
        </Section>
      </fieldset>
      <Section title="Body">
        <SettingSlider path="stride" min={0.5} max={1.5} hint="Scales the steps and the travel" />
        <SettingSlider path="stance" max={2} hint="Scales the width between the feet" />
        <SettingSlider path="arm_spacing" min={-30} max={45} step={1} />
        <SettingSlider
          path="hips.vertical_scale"
          max={2}
          hint="Scales crouches, bounces and jumps"
        />
        <Slider
          label="Lift, m"
          hint="Raises or lowers the hips; the feet stay"
          min={-0.2}
          max={0.2}
          step={0.01}
          usual={0}
          value={hips.offset[1]}
          onChange={(up) =>
            editSettings("Lift", (settings) => (settings.hips.offset[1] = up), true)
          }
        />
        <SettingSlider path="smooth" max={0.5} hint="Filters a noisy source" />
        <Op path="twist" />
        <SettingSwitch path="fingers" />
        <SettingSwitch path="same_names" />
        <button onClick={reset}>Reset these settings</button>
      </Section>
    </>
  );
}
