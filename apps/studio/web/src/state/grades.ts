// The quality of every clip, measured one after another while the library is in view.
import { computed, effect, signal } from "@preact/signals";

import { ask } from "../api/client";
import type { QualityFigure } from "../api/types";
import { textOf } from "./messages";
import { orderFor, wishFor, type Wish } from "./orders";
import { project, takes } from "./project";
import { page } from "./view";

export interface Grade {
  /** The figure that has used most of its limit, and how much: above 1 it is over. */
  worst?: QualityFigure;
  share: number;
  over: number;
  fault?: string;
}

async function gradeOf(wish: Wish): Promise<Grade> {
  try {
    const request = { character: wish.character, order: await orderFor(wish), withSkin: false };
    const { figures } = await ask("figures", request);
    const shareOf = (one?: QualityFigure): number => (one?.limit ? one.value / one.limit : 0);
    const [worst] = figures.toSorted((a, b) => shareOf(b) - shareOf(a));
    return { worst, share: shareOf(worst), over: figures.filter(({ passes }) => !passes).length };
  } catch (error) {
    return { share: Number.MAX_VALUE, over: 0, fault: textOf(error) };
  }
}

/** By the key of a take. */
const wishes = computed(() => {
  if (page.value !== "library") return [];
  const { character } = project.value;
  return takes.value.flatMap((one) => {
    const wish = character && wishFor(project.value, character, one);
    return wish ? [{ wish, text: JSON.stringify(wish) }] : [];
  });
});

const measured = new Map<string, { text: string; grade: Grade }>();
/** A copy of that, as the table last took it. */
const published = signal(new Map(measured));

/** Only those that hold for the project as it is now. */
export const grades = computed(() => {
  const current = new Map<string, Grade>();
  for (const { wish, text } of wishes.value) {
    const known = published.value.get(wish.key);
    if (known?.text === text) current.set(wish.key, known.grade);
  }
  return current;
});

/** The table is sorted anew no more often than this. */
const ROUND_MS = 400;
let isMeasuring = false;

async function measureAll(): Promise<void> {
  isMeasuring = true;
  let shown = performance.now();
  for (;;) {
    const next = wishes.peek().find(({ wish, text }) => measured.get(wish.key)?.text !== text);
    if (!next) break;
    measured.set(next.wish.key, { text: next.text, grade: await gradeOf(next.wish) });
    if (performance.now() - shown < ROUND_MS) continue;
    shown = performance.now();
    published.value = new Map(measured);
  }
  isMeasuring = false;
  published.value = new Map(measured);
}

effect(() => {
  if (wishes.value.length > 0 && !isMeasuring)
    queueMicrotask(() => void (isMeasuring || measureAll()));
});
