// Keeps the work over a reload.
import { batch, effect } from "@preact/signals";

import { frame, playing } from "./playback";
import { future, isEmpty, past, project, type Project, type Step } from "./project";
import { server } from "./server";
import { view, type View } from "./view";

const KEY = "understudy-studio";
const VERSION = 1;

interface Stored {
  version: number;
  /** Files go by numbers that hold for one run of the server. */
  run: string;
  project: Project;
  past: Step[];
  future: Step[];
  view: View;
  frame: number;
  playing: boolean;
}

function store(): void {
  // The history goes first where the browser's quota is short.
  for (const steps of [Infinity, 10, 0]) {
    const last = (list: Step[]): Step[] => list.slice(Math.max(0, list.length - steps));
    const stored: Stored = {
      version: VERSION,
      run: server.run,
      project: project.peek(),
      past: last(past.peek()),
      future: last(future.peek()),
      view: view.peek(),
      frame: frame.peek(),
      playing: playing.peek(),
    };
    try {
      localStorage.setItem(KEY, JSON.stringify(stored));
      return;
    } catch {
      continue;
    }
  }
}

function read(): Stored | null {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "null") as Stored | null;
    return stored?.version === VERSION && stored.run === server.run ? stored : null;
  } catch {
    return null;
  }
}

/** Brings back what an earlier page of this run has left, and says whether there was any. */
export function keepWork(): boolean {
  const stored = read();
  if (stored) {
    batch(() => {
      project.value = stored.project;
      past.value = stored.past;
      future.value = stored.future;
      view.value = stored.view;
      frame.value = stored.frame;
      playing.value = stored.playing;
    });
  }
  addEventListener("pagehide", store);
  effect(() => {
    const timer = setTimeout(store, 1000, project.value, view.value);
    return () => clearTimeout(timer);
  });
  return !isEmpty.value || future.value.length > 0;
}
