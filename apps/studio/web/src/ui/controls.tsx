// The small controls that all panels are made of.
import { ChevronRight, X, type LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX, TargetedKeyboardEvent } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";

import { withControls } from "../state/messages";
import { endGesture } from "../state/project";
import { dialog } from "../state/view";

type Choices<Value> = readonly (readonly [Value, string])[];

export function IconButton(props: {
  icon: LucideIcon;
  label: string;
  /** More for the tooltip, such as the key. */
  hint?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}): JSX.Element {
  return (
    <button
      type="button"
      class="icon"
      aria-label={props.label}
      title={props.hint ? `${props.label} (${props.hint})` : props.label}
      aria-pressed={props.pressed}
      disabled={props.disabled}
      onClick={props.onClick}
    >
      <props.icon />
    </button>
  );
}

export function Segments<Value extends string | boolean>(props: {
  label: string;
  kind?: "segments" | "tabs";
  value: Value;
  choices: Choices<Value>;
  onChange: (value: Value) => void;
}): JSX.Element {
  return (
    <div class={props.kind ?? "segments"} role="group" aria-label={props.label}>
      {props.choices.map(([value, text]) => (
        <button
          type="button"
          key={text}
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  choices: Choices<Value>;
  onChange: (value: Value) => void;
}

export function Select<Value extends string | number>(props: SelectProps<Value>): JSX.Element {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={({ currentTarget }) => {
        const choice = props.choices[currentTarget.selectedIndex];
        if (choice) props.onChange(choice[0]);
      }}
    >
      {props.choices.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Row({
  label,
  children,
}: {
  label: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="row">
      <span>{label}</span>
      {children}
    </div>
  );
}

export function SelectRow<Value extends string | number>(props: SelectProps<Value>): JSX.Element {
  return (
    <Row label={props.label}>
      <Select {...props} />
    </Row>
  );
}

export function Switch(props: {
  label: string;
  hint?: string;
  value: boolean;
  onChange: (value: boolean) => void;
}): JSX.Element {
  return (
    <label class="switch" title={props.hint}>
      <span>{props.label}</span>
      <input
        type="checkbox"
        role="switch"
        checked={props.value}
        onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
      />
    </label>
  );
}

export interface Range {
  min: number;
  max: number;
  step: number;
}

/** Else the field would keep the keys that undo and play. */
function leaveOnEnter({ key, currentTarget }: TargetedKeyboardEvent<HTMLInputElement>): void {
  if (key === "Enter") currentTarget.blur();
}

/** Takes a name on Enter or on leaving. An empty one changes nothing. */
export function TextField(props: {
  label: string;
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      aria-label={props.label}
      value={typed ?? props.value}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onKeyDown={leaveOnEnter}
      onChange={({ currentTarget }) => {
        const name = currentTarget.value.trim();
        if (name && name !== props.value) props.onChange(name);
        setTyped(null);
      }}
    />
  );
}

/** Takes a typed number on Enter or on leaving, within its range. */
export function NumberField(
  props: Range & { label: string; value: number; onChange: (value: number) => void },
): JSX.Element {
  const [typed, setTyped] = useState<string | null>(null);
  const decimals = Math.max(0, Math.ceil(-Math.log10(props.step)));
  return (
    <input
      class="number"
      inputMode="decimal"
      onKeyDown={leaveOnEnter}
      aria-label={props.label}
      value={typed ?? props.value.toFixed(decimals)}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onChange={({ currentTarget }) => {
        const number = Number(parseFloat(currentTarget.value.replace(",", ".")).toFixed(decimals));
        if (Number.isFinite(number))
          props.onChange(Math.min(Math.max(number, props.min), props.max));
        endGesture();
        setTyped(null);
      }}
    />
  );
}

export function Slider(
  props: Range & {
    label: string;
    hint?: string;
    value: number;
    /** A double click goes back to it. */
    usual: number;
    onChange: (value: number) => void;
  },
): JSX.Element {
  const id = useId();
  const { min, max, step, value } = props;
  const share = (at: number): number => (100 * (at - min)) / (max - min);
  const zero = Math.max(min, 0);
  return (
    <div class="row slider" title={props.hint}>
      <label for={id}>{props.label}</label>
      <input
        id={id}
        type="range"
        {...{ min, max, step, value }}
        style={{
          "--from": `${share(Math.min(zero, value))}%`,
          "--to": `${share(Math.max(zero, value))}%`,
        }}
        onInput={({ currentTarget }) => props.onChange(currentTarget.valueAsNumber)}
        onChange={endGesture}
        onDblClick={() => {
          props.onChange(props.usual);
          endGesture();
        }}
      />
      <NumberField
        {...{ min, max, step, value }}
        label={`${props.label}, as a number`}
        onChange={props.onChange}
      />
    </div>
  );
}

export function Section(props: {
  title: string;
  folded?: boolean;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <details class="section" open={!props.folded}>
      <summary>
        <ChevronRight />
        <h3>{props.title}</h3>
        {props.aside}
      </summary>
      <div class="content">{props.children}</div>
    </details>
  );
}

export function Notes({ notes }: { notes: string[] }): JSX.Element {
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li key={note}>{withControls(note)}</li>
      ))}
    </ul>
  );
}

export function Dialog({
  title,
  children,
}: {
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} aria-label={title} onClose={() => (dialog.value = null)}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" hint="Esc" onClick={() => element.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

export function countOf(count: number, thing: string): string {
  return `${count} ${thing}${count === 1 ? "" : "s"}`;
}
