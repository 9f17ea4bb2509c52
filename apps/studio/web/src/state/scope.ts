// Whether a setting is changed for all clips, or for the selected one alone.
import { computed } from "@preact/signals";

import type { Settings } from "../api/types";
import { draftOf, sharing } from "./plain_data";
import { edit, editWork, project, take } from "./project";
import { viewPart } from "./view";

const scope = viewPart("scope");
const own = computed(() => project.value.work[take.value?.key ?? ""]?.settings);

export const settingsInScope = computed((): Settings => ({
  ...project.value.settings,
  ...(scope.value === "clip" && own.value),
}));

/** A clip keeps only those that differ from the project's, so that it follows the others. */
export function editSettings(
  label: string,
  change: (settings: Settings) => void,
  merges = false,
): void {
  if (scope.value === "all") {
    edit(label, ({ settings }) => change(settings), merges);
    return;
  }
  const [common, changed] = [project.value.settings, draftOf(settingsInScope.value)];
  change(changed);
  const differing = Object.entries(sharing(common, changed)).filter(
    ([key, value]) => value !== common[key as keyof Settings],
  );
  editWork(label, (work) => (work.settings = Object.fromEntries(differing)), merges);
}

/** Those of `keys` that the selected clip has for itself. */
export function ownAmong(keys: (keyof Settings)[]): (keyof Settings)[] {
  return keys.filter((key) => own.value?.[key] !== undefined);
}

export function followAll(keys: (keyof Settings)[]): void {
  editWork("Use the settings of all clips", (work) => {
    const kept = Object.entries(work.settings ?? {}).filter(
      ([key]) => !keys.includes(key as keyof Settings),
    );
    work.settings = Object.fromEntries(kept);
  });
}
