// Makes a clip of several, and edits its parts.
import { ArrowUp, Trash2 } from "lucide-preact";
import type { JSX } from "preact";

import { tell } from "../state/messages";
import { edit, project, takes, type Joined, type JoinPart, type Take } from "../state/project";
import { dropLooseEnds, Labels, newKey } from "../state/sources";
import { IconButton, Row, Section, Select, SelectRow, Slider, TextField } from "./controls";

const USUAL_BLEND = 0.3;

function partOf(clip: string): JoinPart {
  return { clip, how: "after", blend: USUAL_BLEND };
}

function plainClips(): (readonly [string, string])[] {
  return takes.value.filter(({ parts }) => !parts).map(({ key, label }) => [key, label] as const);
}

function startJoin(first: Take, second: string): void {
  edit("Join clips", (draft) => {
    const other = takes.value.find(({ key }) => key === second);
    const label = new Labels(draft).take(`${first.label}_${other?.label ?? ""}`);
    draft.selected = newKey();
    draft.joins.push({ key: draft.selected, label, parts: [first.key, second].map(partOf) });
  });
}

function editJoin(of: Take, label: string, change: (join: Joined) => void, merges = false): void {
  edit(
    label,
    (draft) => {
      draft.joins.filter(({ key }) => key === of.key).forEach(change);
      dropLooseEnds(draft);
    },
    merges,
  );
}

export function removeJoin(of: Take): void {
  editJoin(of, "Remove a joined clip", (join) => (join.parts = []));
}

function Part({ of, part, index }: { of: Take; part: JoinPart; index: number }): JSX.Element {
  const change = (what: Partial<JoinPart>, merges = false): void =>
    editJoin(of, "Change a join", ({ parts }) => Object.assign(parts[index] ?? {}, what), merges);
  return (
    <div class="part" role="group" aria-label={`Part ${index + 1}`}>
      <div class="row">
        <Select
          label="Clip"
          value={part.clip}
          choices={plainClips()}
          onChange={(clip) => change({ clip })}
        />
        <IconButton
          icon={ArrowUp}
          label="Earlier"
          disabled={index === 0}
          onClick={() =>
            editJoin(of, "Reorder a join", ({ parts }) =>
              parts.splice(index - 1, 0, ...parts.splice(index, 1)),
            )
          }
        />
        <IconButton
          icon={Trash2}
          label="Remove the part"
          onClick={() => editJoin(of, "Remove a part", ({ parts }) => parts.splice(index, 1))}
        />
      </div>
      {index > 0 && (
        <SelectRow
          label="Joins"
          value={part.how}
          choices={[
            ["after", "After those above"],
            ["upper-body", "As their upper body"],
          ]}
          onChange={(how) => change({ how })}
        />
      )}
      {index > 0 && part.how === "after" && (
        <Slider
          label="Blend, s"
          min={0}
          max={2}
          step={0.05}
          usual={USUAL_BLEND}
          value={part.blend}
          onChange={(blend) => change({ blend }, true)}
        />
      )}
    </div>
  );
}

export function JoinEditor({ of }: { of: Take }): JSX.Element {
  const rename = (label: string): void => {
    if (label.toLowerCase() !== of.label.toLowerCase() && new Labels(project.value).has(label))
      tell("error", `There is a clip “${label}” already.`);
    else editJoin(of, "Rename a clip", (join) => (join.label = label));
  };
  const add = (clip: string): void =>
    of.parts
      ? editJoin(of, "Add a part", ({ parts }) => parts.push(partOf(clip)))
      : startJoin(of, clip);
  return (
    <Section title={of.parts ? "Parts" : "Join"}>
      {of.parts && (
        <Row label="Name">
          <TextField label="Name of the joined clip" value={of.label} onChange={rename} />
        </Row>
      )}
      {of.parts?.map((part, index) => (
        <Part key={index} {...{ of, part, index }} />
      ))}
      <SelectRow
        label="Join with"
        value=""
        choices={[["", "Choose a clip…"], ...plainClips()]}
        onChange={(clip) => clip && add(clip)}
      />
    </Section>
  );
}
