// All the clips with their quality. Only the rows in view are in the page.
import { computed, signal } from "@preact/signals";
import { Check, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { chooseClips, chosenTakes, exportScope } from "../state/exporting";
import { grades, type Grade } from "../state/grades";
import { showFrameOf } from "../state/playback";
import { canExport, project, select, take, takes, type Take } from "../state/project";
import { inWords } from "../state/slots";
import { dialog, setView } from "../state/view";
import { countOf } from "./controls";
import { amount } from "./quality_panel";

/** Pixels, as in library.css. */
const ROW_HEIGHT = 30;
const SPARE_ROWS = 6;

function secondsOf({ clip, parts }: Take): number {
  return parts || clip.isGone ? 0 : (clip.frames - 1) / clip.fps;
}

function fileOf({ source, parts }: Take): string {
  return parts ? `Joined, ${countOf(parts.length, "part")}` : source.file.name;
}

function ownOf({ key }: Take): string {
  const { settings: { fixes = [], ...others } = {}, contacts } = project.value.work[key] ?? {};
  const own = [
    fixes.length > 0 && `${fixes.length} ${fixes.length === 1 ? "fix" : "fixes"}`,
    contacts && "contacts",
    ...Object.keys(others).map((name) => inWords(name).toLowerCase()),
  ];
  return own.filter(Boolean).join(", ");
}

/** What each sorts by. The worst and the longest come first. */
const COLUMNS = {
  Clip: (one: Take) => one.label,
  File: fileOf,
  Length: (one: Take) => -secondsOf(one),
  Quality: (one: Take) => -(grades.value.get(one.key)?.share ?? -1),
  "Its own": ownOf,
};
type Column = keyof typeof COLUMNS;

const order = signal({ column: "Quality" as Column, direction: 1 });
const search = signal("");
const collator = new Intl.Collator(undefined, { numeric: true });

const rows = computed(() => {
  const { column, direction } = order.value;
  const wanted = search.value.toLowerCase();
  return takes.value
    .filter((one) => `${one.label} ${fileOf(one)}`.toLowerCase().includes(wanted))
    .map((one) => ({ one, by: COLUMNS[column](one) }))
    .sort(
      (a, b) =>
        direction *
        (typeof a.by === "string" ? collator.compare(a.by, String(b.by)) : a.by - Number(b.by)),
    )
    .map(({ one }) => one);
});

function open({ key }: Take, grade?: Grade): void {
  select(key);
  setView({ page: "animate", ...(grade && { panel: "quality" }) });
  if (grade?.worst) showFrameOf(key, grade.worst.frame);
}

function Verdict({ one, grade }: { one: Take; grade?: Grade }): JSX.Element {
  if (!grade)
    return <span class="dim">{project.value.character ? "measuring…" : "needs a character"}</span>;
  const { worst, over, fault } = grade;
  const figure = worst?.limit
    ? `${inWords(worst.name)} ${amount(worst.value, worst.unit)}, limit ${amount(worst.limit, worst.unit)}`
    : "No figures";
  const isBad = over > 0 || fault !== undefined;
  return (
    <button
      class={isBad ? "warning" : ""}
      title={fault ?? "Go to the worst frame"}
      onClick={() => open(one, grade)}
    >
      {isBad ? (
        <TriangleAlert aria-label="Over a limit" />
      ) : (
        <Check class="good" aria-label="Within limits" />
      )}
      <span>{fault ?? (over > 1 ? `${figure}, and ${over - 1} more` : figure)}</span>
    </button>
  );
}

function ClipRow({ one, index }: { one: Take; index: number }): JSX.Element {
  const seconds = secondsOf(one);
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      aria-selected={one.key === take.value?.key}
      style={{ top: (index + 1) * ROW_HEIGHT }}
    >
      <span role="cell">
        <input
          type="checkbox"
          aria-label={`Export ${one.label}`}
          checked={!project.value.work[one.key]?.skipped}
          onChange={({ currentTarget }) => chooseClips([one.key], currentTarget.checked)}
        />
      </span>
      <span role="cell">
        <button title={one.label} onClick={() => open(one)}>
          <span>{one.label}</span>
        </button>
      </span>
      <span role="cell" class="dim" title={fileOf(one)}>
        {fileOf(one)}
      </span>
      <span role="cell" class="dim">
        {seconds > 0 && `${seconds.toFixed(1)} s`}
      </span>
      <span role="cell">
        <Verdict one={one} grade={grades.value.get(one.key)} />
      </span>
      <span role="cell" class="dim" title={ownOf(one)}>
        {ownOf(one)}
      </span>
    </div>
  );
}

function Heading(): JSX.Element {
  const { column, direction } = order.value;
  const chosen = rows.value.filter(({ key }) => !project.value.work[key]?.skipped).length;
  return (
    <div role="row" class="heading">
      <span role="columnheader">
        <input
          type="checkbox"
          aria-label="Export all that are listed"
          checked={chosen === rows.value.length}
          indeterminate={chosen > 0 && chosen < rows.value.length}
          onChange={({ currentTarget }) =>
            chooseClips(
              rows.value.map(({ key }) => key),
              currentTarget.checked,
            )
          }
        />
      </span>
      {(Object.keys(COLUMNS) as Column[]).map((name) => (
        <span
          key={name}
          role="columnheader"
          aria-sort={name !== column ? "none" : direction > 0 ? "ascending" : "descending"}
        >
          <button
            onClick={() =>
              (order.value = { column: name, direction: name === column ? -direction : 1 })
            }
          >
            {name}
          </button>
        </span>
      ))}
    </div>
  );
}

function Tools(): JSX.Element {
  const [all, known] = [takes.value.length, [...grades.value.values()]];
  const bad = known.filter(({ over, fault }) => over > 0 || fault).length;
  const openExport = (): void => {
    exportScope.value = "chosen";
    dialog.value = "export";
  };
  return (
    <header>
      <input
        type="search"
        aria-label="Search the library"
        placeholder="Search"
        value={search.value}
        onInput={({ currentTarget }) => (search.value = currentTarget.value)}
      />
      <span class="dim" data-measured={known.length}>
        {known.length < all ? `Measured ${known.length} of ${all}` : countOf(all, "clip")}, {bad}{" "}
        over a limit
      </span>
      <button disabled={!canExport.value || chosenTakes.value.length === 0} onClick={openExport}>
        Export the {chosenTakes.value.length} chosen…
      </button>
    </header>
  );
}

export function LibraryTable(): JSX.Element {
  const [top, setTop] = useState(0);
  const table = useRef<HTMLDivElement>(null);
  const selected = take.value?.key;
  // The arrow keys go down the clips.
  useLayoutEffect(
    () =>
      table.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }),
    [selected],
  );
  const first = Math.max(0, top - SPARE_ROWS);
  const shown = rows.value.slice(first, top + Math.ceil(innerHeight / ROW_HEIGHT) + SPARE_ROWS);
  return (
    <section class="library">
      <Tools />
      <div
        class="scroll"
        ref={table}
        onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      >
        <div
          role="table"
          aria-label="Library"
          aria-rowcount={rows.value.length + 1}
          style={{ height: (rows.value.length + 1) * ROW_HEIGHT }}
        >
          <Heading />
          {shown.map((one, index) => (
            <ClipRow key={one.key} one={one} index={first + index} />
          ))}
        </div>
      </div>
    </section>
  );
}
