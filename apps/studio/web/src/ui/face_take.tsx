// The take that gives the selected clip its face.
import type { JSX } from "preact";

import { editWork, project, sources, workOn, type Take } from "../state/project";
import { editSettings, settingsInScope } from "../state/scope";
import { NumberField, Row, Section, SelectRow, Switch } from "./controls";
import { SettingSlider } from "./setting_controls";

function chooseFace(key: string): void {
  editWork("Choose a face take", (work, draft) => {
    work.face = key ? { source: key } : undefined;
    const source = draft.sources.find((one) => one.key === key);
    // A take of the face alone is exported as a part of this clip now.
    if (source?.file.format.startsWith("Live Link"))
      for (const clip of source.clips) workOn(draft, clip.key).skipped = true;
  });
}

export function FaceTake({ of }: { of: Take }): JSX.Element | null {
  const face = project.value.work[of.key]?.face;
  const faces = sources.value.filter(({ key, file }) => file.hasFace || key === face?.source);
  if (faces.length === 0) return null;
  const setOffset = (offset?: number): void =>
    editWork("Time the face take", (work) => (work.face &&= { source: work.face.source, offset }));
  return (
    <Section title="Face">
      <SelectRow
        label="Face take"
        value={face?.source ?? ""}
        choices={[
          ["", "The clip’s own"],
          ...faces.map(({ key, file }) => [key, file.name] as const),
        ]}
        onChange={chooseFace}
      />
      {face && (
        <Switch
          label="Start by timecode"
          value={face.offset === undefined}
          onChange={(isOn) => setOffset(isOn ? undefined : 0)}
        />
      )}
      {face?.offset !== undefined && (
        <Row label="Starts at, s">
          <NumberField
            label="Start of the face take"
            min={-86400}
            max={86400}
            step={0.01}
            value={face.offset}
            onChange={setOffset}
          />
        </Row>
      )}
      {face && (
        <Switch
          label="Turn the head by it too"
          value={settingsInScope.value.face.head === true}
          onChange={(isOn) =>
            editSettings(
              "Turn the head by the face take",
              (settings) => (settings.face.head = isOn || null),
            )
          }
        />
      )}
      <SettingSlider path="face.weight" label="Strength" />
    </Section>
  );
}
