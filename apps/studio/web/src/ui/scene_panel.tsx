// What is around the character: its supports, a partner, and props and sets.
import { Trash2 } from "lucide-preact";
import type { JSX } from "preact";

import type { Vec3 } from "../api/types";
import { fixInHand } from "../state/fixes";
import { edit, editWork, project, take, takes, workOn, type Reference } from "../state/project";
import { dropLooseEnds } from "../state/sources";
import { inWords } from "../state/slots";
import { supports } from "../state/supports";
import { setView, view } from "../state/view";
import { IconButton, Row, Section, SelectRow, Slider, Switch } from "./controls";
import { chooseFiles } from "./dropping";
import { FixSliders, jointInWords, showFix } from "./fix_panel";

function Supports(): JSX.Element {
  const fix = fixInHand.value?.fix;
  return (
    <Section title="Steps, seats and holds" aside={<small>{supports.value.length}</small>}>
      {supports.value.length === 0 ? (
        <p class="dim">This clip rests on the floor alone.</p>
      ) : (
        <Switch
          label="Draw them"
          value={view.value.supports}
          onChange={(isOn) => setView({ supports: isOn })}
        />
      )}
      {supports.value.map((one) => {
        const isInHand = fix?.joint === one.joint && fix.frames === one.frames;
        return (
          <div key={`${one.joint} ${one.first}`}>
            <div class="turned">
              <button
                aria-current={isInHand}
                title="Move it, and the body with it"
                onClick={() => {
                  setView({ fixTool: "move" });
                  showFix(one);
                }}
              >
                <span>{inWords(one.kind)}</span>
                <small>{`${jointInWords(one.joint)}, ${one.first}–${one.last}`}</small>
              </button>
            </div>
            {isInHand && <FixSliders fix={fix} part="move" />}
          </div>
        );
      })}
    </Section>
  );
}

function Partner(): JSX.Element {
  const { partner, work } = project.value;
  const current = take.value;
  const others = takes.value.filter((one) => !one.parts && one.key !== current?.key);
  const remove = (): void =>
    edit("Remove the partner", (draft) => {
      draft.partner = null;
      dropLooseEnds(draft);
    });
  return (
    <Section title="Second character">
      {partner ? (
        <>
          <Row label={partner.file.name}>
            <IconButton icon={Trash2} label="Remove the second character" onClick={remove} />
          </Row>
          <SelectRow
            label="Plays"
            value={work[current?.key ?? ""]?.beside ?? ""}
            choices={[
              ["", "Nothing in this clip"],
              ...others.map(({ key, label }) => [key, label] as const),
            ]}
            onChange={(key) =>
              editWork("Cast the second character", (own, draft) => {
                own.beside = key || undefined;
                // It is exported on the partner now.
                if (key) workOn(draft, key).skipped = true;
              })
            }
          />
        </>
      ) : (
        <>
          <p class="dim">
            For two clips that were performed together. They keep their spacing and their touches.
          </p>
          <button onClick={() => chooseFiles("partner")}>Add a second character…</button>
        </>
      )}
    </Section>
  );
}

function ReferenceCard({ reference, index }: { reference: Reference; index: number }): JSX.Element {
  const { file, at, turn, scale } = reference;
  const change = (part: Partial<Reference>): void =>
    edit("Place a prop", ({ references }) => Object.assign(references[index] ?? {}, part), true);
  return (
    <div role="group" aria-label={file.name}>
      <Row label={file.fault ? `${file.name} (not found)` : file.name}>
        <IconButton
          icon={Trash2}
          label={`Remove ${file.name}`}
          onClick={() => edit("Remove a prop", ({ references }) => references.splice(index, 1))}
        />
      </Row>
      {["X, m", "Y, m", "Z, m"].map((label, axis) => (
        <Slider
          key={label}
          label={label}
          min={-10}
          max={10}
          step={0.01}
          usual={0}
          value={at[axis] ?? 0}
          onChange={(metres) => change({ at: at.with(axis, metres) as Vec3 })}
        />
      ))}
      <Slider
        label="Turn, °"
        min={-180}
        max={180}
        step={1}
        usual={0}
        value={turn}
        onChange={(degrees) => change({ turn: degrees })}
      />
      <Slider
        label="Scale"
        min={0.01}
        max={10}
        step={0.01}
        usual={1}
        value={scale}
        onChange={(times) => change({ scale: times })}
      />
    </div>
  );
}

export function ScenePanel(): JSX.Element {
  return (
    <div class="scene-panel">
      <Section title="Props and sets" aside={<small>not exported</small>}>
        {project.value.references.map((reference, index) => (
          <ReferenceCard key={index} {...{ reference, index }} />
        ))}
        <button onClick={() => chooseFiles("reference")}>Add a prop or a set…</button>
      </Section>
      <Partner />
      <Supports />
    </div>
  );
}
