// The contact spans of each foot, to drag, add and delete.
import { computed, signal } from "@preact/signals";
import { Plus, RotateCcw, Trash2 } from "lucide-preact";
import type { JSX } from "preact";

import type { Contact, Side } from "../api/types";
import { lastFrame, wholeFrame } from "../state/playback";
import { edit, project, workOn } from "../state/project";
import { inWords } from "../state/slots";
import { contacts, motion, setContacts } from "../state/solving";
import { IconButton } from "./controls";
import { drag, frameAt, percentOf, withinClip } from "./time_axis";

interface Limb {
  name: string;
  title: string;
  side: Side;
  parts: Contact["part"][];
}

/** The source's feet, and its hands if they touch the floor. */
export const limbs = computed((): Limb[] => {
  const rig = motion.value?.source.rig;
  if (!rig) return [];
  const feet = rig.feet.map(({ limb, side, hasHeel }): Limb => {
    const title = rig.plan === "biped" ? inWords(`${side}Foot`) : inWords(limb);
    return { name: limb, title, side, parts: hasHeel ? ["heel", "ball"] : ["ball"] };
  });
  const hands = rig.chains
    .filter(({ name }) => contacts.value.some(({ limb, part }) => limb === name && part === "palm"))
    .map(({ name, side }): Limb => ({
      name,
      title: inWords(`${side}Hand`),
      side,
      parts: ["palm"],
    }));
  return [...feet, ...hands];
});

/** The index of the span that has the focus. */
const focused = signal(-1);
const isFk = computed(() => project.value.settings.fk);

function addContact(limb: Limb, part: Contact["part"], first: number): void {
  const last = withinClip(first + Math.round(0.2 * (motion.value?.timing.fps ?? 0)));
  setContacts("Add a contact", [
    ...contacts.value,
    { limb: limb.name, part, first, last, height: 0 },
  ]);
}

function deleteContact(index: number): void {
  focused.value = -1;
  setContacts("Delete a contact", contacts.value.toSpliced(index, 1));
}

type Grip = "first" | "last" | "both";

function moveContact(
  index: number,
  from: Contact,
  grip: Grip,
  frames: number,
  merges: boolean,
): void {
  const whole = Math.max(-from.first, Math.min(frames, lastFrame.value - from.last));
  const ends = {
    first: { first: Math.min(withinClip(from.first + frames), from.last) },
    last: { last: Math.max(withinClip(from.last + frames), from.first) },
    both: { first: from.first + whole, last: from.last + whole },
  }[grip];
  const now = contacts.value[index];
  const moved = { ...from, ...ends };
  if (now && (now.first !== moved.first || now.last !== moved.last)) {
    setContacts("Move a contact", contacts.value.with(index, moved), merges);
  }
}

function Span({
  limb,
  contact,
  index,
}: {
  limb: Limb;
  contact: Contact;
  index: number;
}): JSX.Element {
  const label = `${limb.title}, ${contact.part}: frames ${contact.first} to ${contact.last}`;
  return (
    <button
      class={`span ${limb.side}`}
      title={label}
      aria-label={label}
      style={{ left: percentOf(contact.first), width: percentOf(contact.last + 1 - contact.first) }}
      onFocus={() => (focused.value = index)}
      onBlur={() => (focused.value = -1)}
      onDblClick={(event) => event.stopPropagation()}
      onPointerDown={(press) => {
        const grip = ((press.target as HTMLElement).dataset.grip ?? "both") as Grip;
        const start = frameAt(press);
        press.currentTarget.focus();
        drag(press, (event) => moveContact(index, contact, grip, frameAt(event) - start, true));
      }}
      onKeyDown={(event) => {
        const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        const grip = event.shiftKey ? "last" : event.altKey ? "first" : "both";
        if (frames) moveContact(index, contact, grip, frames, false);
        else if (event.key === "Delete" || event.key === "Backspace") deleteContact(index);
        else return;
        event.preventDefault();
      }}
    >
      <i data-grip="first" />
      <i data-grip="last" />
    </button>
  );
}

export function Lane({ limb, part }: { limb: Limb; part: Contact["part"] }): JSX.Element {
  return (
    <div
      class={`lane ${part}`}
      onDblClick={(event) => !isFk.value && addContact(limb, part, frameAt(event))}
    >
      {contacts.value.map(
        (contact, index) =>
          contact.limb === limb.name &&
          contact.part === part && <Span key={index} {...{ limb, contact, index }} />,
      )}
    </div>
  );
}

export function LaneLabel({ limb }: { limb: Limb }): JSX.Element {
  return (
    <div class={`limb ${limb.side}`}>
      <span title={limb.title}>{limb.title}</span>
      <div>
        {limb.parts.map((part) => (
          <button
            key={part}
            aria-label={`Add a contact: ${limb.title}, ${part}`}
            title="Add a contact at the playhead, or double-click the lane"
            disabled={isFk.value}
            onClick={() => addContact(limb, part, wholeFrame.value)}
          >
            {part}
            <Plus />
          </button>
        ))}
      </div>
    </div>
  );
}

export function ContactActions(): JSX.Element {
  const key = motion.value?.wish.key ?? "";
  const isEdited = project.value.work[key]?.contacts !== undefined;
  return (
    // A press here leaves the focus on the span.
    <div class="contact-actions" onMouseDown={(event) => event.preventDefault()}>
      {isEdited && <small>Contacts edited</small>}
      <IconButton
        icon={RotateCcw}
        label="Detect the contacts again"
        disabled={!isEdited}
        onClick={() =>
          edit("Detect the contacts", (draft) => (workOn(draft, key).contacts = undefined))
        }
      />
      <IconButton
        icon={Trash2}
        label="Delete the contact"
        hint="Del"
        disabled={focused.value < 0}
        onClick={() => deleteContact(focused.value)}
      />
    </div>
  );
}
