// Controls that are bound to one of the settings, named by its path in the settings file.
import type { JSX } from "preact";

import { SETTINGS, type Settings } from "../api/settings";
import { defaults } from "../state/server";
import { editSettings, followAll, ownAmong, settingsInScope } from "../state/scope";
import { setView, view } from "../state/view";
import { Row, Segments, SelectRow, Slider, Switch, type Range } from "./controls";

/** The dotted paths in `Tree` that lead to a `Leaf`. */
type PathTo<Leaf, Tree = Settings> = {
  [Key in keyof Tree & string]: Tree[Key] extends Leaf
    ? Key
    : Tree[Key] extends unknown[]
      ? never
      : Tree[Key] extends object
        ? `${Key}.${PathTo<Leaf, Tree[Key]>}`
        : never;
}[keyof Tree & string];

type Branch = Record<string, unknown>;

function valueAt(settings: Settings, keys: string[]): unknown {
  return keys.reduce<unknown>((branch, key) => (branch as Branch)[key], settings);
}

function bind<Value>(
  path: string,
  label = SETTINGS[path]?.label ?? path,
  merges = false,
): { label: string; value: Value; usual: Value; onChange: (value: Value) => void } {
  const keys = path.split(".");
  return {
    label,
    value: valueAt(settingsInScope.value, keys) as Value,
    usual: valueAt(defaults, keys) as Value,
    onChange: (value) =>
      editSettings(
        label,
        (settings) => ((valueAt(settings, keys.slice(0, -1)) as Branch)[keys.at(-1) ?? ""] = value),
        merges,
      ),
  };
}

interface Bound<Leaf> {
  path: PathTo<Leaf>;
  /** In place of the setting's own. */
  label?: string;
  hint?: string;
}

/** Over the setting's whole range, unless a narrower one is given. */
export function SettingSlider({ path, ...rest }: Bound<number> & Partial<Range>): JSX.Element {
  const { min = 0, max = 1 } = SETTINGS[path.replace(/\.(left|right)$/, "")] ?? {};
  return (
    <Slider min={min} max={max} step={0.01} {...rest} {...bind<number>(path, rest.label, true)} />
  );
}

export function SettingSwitch({ path, ...rest }: Bound<boolean>): JSX.Element {
  return <Switch {...rest} {...bind<boolean>(path, rest.label)} />;
}

export function SettingSelect({
  path,
  ...rest
}: Bound<string | number> & { choices: [string | number, string][] }): JSX.Element {
  return <SelectRow {...rest} {...bind<string | number>(path, rest.label)} />;
}

/** An op that a weight of 0 switches off. Its other settings show while it is on. */
export function Op({
  path,
  hint,
  children,
}: Bound<number> & { children?: JSX.Element | JSX.Element[] }): JSX.Element {
  const { label, value, onChange } = bind<number>(path);
  const weight = bind<number>(path, `${label}: weight`, true);
  return (
    <div class="op">
      <Switch
        label={label}
        hint={hint}
        value={value > 0}
        onChange={(isOn) => onChange(isOn ? 1 : 0)}
      />
      {value > 0 && (
        <div role="group" aria-label={label}>
          <Slider min={0.01} max={1} step={0.01} {...weight} label="Weight" />
          {children}
        </div>
      )}
    </div>
  );
}

/** Says which clips the controls below it are for. They are those of `keys`. */
export function Scope({ keys }: { keys: (keyof Settings)[] }): JSX.Element {
  const own = ownAmong(keys).map((key) => SETTINGS[key]?.label ?? key);
  return (
    <div class="content scope">
      <Row label="Change for">
        <Segments
          label="Change for"
          value={view.value.scope}
          choices={[
            ["all", "All clips"],
            ["clip", "This clip"],
          ]}
          onChange={(scope) => setView({ scope })}
        />
      </Row>
      {own.length > 0 && (
        <p class="callout">
          This clip has its own: {own.join(", ")}.{" "}
          <button onClick={() => followAll(keys)}>Use those of all</button>
        </p>
      )}
    </div>
  );
}
