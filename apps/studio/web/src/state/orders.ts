// From a clip of the project to what the server solves. The screen and the export both go by it.
import { ask } from "../api/client";
import type { JoinMode } from "../api/stored";
import type { BodyRequest, Order, Settings } from "../api/types";
import { requestFor } from "./bodies";
import { contactsFile, retimed, timingKey, timingOf, type EditedContacts } from "./contacts";
import { settingsOf, takesOf, type Actor, type Project, type Take } from "./project";
import { remembering } from "./remembering";

/** All that decides one clip's result. */
export interface Wish {
  key: string;
  character: BodyRequest;
  /** Of a joined clip, the character. */
  source: BodyRequest;
  clip: number;
  settings: Settings;
  edited?: EditedContacts;
  face?: Order["face"];
  parts?: { wish: Wish; how: JoinMode; blend: number }[];
  beside?: Wish;
  /** Why it cannot be solved, where that is known beforehand. */
  fault?: string;
}

function faultOf(character: Actor, { source: { file }, clip }: Take): string | undefined {
  const fault = character.file.fault ?? file.fault;
  if (fault) return `${fault}. Drop it on this page, and its work goes on.`;
  return (
    clip.isGone && `${file.name} no longer has the take “${clip.take}”. Drop an export that has it.`
  );
}

function takeIn(of: Project, key: string | undefined): Take | undefined {
  const source = key && of.sources.find(({ clips }) => clips.some((clip) => clip.key === key));
  return source ? takesOf(source).find((one) => one.key === key) : undefined;
}

function soloWish(of: Project, character: Actor, wanted: Take): Wish {
  const { contacts, face } = of.work[wanted.key] ?? {};
  const faceFile = face && of.sources.find(({ key }) => key === face.source)?.file.id;
  const parts = wanted.parts?.flatMap(({ clip, how, blend }) => {
    const part = takeIn(of, clip);
    return part ? [{ wish: soloWish(of, character, part), how, blend }] : [];
  });
  return {
    key: wanted.key,
    character: requestFor(character),
    source: requestFor(parts ? character : wanted.source, character),
    clip: wanted.clip.index,
    settings: settingsOf(of, wanted),
    edited: contacts,
    face: faceFile === undefined ? undefined : { file: faceFile, offset: face?.offset },
    parts,
    fault: parts ? parts.find(({ wish }) => wish.fault)?.wish.fault : faultOf(character, wanted),
  };
}

export function wishFor(of: Project, character: Actor, wanted: Take): Wish {
  const wish = soloWish(of, character, wanted);
  const other = takeIn(of, of.work[wanted.key]?.beside);
  if (!of.partner || !other) return wish;
  // The two share their timing, and nothing that was set for one body.
  const settings = { ...wish.settings, fixes: [], chains: [] };
  const beside = { ...soloWish(of, of.partner, other), settings, edited: undefined };
  return { ...wish, beside, fault: wish.fault ?? beside.fault };
}

async function detectingOrder({
  source,
  clip,
  settings,
  face,
  parts,
  beside,
  fault,
}: Wish): Promise<Order> {
  if (fault) throw new Error(fault);
  const joined = parts?.map(async ({ wish, how, blend }) => ({
    ...(await orderFor(wish)),
    how,
    blend,
  }));
  return {
    ...(joined ? { parts: await Promise.all(joined) } : { source, clip }),
    settings: JSON.stringify(settings),
    contacts: null,
    face,
    beside: beside && { character: beside.character, order: await orderFor(beside) },
  };
}

const KEPT_RETIMINGS = 200;

const retime = remembering(KEPT_RETIMINGS, async ([wish, edited]: [Wish, EditedContacts]) => {
  const detected = await ask("solve", {
    character: wish.character,
    order: await detectingOrder(wish),
  });
  return retimed(edited, timingOf(detected, wish.settings), detected.contacts);
});

/** The edited contacts in the clip's present timing. */
export async function contactsOf(wish: Wish): Promise<EditedContacts | undefined> {
  const { edited, settings } = wish;
  if (!edited || settings.fk) return undefined;
  if (edited.timing.key === timingKey(settings)) return edited;
  // Fixes do not change what is detected, so dragging one need not detect again.
  return retime([{ ...wish, settings: { ...settings, fixes: [] } }, edited]);
}

export async function orderFor(wish: Wish): Promise<Order> {
  const [order, edited] = [await detectingOrder(wish), await contactsOf(wish)];
  return edited ? { ...order, contacts: contactsFile(edited) } : order;
}
