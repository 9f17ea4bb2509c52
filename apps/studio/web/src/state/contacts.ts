// Edited contacts, and how they follow a change of the clip's timing.
import type { Contact, Settings, Solved } from "../api/types";

/** How the frames of a result lie in its source. */
export interface Timing {
  /** Of the settings that decide the rest. */
  key: string;
  fps: number;
  frames: number;
  /** The source's seconds at frame 0, and from one frame to the next. */
  start: number;
  step: number;
  mirror: boolean;
}

export interface EditedContacts {
  timing: Timing;
  contacts: Contact[];
  /** The edits in other timings, oldest first. They still hold where this one has no frames. */
  earlier?: EditedContacts[];
}

export function timingKey({ trim, loop, speed, fps, mirror }: Settings): string {
  return JSON.stringify([trim, loop, speed, fps, mirror]);
}

export function timingUnder(
  settings: Settings,
  fps: number,
  frames: number,
  start: number,
): Timing {
  return {
    key: timingKey(settings),
    fps,
    frames,
    start,
    step: settings.speed / fps,
    mirror: settings.mirror,
  };
}

export function timingOf({ result, firstFrame, sourceFps }: Solved, settings: Settings): Timing {
  return timingUnder(settings, result.fps, result.frames, firstFrame / sourceFps);
}

function onOtherSide(limb: string): string {
  return limb.replace(/^(left|right)/, (side) => (side === "left" ? "right" : "left"));
}

/** The edits at the same moments in another timing. Beyond their own frames, `detected` holds. */
function laidOver(detected: Contact[], edited: EditedContacts, timing: Timing): Contact[] {
  const old = edited.timing;
  const moved = (frame: number): number =>
    Math.round((old.start + frame * old.step - timing.start) / timing.step);
  const within = (contacts: Contact[], first: number, last: number): Contact[] =>
    contacts
      .map((one) => ({ ...one, first: Math.max(one.first, first), last: Math.min(one.last, last) }))
      .filter((one) => one.first <= one.last);
  const carried = edited.contacts.map((one) => ({
    ...one,
    limb: old.mirror === timing.mirror ? one.limb : onOtherSide(one.limb),
    first: moved(one.first),
    last: moved(one.last),
  }));
  const end = timing.frames - 1;
  return [
    ...within(detected, 0, moved(0) - 1),
    ...within(carried, 0, end),
    ...within(detected, moved(old.frames - 1) + 1, end),
  ];
}

/** All the edits in `timing`, each over those before it. */
export function retimed(
  edited: EditedContacts,
  timing: Timing,
  detected: Contact[],
): EditedContacts {
  const layers = [...(edited.earlier ?? []), edited];
  const contacts = layers.reduce((under, layer) => laidOver(under, layer, timing), detected);
  return { timing, contacts };
}

/** `contacts` as the newest edit, without forgetting what `old` says of other frames. */
export function withEdit(
  old: EditedContacts | undefined,
  timing: Timing,
  contacts: Contact[],
): EditedContacts {
  const layers = old
    ? [...(old.earlier ?? []), { timing: old.timing, contacts: old.contacts }]
    : [];
  return { timing, contacts, earlier: layers.filter((layer) => layer.timing.key !== timing.key) };
}

export function contactsFile({ timing, contacts }: EditedContacts): string {
  return JSON.stringify({ clips: { clip: { fps: timing.fps, contacts } } });
}
