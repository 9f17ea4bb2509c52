import { Check, Copy, Download, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { inBrowser } from "../api/back_end";
import type { Exported } from "../api/types";
import { bodies } from "../state/bodies";
import {
  cancelExport,
  chooseEngine,
  chosenTakes,
  download,
  exported,
  exportError,
  exportScope,
  forgetExport,
  progress,
  runExport,
} from "../state/exporting";
import { extensionOf, extensionsFor, holdsSeveral } from "../state/formats";
import { edit, project, take, takes, type Project } from "../state/project";
import { engineNamed, server } from "../state/server";
import { inWords } from "../state/slots";
import { stemOf } from "../state/sources";
import {
  countOf,
  Dialog,
  IconButton,
  Notes,
  Row,
  Section,
  Segments,
  SelectRow,
  Switch,
} from "./controls";

function setOutput(change: Partial<Project["output"]>): void {
  edit("Change the export", (draft) => {
    Object.assign(draft.output, change);
    if (!holdsSeveral(extensionOf(draft))) draft.output.oneFile = "";
  });
}

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The command's name, or a word of the shell with the flag before it. */
const ARGUMENT = /^understudy retarget |(-[-a-z]+ )?('[^']*'|\\'|[^ ])+ ?/g;

/** A line for each argument, with the folders dimmed. Its text stays as it is, for copying. */
function Command({ line }: { line: string }): JSX.Element {
  return (
    <div>
      {line.match(ARGUMENT)?.map((part, index) => {
        const [, flag, folder, rest] = /^(-\S+ )?(.*[/\\])?(.*)/s.exec(part) ?? [];
        return (
          <span key={index} class="argument">
            {flag}
            <span class="dim">{folder}</span>
            {rest}
          </span>
        );
      })}
    </div>
  );
}

function CommandLine({ line }: { line: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  return (
    <div class="command">
      <pre tabIndex={0} aria-label="Command line">
        <Command line={line} />
      </pre>
      <IconButton
        icon={isCopied ? Check : Copy}
        label="Copy the command line"
        onClick={() => void navigator.clipboard.writeText(line).then(() => setCopied(true))}
      />
    </div>
  );
}

function Outcome({ of, name }: { of: Exported; name: string }): JSX.Element {
  const bytes = of.results.reduce((sum, file) => sum + file.bytes, 0);
  const what =
    of.results.length === 1
      ? of.results[0]?.name
      : `${countOf(of.results.length, "file")} in ${name}.zip`;
  return (
    <>
      <div class="outcome">
        {of.failures.length > 0 ? <TriangleAlert class="warning" /> : <Check />}
        <div>
          <strong>{what}</strong>
          <small>{sizeOf(bytes)}, in your downloads</small>
        </div>
        <button disabled={of.results.length === 0} onClick={() => void download(of.results, name)}>
          <Download />
          Download again
        </button>
      </div>
      {of.failures.length > 0 && (
        <Section title={countOf(of.failures.length, "failure")}>
          <Notes notes={of.failures} />
        </Section>
      )}
      <Section title="Settings, rig, clip and contact files">
        <div class="buttons">
          {of.setup.map((file) => (
            <button key={file.id} onClick={() => void download([file], name)}>
              <Download />
              {file.name}
            </button>
          ))}
        </div>
      </Section>
      {!inBrowser && (
        <Section title="The command line that gives the same bytes">
          <CommandLine line={of.command} />
        </Section>
      )}
      {of.notes.length > 0 && (
        <Section title={countOf(of.notes.length, "note")} folded>
          <Notes notes={of.notes} />
        </Section>
      )}
    </>
  );
}

function OutputOptions({
  canKeepClips,
  isForSeveral,
}: {
  canKeepClips: boolean;
  isForSeveral: boolean;
}): JSX.Element {
  const { output } = project.value;
  return (
    <>
      <Row label="For">
        <Segments
          label="Engine"
          value={output.engine}
          choices={server.engines.map(({ name }) => [
            name,
            name === "none" ? "Any" : inWords(name),
          ])}
          onChange={chooseEngine}
        />
      </Row>
      <SelectRow
        label="Format"
        value={extensionOf(project.value)}
        choices={extensionsFor(project.value)
          .filter((extension) => !isForSeveral || holdsSeveral(extension))
          .map((extension) => [extension, extension])}
        onChange={(extension) => setOutput({ extension })}
      />
      <Switch
        label="Include the meshes"
        value={output.meshes}
        onChange={(meshes) => setOutput({ meshes })}
      />
      {canKeepClips && (
        <Switch
          label="Keep the character’s own clips"
          value={output.keepClips}
          onChange={(keepClips) => setOutput({ keepClips })}
        />
      )}
      {(output.addRoot || bodies.character.value.value?.rig?.root === -1) && (
        <Switch
          label="Add a root joint, for root motion"
          value={output.addRoot}
          onChange={(addRoot) => setOutput({ addRoot })}
        />
      )}
    </>
  );
}

type Scope = "one" | "each" | "together";

export function ExportDialog(): JSX.Element {
  const { character, output } = project.value;
  const canShare = holdsSeveral(extensionOf(project.value));
  const several: Scope = output.oneFile && canShare ? "together" : "each";
  const scope = exportScope.value === "one" || takes.value.length === 1 ? "one" : several;
  const wanted = scope === "one" && take.value ? [take.value] : chosenTakes.value;
  const stem = stemOf(character?.file.name ?? "");
  const name =
    scope === "one" ? `${stem}-${take.value?.label ?? ""}` : output.oneFile || `${stem}-clips`;
  const inOneFile = scope === "together" || (scope === "one" && !engineNamed(output.engine).splits);
  const count = chosenTakes.value.length;
  const all = count === takes.value.length ? `All ${count}` : `${count} chosen`;
  const scopes: [Scope, string][] = [
    ["one", "This clip"],
    ["each", `${all}, a file each`],
  ];
  if (canShare) scopes.push(["together", `${all} in one file`]);
  const setScope = (chosen: Scope): void => {
    exportScope.value = chosen === "one" ? "one" : "chosen";
    if (chosen !== "one")
      setOutput({ oneFile: chosen === "together" ? output.oneFile || `${stem}-clips` : "" });
  };
  return (
    <Dialog title="Export">
      <div class="scroll">
        {exported.value ? (
          <Outcome of={exported.value} name={name} />
        ) : (
          <fieldset class="content" disabled={progress.value !== null}>
            {takes.value.length > 1 && (
              <Row label="Clips">
                <Segments label="Clips" value={scope} choices={scopes} onChange={setScope} />
              </Row>
            )}
            <OutputOptions
              canKeepClips={inOneFile || engineNamed(output.engine).splits}
              isForSeveral={scope === "together"}
            />
          </fieldset>
        )}
        {exportError.value && (
          <p class="callout" role="alert">
            {exportError.value}
          </p>
        )}
      </div>
      <footer>
        {progress.value !== null ? (
          <>
            <progress aria-label="Export" value={progress.value} />
            <button onClick={cancelExport}>Cancel</button>
          </>
        ) : exported.value ? (
          <button onClick={forgetExport}>Export again…</button>
        ) : (
          <button
            class="primary"
            autofocus
            disabled={wanted.length === 0}
            onClick={() => void runExport(wanted, name, inOneFile)}
          >
            Export {countOf(wanted.length, "clip")}
          </button>
        )}
      </footer>
    </Dialog>
  );
}
