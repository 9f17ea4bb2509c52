// The keyboard, and the dialog that lists it.
import type { JSX } from "preact";

import { chosen } from "../state/fixes";
import { goTo, stepBy, togglePlaying, wholeFrame } from "../state/playback";
import { canExport, project, redo, selectNeighbour, setFk, undo } from "../state/project";
import { picking } from "../state/rig_edits";
import { quality } from "../state/solving";
import { dialog, reframes, setView, view } from "../state/view";
import { Dialog } from "./controls";

function goToMarker(direction: 1 | -1): void {
  const ahead = quality.value.value?.extremes.filter(
    (at) => direction * (at - wholeFrame.value) > 0,
  );
  const next = ahead?.at(direction === 1 ? 0 : -1);
  if (next !== undefined) goTo(next);
}

/** As shown, what they do, and the action for each name that `nameOf` gives. */
const SHORTCUTS: [string, string, Record<string, () => unknown>][] = [
  ["Space", "Play or pause", { " ": togglePlaying }],
  [
    "← →",
    "Step a frame; with Shift, ten",
    {
      arrowleft: () => stepBy(-1),
      arrowright: () => stepBy(1),
      "shift arrowleft": () => stepBy(-10),
      "shift arrowright": () => stepBy(10),
    },
  ],
  ["Home End", "First or last frame", { home: () => goTo(0), end: () => goTo(Infinity) }],
  [", .", "Previous or next extreme pose", { ",": () => goToMarker(-1), ".": () => goToMarker(1) }],
  [
    "↑ ↓",
    "Previous or next clip",
    { arrowup: () => selectNeighbour(-1), arrowdown: () => selectNeighbour(1) },
  ],
  ["K", "FK or solved", { k: () => setFk(!project.value.settings.fk) }],
  [
    "S B",
    "Show the source; the skeleton",
    {
      s: () => setView({ source: !view.value.source }),
      b: () => setView({ skeleton: !view.value.skeleton }),
    },
  ],
  [
    "G R",
    "Fix a joint: move it, turn it",
    {
      g: () => setView({ page: "animate", panel: "fix", fixTool: "move" }),
      r: () => setView({ page: "animate", panel: "fix", fixTool: "turn" }),
    },
  ],
  ["T", "Motion trails", { t: () => setView({ trails: !view.value.trails }) }],
  ["F", "Fit the view", { f: () => reframes.value++ }],
  [
    "1 2 3 4",
    "Animate, Character, Reference pose, Library",
    {
      1: () => setView({ page: "animate" }),
      2: () => setView({ page: "mapping" }),
      3: () => setView({ page: "pose" }),
      4: () => setView({ page: "library" }),
    },
  ],
  ["Ctrl+Z Ctrl+Y", "Undo, redo", { "ctrl z": undo, "ctrl y": redo, "ctrl shift z": redo }],
  ["Ctrl+E", "Export", { "ctrl e": () => canExport.value && (dialog.value = "export") }],
  ["?", "This list", { "?": () => (dialog.value = "keys") }],
  ["← → Del", "On a contact: move or delete it; Shift moves its end, Alt its start", {}],
  ["Alt+arrows + −", "On the viewport: orbit, zoom", {}],
];
const ACTIONS = new Map(SHORTCUTS.flatMap(([, , actions]) => Object.entries(actions)));

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // Some layouts need Shift for a digit or a sign.
  const shift = shiftKey && /^[a-z]/i.test(key) ? "shift " : "";
  return `${ctrlKey || metaKey ? "ctrl " : ""}${shift}${key.toLowerCase()}`;
}

/** Whether the focused control has its own use for the key. */
function isTaken({ target, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("select")) return !ctrlKey && !metaKey;
  if (target.matches("[type=range]")) return /^(Arrow|Home|End)/.test(key);
  return (
    key === " " &&
    !wasClicked &&
    target.matches("button:not(.clip, .span), summary, [type=checkbox]")
  );
}

/** After a click on a button, Space still plays; after Tab to one, it presses it. */
let wasClicked = false;

export function listenToKeys(): void {
  addEventListener("pointerdown", () => (wasClicked = true));
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") wasClicked = false;
    if (event.key === "Escape") picking.value = chosen.value = null;
    const action = ACTIONS.get(nameOf(event));
    if (!action || dialog.value || event.defaultPrevented || event.altKey || isTaken(event)) return;
    event.preventDefault();
    action();
  });
}

export function KeysDialog(): JSX.Element {
  return (
    <Dialog title="Keys">
      <dl class="keys scroll">
        {SHORTCUTS.map(([keys, what]) => (
          <div key={keys}>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{what}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
