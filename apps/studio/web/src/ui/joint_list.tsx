// A joint's name that opens into a searchable list of all joints.
import { ChevronDown } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { editedBody } from "../state/bodies";
import { hovered, picking } from "../state/rig_edits";
import { inWords } from "../state/slots";

interface Option {
  text: string;
  aside?: string;
  node?: number;
  choose: () => void;
}

function jointOptions(): Option[] {
  const body = editedBody.value;
  const slots = new Map(
    Object.entries(body?.rig?.slots ?? {}).map(([slot, { node }]) => [node, inWords(slot)]),
  );
  return (body?.look.model.nodes ?? []).flatMap(({ label, isJoint }, node) =>
    isJoint
      ? [{ text: label, aside: slots.get(node), node, choose: () => picking.value?.take(node) }]
      : [],
  );
}

function JointList({ extras, current }: { extras: Option[]; current: number }): JSX.Element {
  const id = useId();
  const [typed, setTyped] = useState("");
  const words = typed.toLowerCase().split(/\s+/);
  const options = [...extras, ...jointOptions()].filter(({ text }) =>
    words.every((word) => text.toLowerCase().includes(word)),
  );
  const [active, setActive] = useState(
    Math.max(
      0,
      options.findIndex(({ node }) => node === current),
    ),
  );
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
  const activeNode = options[active]?.node ?? -1;
  useEffect(() => {
    hovered.value = activeNode;
    return () => (hovered.value = -1);
  }, [activeNode]);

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
        aria-label="Search the joints"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={`${id}-${active}`}
        placeholder="Search, or click a joint in the viewport"
        value={typed}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul id={id} role="listbox" aria-label="Joints" tabIndex={-1}>
        {options.map((option, index) => (
          <li
            key={option.node ?? option.text}
            id={`${id}-${index}`}
            role="option"
            class={option.node === undefined ? "extra" : ""}
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={option.choose}
          >
            <span>{option.text}</span>
            <small>{option.aside}</small>
          </li>
        ))}
        {options.length === 0 && <li class="dim">No joint has that in its name.</li>}
      </ul>
    </div>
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
