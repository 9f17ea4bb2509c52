import { Check, Info, TriangleAlert, X } from "lucide-preact";
import type { JSX } from "preact";

import { activity, dismiss, dismissAll, messages } from "../state/messages";
import { motion, quality, solving } from "../state/solving";
import { setView } from "../state/view";
import { countOf, IconButton } from "./controls";

function statusNow(): [state: string, text: string] {
  if (activity.value) return ["busy", activity.value];
  if (solving.busy.value) return ["busy", "Solving…"];
  if (solving.error.value) return ["failed", "Not solved"];
  if (motion.value?.loopFault) return ["failed", "Not looped"];
  if (!motion.value) return ["idle", "Ready"];
  const { solved, wish } = motion.value;
  const what = `${countOf(solved.result.frames, "frame")} in ${Math.ceil(solved.milliseconds)} ms`;
  return ["solved", wish.settings.fk ? `FK only: ${what}` : `Solved ${what}`];
}

export function StatusLine(): JSX.Element {
  const [state, text] = statusNow();
  const over = quality.value.value?.figures.filter(({ passes }) => !passes).length;
  const notes = motion.value?.solved.notes.length ?? 0;
  const showQuality = (): void => setView({ page: "animate", panel: "quality" });
  return (
    <footer class="status-line">
      <span role="status" data-state={state}>
        {text}
      </span>
      {over !== undefined && (
        <button class={over > 0 ? "warning" : ""} onClick={showQuality}>
          {over > 0 ? `${countOf(over, "figure")} over the limit` : "All figures within limits"}
        </button>
      )}
      {notes > 0 && <button onClick={showQuality}>{countOf(notes, "note")}</button>}
      <a href="licences.txt" target="_blank" rel="noreferrer">
        Licences
      </a>
    </footer>
  );
}

export function Messages(): JSX.Element {
  return (
    <div class="messages" aria-live="polite">
      {messages.value.length > 2 && (
        <button onClick={dismissAll}>Dismiss all {messages.value.length}</button>
      )}
      {messages.value.map((message) => (
        <div
          key={message.text}
          class={`message ${message.kind}`}
          role={message.kind === "error" ? "alert" : undefined}
        >
          {message.kind === "error" ? (
            <TriangleAlert />
          ) : message.kind === "note" ? (
            <Info />
          ) : (
            <Check />
          )}
          <p>{message.text}</p>
          {message.action && (
            <button
              onClick={() => {
                dismiss(message);
                message.action?.run();
              }}
            >
              {message.action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(message)} />
        </div>
      ))}
    </div>
  );
}
