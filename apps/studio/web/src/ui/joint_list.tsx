// A joint's name that opens into a searchable list of all joints.
import { ChevronDown } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { editedBody } from "../state/bodies";
import { hovered, picking } from "../state/rig_edits";
import { inWords } from "../state/slots";

interface Option {
  text: string;
  aside?: string;
  node?: number;
  /** Why it would be refused. */
  refusal?: string;
  isExtra?: boolean;
  choose: () => void;
}

function jointOptions(): Option[] {
  const body = editedBody.value;
  const slots = new Map(
    Object.entries(body?.rig?.slots ?? {}).map(([slot, { node }]) => [node, inWords(slot)]),
  );
  return (body?.look.model.nodes ?? []).flatMap(({ label, isJoint }, node) =>
    isJoint
      ? [
          {
            text: label,
            aside: slots.get(node),
            node,
            refusal: picking.value?.refusal?.(node),
            choose: () => picking.value?.take(node),
          },
        ]
      : [],
  );
}

export function hasWords(text: string, typed: string): boolean {
  const words = typed.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}

export function SearchList(props: {
  /** What is listed, such as "joint". */
  thing: string;
  options: Option[];
  first?: number;
  placeholder?: string;
  /** Gets undefined when the list closes. */
  onActive?: (option: Option | undefined) => void;
}): JSX.Element {
  const { thing, onActive } = props;
  const id = useId();
  const [typed, setTyped] = useState("");
  const options = props.options.filter(({ text }) => hasWords(text, typed));
  const [active, setActive] = useState(Math.max(0, props.first ?? 0));
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const section = box.current?.closest("details");
    if (section) section.open = true;
    box.current?.querySelector("input")?.focus();
    box.current?.scrollIntoView({ block: "nearest" });
  }, []);
  useLayoutEffect(
    () => box.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }),
    [active],
  );
  const activeOption = options[active];
  useEffect(() => {
    onActive?.(activeOption);
    return () => onActive?.(undefined);
  }, [activeOption?.node, activeOption?.text]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActive(Math.max(0, Math.min(active + step, options.length - 1)));
    else if (event.key === "Enter") options[active]?.choose();
    else return;
    event.preventDefault();
  };
  return (
    <div class="joint-list" ref={box}>
      <input
        role="combobox"
        aria-label={`Search the ${thing}s`}
        aria-expanded
        aria-controls={id}
        aria-activedescendant={`${id}-${active}`}
        placeholder={props.placeholder ?? `Search the ${thing}s`}
        value={typed}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul id={id} role="listbox" aria-label={inWords(`${thing}s`)} tabIndex={-1}>
        {options.map((option, index) => (
          <li
            key={option.node ?? option.text}
            id={`${id}-${index}`}
            role="option"
            class={option.isExtra ? "extra" : option.refusal && "unfit"}
            title={option.refusal}
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={option.choose}
          >
            <span>{option.text}</span>
            <small>{option.aside}</small>
          </li>
        ))}
        {options.length === 0 && <li class="dim">No {thing} has that in its name.</li>}
      </ul>
    </div>
  );
}

function JointList({ extras, current }: { extras: Option[]; current: number }): JSX.Element {
  const joints = useMemo(jointOptions, [editedBody.value, picking.value]);
  const options: Option[] = [...extras.map((extra) => ({ ...extra, isExtra: true })), ...joints];
  return (
    <SearchList
      thing="joint"
      options={options}
      first={options.findIndex(({ node }) => node === current)}
      placeholder="Search, or click a joint in the viewport"
      onActive={(option) => (hovered.value = option?.node ?? -1)}
    />
  );
}

export function JointField(props: {
  /** As in `picking`, which `onOpen` must set. */
  id: string;
  label: string;
  node: number;
  emptyText: string;
  badge?: JSX.Element | false;
  hint?: string;
  extras?: Option[];
  onOpen: () => void;
}): JSX.Element {
  const isOpen = picking.value?.id === props.id;
  const name = editedBody.value?.look.model.nodes[props.node]?.label;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isOpen) return;
    return () => document.activeElement === document.body && button.current?.focus();
  }, [isOpen]);
  return (
    <>
      <button
        ref={button}
        type="button"
        class="joint-field"
        title={props.hint}
        aria-expanded={isOpen}
        onClick={() => (isOpen ? (picking.value = null) : props.onOpen())}
        onPointerEnter={() => (hovered.value = props.node)}
        onPointerLeave={() => (hovered.value = -1)}
      >
        <span>{props.label}</span>
        {name === undefined ? <em>{props.emptyText}</em> : <code>{name}</code>}
        {props.badge}
        <ChevronDown />
      </button>
      {isOpen && <JointList extras={props.extras ?? []} current={props.node} />}
    </>
  );
}
