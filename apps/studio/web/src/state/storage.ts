// Brings a tab back over a reload: to its project, its view and its steps of undo.
import { batch } from "@preact/signals";

import { ask } from "../api/client";
import type { Saved } from "../api/stored";
import { frame, playing } from "./playback";
import { future, past, project, type Project, type Step } from "./project";
import { isSaved, saved, savedProject, show } from "./saving";
import { server } from "./server";
import { view, type View } from "./view";

const KEY = "understudy-tab";
const VERSION = 1;

interface Tab {
  version: number;
  /** Files go by numbers that hold for one run of the server. */
  run: string;
  saved: Saved;
  isSaved: boolean;
  project: Project;
  past: Step[];
  future: Step[];
  view: View;
  frame: number;
  playing: boolean;
}

/** Letters. Browsers keep about five million for a tab. */
const ROOM = 2e6;

function store(): void {
  const steps = Math.floor(ROOM / JSON.stringify(project.peek()).length / 2);
  const last = (list: Step[]): Step[] => list.slice(Math.max(0, list.length - steps));
  const tab: Tab = {
    version: VERSION,
    run: server.run,
    saved: saved.peek(),
    isSaved: isSaved(),
    project: project.peek(),
    past: last(past.peek()),
    future: last(future.peek()),
    view: view.peek(),
    frame: frame.peek(),
    playing: playing.peek(),
  };
  try {
    sessionStorage.setItem(KEY, JSON.stringify(tab));
  } catch {
    // The project is in its file; only the view and the steps of undo are lost.
  }
}

function read(): Tab | null {
  try {
    const tab = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Tab | null;
    // Else a copy of this tab would start from it too.
    sessionStorage.removeItem(KEY);
    return tab?.version === VERSION && tab.run === server.run ? tab : null;
  } catch {
    return null;
  }
}

/** Opens what this tab had, or else the project to go on with. Says whether the tab is a new one. */
export async function resume(): Promise<boolean> {
  const tab = read();
  addEventListener("pagehide", store);
  const onDisk = tab && (await ask("projects", {})).find(({ id }) => id === tab.saved.id);
  const isOutdated = tab?.isSaved && tab.saved.id !== "" && onDisk?.revision !== tab.saved.revision;
  if (tab && !isOutdated) {
    batch(() => {
      [project.value, past.value, future.value] = [tab.project, tab.past, tab.future];
      [saved.value, savedProject.value] = [tab.saved, tab.isSaved ? tab.project : null];
      [view.value, frame.value, playing.value] = [tab.view, tab.frame, tab.playing];
    });
    return false;
  }
  const id = onDisk?.id ?? server.resume;
  if (id !== null) await show(() => ask("project", { id }));
  return !onDisk;
}
