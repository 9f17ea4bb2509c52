// The page of `understudy stream`, which only shows.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { showLive } from "../scene/live_scene";
import { followStream, hasEnded, live, liveBody } from "../state/live";
import { attempt, withControls } from "../state/messages";
import { countOf } from "./controls";
import { Messages } from "./status";

function LiveStatus(): JSX.Element {
  const { frames = 0, fault = "" } = live.value ?? {};
  const [state, text] = hasEnded.value
    ? ["idle", `The stream has ended after ${countOf(frames, "frame")}`]
    : fault
      ? ["failed", withControls(fault)]
      : frames > 0
        ? ["solved", `Live: ${countOf(frames, "frame")}`]
        : ["busy", "Waiting for a VMC sender…"];
  return (
    <footer class="status-line">
      <span role="status" aria-live="off" data-state={state}>
        {text}
      </span>
    </footer>
  );
}

export function LiveApp(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    void followStream();
    attempt("", async () => {
      if (canvas.current) showLive(canvas.current, await liveBody());
    });
  }, []);
  return (
    <>
      <header class="top-bar">
        <h1>
          <img src="icon.svg" alt="" />
          Understudy
        </h1>
      </header>
      <main class="live">
        <section class="viewport">
          <canvas ref={canvas} tabIndex={0} aria-label="Viewport" />
        </section>
      </main>
      <LiveStatus />
      <Messages />
    </>
  );
}
