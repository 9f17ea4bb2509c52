// Keeps the solved motion, and what is measured of it, up to date with the project.
import { computed, signal } from "@preact/signals";

import { Refusal } from "../api/back_end";
import { ask } from "../api/client";
import type { Clip, Contact, Order, Solved } from "../api/types";
import { loadBody, type Body } from "./bodies";
import { timingOf, withEdit, type Timing } from "./contacts";
import { derive } from "./derive";
import { textOf } from "./messages";
import { orderFor, wishFor, type Wish } from "./orders";
import { edit, project, take, workOn } from "./project";
import { viewPart } from "./view";

export interface Motion {
  wish: Wish;
  order: Order;
  character: Body;
  source: Body;
  partner: Body | null;
  solved: Solved;
  timing: Timing;
  /** Why it is shown without the loop that is asked for. */
  loopFault?: string;
}

const wish = computed(() => {
  const { character } = project.value;
  return character && take.value ? wishFor(project.value, character, take.value) : null;
});

async function solve(wanted: Wish): Promise<Motion> {
  const order = await orderFor(wanted);
  const [character, source, partner, solved] = await Promise.all([
    loadBody(wanted.character),
    loadBody(wanted.source),
    wanted.beside ? loadBody(wanted.beside.character) : null,
    ask("solve", { character: wanted.character, order }),
  ]);
  return {
    wish: wanted,
    order,
    character,
    source,
    partner,
    solved,
    timing: timingOf(solved, wanted.settings),
  };
}

function unlooped(wanted: Wish): Wish {
  const settings = { ...wanted.settings, loop: "keep" as const };
  return { ...wanted, settings, beside: wanted.beside && unlooped(wanted.beside) };
}

/** A trim that cannot loop still shows, so that one which can is found by eye. */
export const solving = derive(
  () => wish.value,
  (wanted) =>
    solve(wanted).catch(async (error: unknown): Promise<Motion> => {
      if (!(error instanceof Refusal) || wanted.settings.loop === "keep") throw error;
      return { ...(await solve(unlooped(wanted))), loopFault: textOf(error) };
    }),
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

const compared = viewPart("compared");

/** The clip as it was before the fixes, or before the solver too. */
export const earlier = derive(
  () => {
    if (compared.value === "none" || !motion.value) return null;
    const {
      order,
      wish: { character, settings },
    } = motion.value;
    const isCopy = compared.value === "copy";
    const before = JSON.stringify({ ...settings, fixes: [], fk: settings.fk || isCopy });
    return {
      character,
      order: { ...order, settings: before, contacts: isCopy ? null : order.contacts },
    };
  },
  async (request): Promise<Clip> => (await ask("solve", request)).result,
);

/** Edits show at once, before they are solved. */
export const contacts = computed((): Contact[] => {
  if (!motion.value || motion.value.wish.settings.fk) return [];
  const edited = project.value.work[motion.value.wish.key]?.contacts;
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
    (draft) => (workOn(draft, key).contacts = withEdit(draft.work[key]?.contacts, timing, changed)),
    merges,
  );
}
