// How the work is looked at. None of it changes an export.
import { computed, signal, type ReadonlySignal } from "@preact/signals";

export type Page = "animate" | "library" | "mapping" | "pose";
export type Role = "character" | "source";

const FIRST_VIEW = {
  page: "animate" as Page,
  /** Whose mapping or pose is edited. */
  role: "character" as Role,
  panel: "settings" as "settings" | "clip" | "fix" | "scene" | "quality",
  /** Which clips a setting is changed for. */
  scope: "all" as "all" | "clip",
  fixTool: "move" as "move" | "turn",
  fixRange: "clip" as "clip" | "frames",
  /** What is drawn as a ghost: the clip without its fixes, or as a plain copy of rotations. */
  compared: "none" as "none" | "unfixed" | "copy",
  trails: false,
  supports: true,
  angle: "orbit" as "orbit" | "front" | "side",
  follow: true,
  source: true,
  /** Metres between the source and the character; null is `fittingOffset`. */
  offset: null as number | null,
  skeleton: false,
  footprints: true,
  rootPath: false,
  handGoals: false,
  prop: "none" as "none" | "left" | "right",
  turntable: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  mirrorEdits: true,
  speed: 1,
};
export type View = typeof FIRST_VIEW;

export const view = signal(FIRST_VIEW);

export function setView(change: Partial<View>): void {
  view.value = { ...view.peek(), ...change };
}

/** For those who need to know of one part only. */
export function viewPart<Key extends keyof View>(key: Key): ReadonlySignal<View[Key]> {
  return computed(() => view.value[key]);
}

export const page = viewPart("page");
export const role = viewPart("role");
/** What keeps the two bodies apart, as the scene has measured them. */
export const fittingOffset = signal(1.2);
export const dialog = signal<"export" | "keys" | "projects" | "characters" | null>(null);
/** Counts the requests to fit the camera to the bodies. */
export const reframes = signal(0);
