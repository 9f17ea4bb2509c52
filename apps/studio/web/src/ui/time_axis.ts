// Between frames and places on the timeline, where each frame has a cell of equal width.
import { lastFrame } from "../state/playback";
import { endGesture } from "../state/project";

export function percentOf(frames: number): string {
  return `${(100 * frames) / (lastFrame.value + 1)}%`;
}

export function withinClip(frame: number): number {
  return Math.max(0, Math.min(frame, lastFrame.value));
}

/** The frame under the pointer, for an event on the axis. */
export function frameAt({ clientX, target }: MouseEvent): number {
  const axis = (target as Element).closest(".axis")?.getBoundingClientRect();
  return axis
    ? withinClip(Math.floor(((clientX - axis.left) / axis.width) * (lastFrame.value + 1)))
    : 0;
}

/** Follows the pointer from `press` until it is let go. What it edits is one step of undo. */
export function drag(press: PointerEvent, onMove: (event: PointerEvent) => void): void {
  const element = press.currentTarget as HTMLElement;
  const listening = new AbortController();
  element.setPointerCapture(press.pointerId);
  element.addEventListener("pointermove", onMove, { signal: listening.signal });
  element.addEventListener(
    "lostpointercapture",
    () => {
      listening.abort();
      endGesture();
    },
    { once: true },
  );
}
