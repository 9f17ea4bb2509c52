// The named reference poses, and the turns of their joints.
import { Copy, Trash2, X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { RigSpec, Vec3 } from "../api/types";
import { editedActor, editedBody } from "../state/bodies";
import {
  choosePose,
  copyPose,
  deletePose,
  posedJoint,
  poseInUse,
  poseName,
  resetPose,
  setPoseOrigin,
  turnJoint,
} from "../state/pose_edits";
import { picking } from "../state/rig_edits";
import { setView, view } from "../state/view";
import { IconButton, Row, Section, Select, SelectRow, Slider, Switch } from "./controls";
import { JointField } from "./joint_list";
import { RigFrame } from "./rig_frame";

const ORIGINS: Record<string, string> = {
  bind: "Bind pose",
  node: "Unanimated pose",
  "first-frame": "First frame",
  recovered: "Recovered from motion",
};

function NameForm({ taken, onDone }: { taken: string[]; onDone: () => void }): JSX.Element {
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        copyPose(name);
        onDone();
      }}
    >
      <span>New pose</span>
      <input
        ref={(input) => input?.focus()}
        aria-label="Name of the new pose"
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button disabled={!name || taken.includes(name)}>Add</button>
    </form>
  );
}

function Poses({ spec }: { spec: RigSpec }): JSX.Element {
  const [isNaming, setNaming] = useState(false);
  const names = [...new Set([...Object.keys(spec.poses ?? {}), poseName(spec)])];
  const pose = poseInUse(spec);
  const found = ORIGINS[editedBody.value?.rig?.poseOrigin ?? ""]?.toLowerCase();
  const other = pose.take ?? pose.file;
  const from = other === undefined ? (pose.from ?? "auto") : "other";
  return (
    <Section title="Pose">
      <Row label="In use">
        <Select
          label="Pose in use"
          value={poseName(spec)}
          choices={names.map((name) => [name, name])}
          onChange={choosePose}
        />
        <IconButton
          icon={Copy}
          label="Copy to a new pose"
          pressed={isNaming}
          onClick={() => setNaming(!isNaming)}
        />
        <IconButton
          icon={Trash2}
          label="Delete the pose"
          disabled={names.length < 2}
          onClick={deletePose}
        />
      </Row>
      {isNaming && <NameForm taken={names} onDone={() => setNaming(false)} />}
      <SelectRow
        label="Starts from"
        value={from}
        choices={[
          ["auto", from === "auto" && found ? `Automatic: ${found}` : "Automatic"],
          ...Object.entries(ORIGINS),
          ...(other === undefined ? [] : [["other", other] as const]),
        ]}
        onChange={setPoseOrigin}
      />
      <button
        disabled={from === "auto" && Object.keys(pose.offsets ?? {}).length === 0}
        onClick={resetPose}
      >
        Reset to automatic
      </button>
    </Section>
  );
}

const AXES = ["Left axis, °", "Up axis, °", "Forward axis, °"];

function Turns({ offsets }: { offsets: Record<string, Vec3> }): JSX.Element {
  const nodes = editedBody.value?.look.model.nodes ?? [];
  const node = posedJoint.value;
  const turn = offsets[nodes[node]?.label ?? ""] ?? [0, 0, 0];
  const pick = (chosen: number): void => {
    picking.value = null;
    posedJoint.value = chosen;
  };
  const turned = nodes.flatMap(({ label }, joint) =>
    offsets[label] ? [{ label, joint, degrees: offsets[label] }] : [],
  );
  return (
    <>
      <Section title="Turn a joint">
        <JointField
          id="posed"
          label="Joint"
          node={node}
          emptyText="Choose"
          onOpen={() => (picking.value = { id: "posed", prompt: "Joint to turn", take: pick })}
        />
        <fieldset disabled={node < 0}>
          {AXES.map((label, axis) => (
            <Slider
              key={`${node} ${label}`}
              {...{ label, min: -180, max: 180, step: 0.5, usual: 0 }}
              value={turn[axis] ?? 0}
              onChange={(degrees) => turnJoint(node, turn.with(axis, degrees) as Vec3, true)}
            />
          ))}
        </fieldset>
        <Switch
          label="Mirror edits to the other side"
          value={view.value.mirrorEdits}
          onChange={(mirrorEdits) => setView({ mirrorEdits })}
        />
      </Section>
      <Section title="Turned joints" aside={<small class="badge">{turned.length}</small>}>
        {turned.length === 0 && (
          <p class="dim">
            Both rigs are put into one T-pose automatically. Where their limbs do not line up, turn
            a joint.
          </p>
        )}
        {turned.map(({ label, joint, degrees }) => (
          <div key={label} class="turned">
            <button aria-current={joint === node} onClick={() => pick(joint)}>
              <code>{label}</code>
              <small>{degrees.map((one) => `${one}°`).join("  ")}</small>
            </button>
            <IconButton
              icon={X}
              label={`Reset ${label}`}
              onClick={() => turnJoint(joint, [0, 0, 0])}
            />
          </div>
        ))}
      </Section>
    </>
  );
}

export function PosePanel(): JSX.Element {
  const spec = editedActor.value?.rig ?? {};
  return (
    <RigFrame>
      <fieldset disabled={!editedBody.value?.rig}>
        <Poses spec={spec} />
        <Turns offsets={poseInUse(spec).offsets ?? {}} />
      </fieldset>
    </RigFrame>
  );
}
