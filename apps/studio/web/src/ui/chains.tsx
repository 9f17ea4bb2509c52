// Chains beyond the humanoid slots, such as tails and wings, and how the two rigs' are paired.
import { Trash2 } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Chain, Side } from "../api/types";
import { bodies, editedActor, editedBody } from "../state/bodies";
import { take } from "../state/project";
import { addChain, jointsBetween, pairChain, picking, removeChain } from "../state/rig_edits";
import { inWords } from "../state/slots";
import { role } from "../state/view";
import { countOf, IconButton, Row, Section, SelectRow } from "./controls";
import { JointField } from "./joint_list";

function Pairing({ target }: { target: string }): JSX.Element {
  const pair = take.value?.source.pairs.find((one) => one.target === target) ?? {
    target,
    source: "",
    rotation: "auto",
    translation: "none",
    weight: 1,
  };
  const sources =
    bodies.source.value.value?.rig?.chains.map(({ name }) => [name, name] as const) ?? [];
  return (
    <>
      <SelectRow
        label="Driven by"
        value={pair.source}
        choices={[["", "Automatic"], ...sources]}
        onChange={(source) => pairChain({ ...pair, source })}
      />
      <SelectRow
        label="Rotation"
        value={pair.rotation}
        choices={[
          ["auto", "Automatic"],
          ["interpolated", "Spread by length"],
          ["one-to-one", "Joint to joint"],
          ["none", "Stay at rest"],
        ]}
        onChange={(rotation) => pairChain({ ...pair, rotation })}
      />
    </>
  );
}

function ChainCard({ chain: { name, joints } }: { chain: Chain }): JSX.Element {
  const labels = joints.map((node) => editedBody.value?.look.model.nodes[node]?.label);
  return (
    <div class="chain" role="group" aria-label={`Chain ${name}`}>
      <header title={labels.join(", ")}>
        <strong>{name}</strong>
        <small>
          {countOf(joints.length, "joint")} from {labels[0]}
        </small>
        {editedActor.value?.rig.chains?.[name] && (
          <IconButton icon={Trash2} label="Remove the chain" onClick={() => removeChain(name)} />
        )}
      </header>
      {role.value === "character" && take.value && <Pairing target={name} />}
    </div>
  );
}

function slotOf(node: number): string | undefined {
  const slots = Object.entries(editedBody.value?.rig?.slots ?? {});
  return slots.find(([, match]) => match.node === node)?.[0];
}

/** A chain from the rig file has a card wherever it lies, or it could not be removed. */
function hasCard({ name, joints }: Chain): boolean {
  return Object.hasOwn(editedActor.value?.rig.chains ?? {}, name) || !joints.some(slotOf);
}

/** The library takes a chain's name in any letter case. */
function chainNamed(typed: string): Chain | undefined {
  return editedBody.value?.rig?.chains.find(
    ({ name }) => name.toLowerCase() === typed.toLowerCase(),
  );
}

function faultOfJoints(labels: string[] | null): string | undefined {
  if (!labels) return "The last joint must hang from the first, or be the same.";
  const nodes = editedBody.value?.look.model.nodes ?? [];
  for (const label of labels) {
    const slot = slotOf(nodes.findIndex((node) => node.label === label));
    if (slot)
      return `“${label}” is the ${inWords(slot).toLowerCase()}. Choose joints without a slot, or set that slot to “Not mapped” first.`;
  }
  return undefined;
}

function NewChain({ onDone }: { onDone: () => void }): JSX.Element {
  const [draft, setDraft] = useState({
    name: "",
    role: "other",
    side: "centre" as Side,
    first: -1,
    last: -1,
  });
  const change = (part: Partial<typeof draft>): void => setDraft((old) => ({ ...old, ...part }));
  const endField = (end: "first" | "last", label: string): JSX.Element => {
    const pick = (node: number): void => {
      picking.value = null;
      change({ [end]: node });
    };
    return (
      <JointField
        id={end}
        label={label}
        node={draft[end]}
        emptyText="Choose"
        onOpen={() => (picking.value = { id: end, prompt: label, take: pick })}
      />
    );
  };
  const name = draft.name.trim();
  const namesake = chainNamed(name);
  const hasEnds = draft.first >= 0 && draft.last >= 0;
  const joints =
    editedBody.value && jointsBetween(editedBody.value.look.model, draft.first, draft.last);
  const fault =
    namesake && !hasCard(namesake)
      ? `“${namesake.name}” is a chain of the body, which follows from its slots. Choose another name.`
      : hasEnds && faultOfJoints(joints);
  const caution =
    fault || (namesake && `There is a chain “${namesake.name}”, which this one would replace.`);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (!joints || fault) return;
    addChain(namesake?.name ?? name, { role: draft.role, side: draft.side, joints });
    onDone();
  };
  return (
    <form class="chain" aria-label="New chain" onSubmit={submit}>
      <Row label="Name">
        <input
          aria-label="Name"
          placeholder="tail"
          value={draft.name}
          onInput={({ currentTarget }) => change({ name: currentTarget.value })}
        />
      </Row>
      <SelectRow
        label="Role"
        value={draft.role}
        choices={[
          ["other", "Other"],
          ["tail", "Tail"],
          ["wing", "Wing"],
        ]}
        onChange={(chosen) => change({ role: chosen })}
      />
      <SelectRow
        label="Side"
        value={draft.side}
        choices={[
          ["centre", "Centre"],
          ["left", "Left"],
          ["right", "Right"],
        ]}
        onChange={(side) => change({ side })}
      />
      {endField("first", "First joint")}
      {endField("last", "Last joint")}
      {caution && (
        <p class="caution" role="alert">
          {caution}
        </p>
      )}
      <div class="buttons">
        <button type="button" onClick={onDone}>
          Cancel
        </button>
        <button class="primary" disabled={!name || !hasEnds || Boolean(fault)}>
          {namesake && hasCard(namesake) ? "Replace" : "Add"}
        </button>
      </div>
    </form>
  );
}

export function Chains(): JSX.Element {
  const [isAdding, setAdding] = useState(false);
  const rig = editedBody.value?.rig;
  const extras = rig?.chains.filter(hasCard) ?? [];
  return (
    <Section title="Extra chains" aside={<small class="badge">{extras.length}</small>}>
      {extras.map((chain) => (
        <ChainCard key={chain.name} chain={chain} />
      ))}
      {isAdding ? (
        <NewChain key={editedActor.value?.file.id} onDone={() => setAdding(false)} />
      ) : (
        <button disabled={!rig} onClick={() => setAdding(true)}>
          New chain…
        </button>
      )}
    </Section>
  );
}
