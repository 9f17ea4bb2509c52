// Keeps the solved motion, and what is measured of it, up to date with the project.
import { computed, signal } from "@preact/signals";

import { ask } from "../api/client";
import type { BodyRequest, Clip, ClipInfo, Contact, Order, Settings, Solved } from "../api/types";
import { loadBody, requestFor, type Body } from "./bodies";
import {
  contactsFile,
  retimed,
  timingKey,
  timingOf,
  withEdit,
  type EditedContacts,
  type Timing,
} from "./contacts";
import { derive } from "./derive";
import { edit, project, settingsOf, take, type Actor, type Project, type Take } from "./project";
import { viewPart } from "./view";

/** All that decides one clip's result. */
export interface Wish {
  key: string;
  character: BodyRequest;
  source: BodyRequest;
  clip: ClipInfo;
  settings: Settings;
  edited?: EditedContacts;
}

export interface Motion {
  wish: Wish;
  order: Order;
  character: Body;
  source: Body;
  solved: Solved;
  timing: Timing;
}

export function wishFor(of: Project, character: Actor, wanted: Take): Wish {
  return {
    key: wanted.key,
    character: requestFor(character),
    source: requestFor(wanted.source, character),
    clip: wanted.clip,
    settings: settingsOf(of, wanted),
    edited: of.contacts[wanted.key],
  };
}

/** The screen and the export both go through here. */
export async function orderFor({
  character,
  source,
  clip,
  settings,
  edited,
}: Wish): Promise<Order> {
  const order = { source, clip: clip.index, settings: JSON.stringify(settings), contacts: null };
  if (!edited || settings.fk) return order;
  if (edited.timing.key === timingKey(settings))
    return { ...order, contacts: contactsFile(edited) };
  const detected = await ask("solve", { character, order });
  const timing = timingOf(detected, settings, clip);
  return { ...order, contacts: contactsFile(retimed(edited, timing, detected.contacts)) };
}

const wish = computed(() => {
  const { character } = project.value;
  return character && take.value ? wishFor(project.value, character, take.value) : null;
});

export const solving = derive(
  () => wish.value,
  async (wanted): Promise<Motion> => {
    const [character, source] = await Promise.all([
      loadBody(wanted.character),
      loadBody(wanted.source),
    ]);

    const order = await orderFor(wanted);
    const solved = await ask("solve", { character: wanted.character, order });
    const timing = timingOf(solved, wanted.settings, wanted.clip);
    return {
      wish: wanted,
      order,
      character,
      source,
      solved,
      timing,
    };
  },
);

/** Null while the last attempt has failed, as an older motion is not what would be exported. */
export const motion = computed(() => (solving.error.value ? null : solving.value.value));

/** The motion, once no newer one is on its way. */
const settled = computed(() => (solving.busy.value ? null : motion.value));

/** The order whose skin the user has asked to measure. */
const skinOrder = signal<Order | null>(null);

export function measureSkin(): void {
  skinOrder.value = settled.value?.order ?? null;
}

/** Waits for a slider to rest, so as not to slow the next solve. */
const REST_MS = 250;

export const quality = derive(
  () => {
    if (!motion.value) return null;
    const {
      order,
      wish: { character },
    } = motion.value;
    return { character, order, withSkin: skinOrder.value === order };
  },
  (request) => ask("figures", request),
  REST_MS,
);

const showsHandGoals = viewPart("handGoals");

/** The clip with both hands under full IK, and nothing else to move them. */
export const handGoals = derive(
  () => {
    if (!showsHandGoals.value || !motion.value) return null;
    const {
      order,
      wish: { character, settings },
    } = motion.value;
    const reaching = { ...settings, fk: false, hand_ik: { left: 1, right: 1 }, touch: 0, avoid: 0 };
    return { character, order: { ...order, settings: JSON.stringify(reaching) } };
  },
  async (request): Promise<Clip> => (await ask("solve", request)).result,
  REST_MS,
);

/** Edits show at once, before they are solved. */
export const contacts = computed((): Contact[] => {
  if (!motion.value || motion.value.wish.settings.fk) return [];
  const edited = project.value.contacts[motion.value.wish.key];
  return edited?.timing.key === motion.value.timing.key
    ? edited.contacts
    : motion.value.solved.contacts;
});

export function setContacts(label: string, changed: Contact[], merges = false): void {
  if (!motion.value) return;
  const {
    timing,
    wish: { key },
  } = motion.value;
  edit(
    label,
    (draft) => (draft.contacts[key] = withEdit(draft.contacts[key], timing, changed)),
    merges,
  );
}
