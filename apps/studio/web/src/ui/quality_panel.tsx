import { Check, Minus, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";

import type { QualityFigure } from "../api/types";
import { goTo } from "../state/playback";
import { inWords } from "../state/slots";
import { measureSkin, motion, quality } from "../state/solving";
import { Notes, Section } from "./controls";
import { FIGURE_HELP } from "./figure_help";

export function amount(value: number, unit: string): string {
  return `${value.toFixed(1)}${unit === "deg" ? "°" : ` ${unit}`}`;
}

function Verdict({ limit, passes }: QualityFigure): JSX.Element {
  if (limit === null) return <Minus class="dim" />;
  return passes ? (
    <Check class="good" aria-label="Within its limit" />
  ) : (
    <TriangleAlert aria-label="Over its limit" />
  );
}

function FigureRow({ figure }: { figure: QualityFigure }): JSX.Element {
  const { name, unit, value, worst, limit, passes, frame } = figure;
  const [meaning, advice] = FIGURE_HELP[name] ?? [];
  const bound = limit === null ? "no limit" : `limit ${amount(limit, unit)}`;
  return (
    <button
      class={passes ? "figure" : "figure warning"}
      title={`${meaning ?? inWords(name)}. ${value === worst ? "" : `The limit is for the clip as a whole, and its worst frame has ${amount(worst, unit)}. `}Click for the worst frame.`}
      onClick={() => goTo(frame)}
    >
      <Verdict {...figure} />
      <span>{inWords(name)}</span>
      <strong>{amount(value, unit)}</strong>
      <small>
        {value === worst ? "at" : "overall; peaks at"} frame {frame}
      </small>
      <small class="limit">{bound}</small>
      {!passes && <p>{advice}</p>}
    </button>
  );
}

export function QualityPanel(): JSX.Element {
  const measured = quality.value.value;
  if (!motion.value) return <p class="empty">The figures show once a clip plays.</p>;
  const { notes } = motion.value.solved;
  return (
    <>
      <Section title="Figures" aside={quality.busy.value && <small>measuring…</small>}>
        {quality.error.value && <p class="warning">{quality.error.value}</p>}
        <div class="figures" aria-busy={quality.busy.value}>
          {measured?.figures.map((figure) => (
            <FigureRow key={figure.name} figure={figure} />
          ))}
        </div>
        {measured && !measured.withSkin && (
          <button
            disabled={quality.busy.value}
            title="Arms in the body, gaps in touches, skin under the floor"
            onClick={measureSkin}
          >
            Measure the skin too
          </button>
        )}
      </Section>
      {notes.length > 0 && (
        <Section title="Notes">
          <Notes notes={notes} />
        </Section>
      )}
    </>
  );
}
