// The slots in their groups, the expressions, the chains and the audit.
import { Info, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";

import { editedActor, editedBody, findings } from "../state/bodies";
import { withControls } from "../state/messages";
import { picking, resetMapping, setSlot } from "../state/rig_edits";
import { LOW_CONFIDENCE, partOf } from "../state/slot_rules";
import { BODY_SLOTS, inWords, pickSlot, SLOT_GROUPS } from "../state/slots";
import { Chains } from "./chains";
import { countOf, Notes, Section } from "./controls";
import { Expressions } from "./expressions";
import { JointField } from "./joint_list";
import { RigFrame } from "./rig_frame";

function SlotRow({ slot }: { slot: string }): JSX.Element {
  const match = editedBody.value?.rig?.slots[slot];
  const set = (joint: null | undefined) => (): void => {
    picking.value = null;
    setSlot(slot, joint);
  };
  const percent = Math.round(100 * (match?.confidence ?? 0));
  return (
    <JointField
      id={slot}
      label={inWords(partOf(slot) === "face" ? slot : slot.replace(/^(left|right)/, ""))}
      node={match?.node ?? -1}
      emptyText="Not mapped"
      hint={match && `Confidence ${percent}%: ${match.reason}`}
      badge={
        match &&
        match.confidence < LOW_CONFIDENCE && <small class="badge warning">low confidence</small>
      }
      extras={[
        { text: "Automatic", choose: set(undefined) },
        { text: "Not mapped", choose: set(null) },
      ]}
      onOpen={() => pickSlot(slot)}
    />
  );
}

function Count({ slots }: { slots: string[] }): JSX.Element {
  const matches = slots.flatMap((slot) => editedBody.value?.rig?.slots[slot] ?? []);
  const doubtful = matches.filter(({ confidence }) => confidence < LOW_CONFIDENCE).length;
  return (
    <>
      {doubtful > 0 && <small class="badge warning">{doubtful} to check</small>}
      <small class={matches.length === slots.length ? "badge whole" : "badge"}>
        {matches.length} / {slots.length}
      </small>
    </>
  );
}

function Audit(): JSX.Element {
  const found = findings.value.value ?? [];
  const warnings = found.filter(({ severity }) => severity === "warning").length;
  const notes = [
    ...(editedBody.value?.rig?.notes ?? []),
    ...(editedBody.value?.look.model.warnings ?? []),
  ];
  const count = found.length + notes.length;
  const badge = (
    <small class={warnings > 0 ? "badge warning" : "badge"}>
      {warnings > 0 ? countOf(warnings, "warning") : countOf(count, "note")}
    </small>
  );
  return (
    <Section
      title="Audit"
      folded={warnings === 0}
      aside={findings.busy.value ? <small>checking…</small> : badge}
    >
      {count === 0 && <p class="dim">{findings.error.value || "Nothing was found."}</p>}
      {found.map(({ severity, problem, fix }) => (
        <div key={problem} class={`finding ${severity}`}>
          {severity === "warning" ? (
            <TriangleAlert aria-label="Warning" />
          ) : (
            <Info aria-label="Note" />
          )}
          <p>{problem}</p>
          <p class="dim">{withControls(fix)}</p>
        </div>
      ))}
      <Notes notes={notes} />
    </Section>
  );
}

export function MappingPanel(): JSX.Element {
  const actor = editedActor.value;
  const isAnimal = editedBody.value?.rig?.plan === "quadruped";
  const isFolded = (name: string, slots: string[]): boolean =>
    name === "face"
      ? !slots.some(
          (slot) => editedBody.value?.rig?.slots[slot] ?? actor?.rig.slots?.[slot] === null,
        )
      : name.endsWith("Fingers") || (isAnimal && name !== "centre");
  const joints = editedBody.value?.look.model.nodes.filter(({ isJoint }) => isJoint).length ?? 0;
  return (
    <RigFrame>
      <header class="summary">
        <div>
          <strong title={actor?.file.name}>{actor?.file.name}</strong>
          <small>
            {inWords(editedBody.value?.rig?.plan ?? "no body")}, {countOf(joints, "joint")}
          </small>
        </div>
        <span role="group" aria-label="Mapped slots">
          <Count slots={BODY_SLOTS} />
        </span>
        <button
          title="Go back to the automatic mapping"
          disabled={!actor?.rig.slots && !actor?.rig.chains && !actor?.rig.face?.expressions}
          onClick={resetMapping}
        >
          Reset
        </button>
      </header>
      <Audit />
      {isAnimal && (
        <p class="aside">An animal’s legs fill no slots. They are among the chains below.</p>
      )}
      {SLOT_GROUPS.map(({ name, slots }) => (
        <Section
          key={name}
          title={inWords(name)}
          folded={isFolded(name, slots)}
          aside={<Count slots={slots} />}
        >
          <div role="group" aria-label={inWords(name)}>
            {slots.map((slot) => (
              <SlotRow key={slot} slot={slot} />
            ))}
          </div>
        </Section>
      ))}
      <Expressions key={actor?.file.id} />
      <Chains />
    </RigFrame>
  );
}
