// The viewport's share of the colours in styles/base.css.
import { Color } from "three";

import type { Side } from "../api/types";

export const BACKGROUND = new Color("#23262d");
export const ACCENT = new Color("#86a5ff");
export const HIGHLIGHT = new Color("#ffffff");
export const WARNING = new Color("#f3c05a");
export const UNMAPPED = new Color("#3f4a63");
export const SOURCE = new Color("#6c7a94");
export const SIDES: Record<Side, Color> = {
  left: new Color("#f08d73"),
  right: new Color("#4fc6c9"),
  centre: new Color("#c9d0dc"),
};
export const AXES = { x: "#ff6b6b", y: "#7bdc7b", z: "#6ba4ff" };
