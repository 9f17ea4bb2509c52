// The expression map: which shapes each expression has, and the shapes that have none.
import { ChevronDown, X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import {
  faceMap,
  lostCurves,
  MOST_WEIGHT,
  opened,
  placeShape,
  resetExpression,
  setExpression,
  triedShape,
  type Binds,
} from "../state/expressions";
import { picking } from "../state/rig_edits";
import { role } from "../state/view";
import { IconButton, Notes, NumberField, Section, Segments } from "./controls";
import { hasWords, SearchList } from "./joint_list";

const WORDS = {
  character: {
    thing: "shape",
    add: "Add a shape…",
    none: "This character has no blend shapes.",
    placed: "Each expression drives these shapes.",
    unplaced: "Only a curve of the same name moves these.",
    empty: "These are made of other expressions, where they can be.",
  },
  source: {
    thing: "curve",
    add: "Choose a curve…",
    none: "This source has no blend shapes or curves.",
    placed: "Each expression is driven by these curves.",
    unplaced: "These curves stand for no expression.",
    empty: "No curve stands for these.",
  },
};

function inBrief(binds: Binds): string {
  return [...binds]
    .map(([shape, weight]) => (weight === 1 ? shape : `${shape} × ${Number(weight.toFixed(2))}`))
    .join(", ");
}

function MapRow(props: {
  kind: "expression" | "shape";
  name: string;
  value: string;
  isCorrected?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const { kind, name, value } = props;
  const isOpen = opened.value?.kind === kind && opened.value.name === name;
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isOpen]);
  const close = (): void => {
    opened.value = null;
    row.current?.querySelector("button")?.focus();
  };
  return (
    <div
      ref={row}
      role="group"
      aria-label={name}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <button
        class="joint-field"
        title={value ? `${name}: ${value}` : name}
        aria-expanded={isOpen}
        onClick={() => {
          picking.value = null;
          opened.value = isOpen ? null : { kind, name };
        }}
      >
        <span class={kind}>{name}</span>
        <code>{value}</code>
        {props.isCorrected && <small class="badge">set</small>}
        <ChevronDown />
      </button>
      {isOpen && props.children}
    </div>
  );
}

function BindsEditor({ name, binds }: { name: string; binds: Binds }): JSX.Element {
  const { expressions, shapes, corrected } = faceMap.value;
  const { thing, add } = WORDS[role.value];
  const [isAdding, setAdding] = useState(binds.size === 0);
  const adder = useRef<HTMLButtonElement>(null);
  // What had the focus is about to go.
  const thenFocus = (act: () => void) => (): void => {
    act();
    setAdding(false);
    adder.current?.focus();
  };
  const users = new Map(
    [...expressions].flatMap(([key, own]) => [...own.keys()].map((shape) => [shape, key] as const)),
  );
  const options = shapes
    .filter((shape) => !binds.has(shape))
    .map((shape) => ({
      text: shape,
      aside: users.get(shape),
      choose: thenFocus(() => placeShape(name, shape)),
    }));
  return (
    <div class="binds">
      {[...binds].map(([shape, weight]) => (
        <div key={shape} class="bind">
          <code title={shape}>{shape}</code>
          <NumberField
            {...{ min: 0.01, max: MOST_WEIGHT, step: 0.01, value: weight }}
            label={`Weight of ${shape}`}
            onChange={(typed) => setExpression(name, new Map(binds).set(shape, typed))}
          />
          <IconButton
            icon={X}
            label={`Remove ${shape}`}
            onClick={thenFocus(() =>
              setExpression(name, new Map([...binds].filter(([other]) => other !== shape))),
            )}
          />
        </div>
      ))}
      <div class="buttons">
        <button ref={adder} aria-expanded={isAdding} onClick={() => setAdding(!isAdding)}>
          {add}
        </button>
        <button disabled={!corrected.has(name)} onClick={thenFocus(() => resetExpression(name))}>
          Automatic
        </button>
      </div>
      {isAdding && (
        <SearchList
          thing={thing}
          options={options}
          onActive={(option) => (triedShape.value = option?.text ?? null)}
        />
      )}
    </div>
  );
}

/** It stays open on a placed shape, so that the outcome is seen and the focus is not lost. */
function ShapeRow({ shape }: { shape: string }): JSX.Element {
  const all = [...faceMap.value.expressions];
  const users = all.filter(([, binds]) => binds.has(shape)).map(([name]) => name);
  const isOpen = opened.value?.name === shape;
  const options = (isOpen ? all : []).map(([name, binds]) => ({
    text: name,
    aside: inBrief(binds),
    choose: () => placeShape(name, shape),
  }));
  return (
    <MapRow kind="shape" name={shape} value={users.join(", ")}>
      <SearchList thing="expression" options={options} />
    </MapRow>
  );
}

function Editor(): JSX.Element {
  const { expressions, shapes, unplaced, corrected } = faceMap.value;
  const words = WORDS[role.value];
  const placed = [...expressions.values()].filter(({ size }) => size > 0).length;
  const [tab, setTab] = useState<"placed" | "unplaced" | "empty">(placed ? "placed" : "unplaced");
  const [typed, setTyped] = useState("");
  // The open row stays, though an edit may have moved it to another list.
  const open = opened.value?.name;
  const rows =
    tab === "unplaced"
      ? shapes
          .filter((shape) => shape === open || (unplaced.includes(shape) && hasWords(shape, typed)))
          .map((shape) => <ShapeRow key={shape} shape={shape} />)
      : [...expressions]
          .filter(
            ([name, binds]) =>
              name === open ||
              (binds.size > 0 === (tab === "placed") &&
                hasWords([name, ...binds.keys()].join(" "), typed)),
          )
          .map(([name, binds]) => (
            <MapRow
              key={name}
              kind="expression"
              name={name}
              value={inBrief(binds)}
              isCorrected={corrected.has(name)}
            >
              <BindsEditor name={name} binds={binds} />
            </MapRow>
          ));
  return (
    <>
      <Segments
        label="List"
        value={tab}
        choices={[
          ["placed", `Placed ${placed}`],
          ["unplaced", `Not placed ${unplaced.length}`],
          ["empty", `No ${words.thing} ${expressions.size - placed}`],
        ]}
        onChange={(chosen) => {
          opened.value = null;
          setTab(chosen);
        }}
      />
      <input
        aria-label="Filter the list"
        placeholder="Filter by name"
        value={typed}
        onInput={({ currentTarget }) => {
          opened.value = null;
          setTyped(currentTarget.value);
        }}
      />
      <p class="dim">{rows.length > 0 ? words[tab] : "There are none."}</p>
      <div key={tab} class="expression-rows">
        {rows}
      </div>
    </>
  );
}

export function Expressions(): JSX.Element {
  const { shapes, unplaced } = faceMap.value;
  const placed = shapes.length - unplaced.length;
  const badge = (
    <small class={placed > 0 && unplaced.length === 0 ? "badge whole" : "badge"}>
      {shapes.length > 0 ? `${placed} / ${shapes.length}` : "none"}
    </small>
  );
  return (
    <Section title="Expressions" folded={shapes.length === 0} aside={badge}>
      <div class="expressions" role="group" aria-label="Expression map">
        {shapes.length > 0 ? (
          <Editor key={role.value} />
        ) : (
          <p class="dim">{WORDS[role.value].none}</p>
        )}
        {lostCurves.value.length > 0 && <Notes notes={lostCurves.value} />}
      </div>
    </Section>
  );
}
