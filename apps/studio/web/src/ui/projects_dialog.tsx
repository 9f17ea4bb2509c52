// The open project's name and place, the other projects, and the saved characters.
import { Download, FolderOpen, Plus, Trash2 } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { inBrowser } from "../api/back_end";
import { downloadProject } from "../state/exporting";
import { attempt } from "../state/messages";
import { openSaved } from "../state/opening";
import {
  deleteProject,
  isSaved,
  newProject,
  openProject,
  projects,
  readProjects,
  renameProject,
  save,
  saved,
  saveFault,
} from "../state/saving";
import { deleteSaved, library } from "../state/server";
import { dialog } from "../state/view";
import { countOf, Dialog, IconButton, Row, Section, TextField } from "./controls";

export function ProjectButton(): JSX.Element {
  const { id, name } = saved.value;
  const state = saveFault.value ? "Not saved" : !id ? "" : isSaved() ? "Saved" : "Saving…";
  return (
    <button
      class="project"
      aria-label="Projects"
      title={saveFault.value || "Projects"}
      data-saved={state}
      onClick={() => (dialog.value = "projects")}
    >
      <FolderOpen />
      <span>{name || "Projects"}</span>
      <small class={saveFault.value ? "warning" : ""}>{state}</small>
    </button>
  );
}

function ageOf(seconds: number): string {
  const units = [
    [86400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ] as const;
  const [length, unit] = units.find(([least]) => seconds >= least) ?? [];
  return length ? `${countOf(Math.floor(seconds / length), unit)} ago` : "just now";
}

/** A row that opens something, and deletes it once that is confirmed. */
function Kept(props: {
  name: string;
  children: ComponentChildren;
  question: string;
  onOpen: () => void;
  onDelete?: () => void;
}): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  if (isAsking) {
    return (
      <div class="row asking" role="alertdialog" aria-label={`Delete ${props.name}`}>
        <p>{props.question}</p>
        <button onClick={props.onDelete}>Delete</button>
        <button class="primary" autofocus onClick={() => setAsking(false)}>
          Keep it
        </button>
      </div>
    );
  }
  const open = (): void => {
    dialog.value = null;
    props.onOpen();
  };
  return (
    <div class="turned">
      <button onClick={open}>
        <span>{props.name}</span>
        <small>{props.children}</small>
      </button>
      <IconButton
        icon={Trash2}
        label={`Delete ${props.name}`}
        disabled={!props.onDelete}
        onClick={() => setAsking(true)}
      />
    </div>
  );
}

export function OtherProjects(): JSX.Element | null {
  const others = projects.value.filter(({ id }) => id !== saved.value.id);
  useEffect(() => attempt("", readProjects), []);
  if (others.length === 0) return null;
  return (
    <Section title="Open a project">
      {others.map(({ id, name, seconds, isGiven }) => (
        <Kept
          key={id}
          name={name}
          question={`Delete “${name}” for good, with its copies of the files that were dropped on it?`}
          onOpen={() => openProject(id)}
          onDelete={isGiven ? undefined : () => deleteProject(id)}
        >
          {ageOf(seconds)}
        </Kept>
      ))}
    </Section>
  );
}

export function ProjectsDialog(): JSX.Element {
  const { id, name, path, isGiven } = saved.value;
  const startAnew = (): void => {
    dialog.value = null;
    newProject();
  };
  return (
    <Dialog title="Projects">
      <div class="scroll">
        <fieldset class="content">
          <fieldset disabled={isGiven}>
            <Row label="Name">
              <TextField label="Name of the project" value={name} onChange={renameProject} />
            </Row>
          </fieldset>
          {saveFault.value && (
            <p class="callout" role="alert">
              Not saved: {saveFault.value} <button onClick={() => void save()}>Try again</button>
            </p>
          )}
          <p class="dim place">
            Your work is saved as you go
            {inBrowser ? ", in this browser’s storage." : path ? ", in " : "."}
            {!inBrowser && <code>{path}</code>}
          </p>
          {id && !inBrowser && (
            <p class="dim">
              The command “understudy build” takes that file, and exports the chosen clips without
              this page.
            </p>
          )}
        </fieldset>
        <OtherProjects />
      </div>
      <footer>
        {id && !isGiven && (
          <button onClick={() => downloadProject(id, name)}>
            <Download />
            Download with its files
          </button>
        )}
        <button onClick={startAnew}>
          <Plus />
          New project
        </button>
      </footer>
    </Dialog>
  );
}

export function CharactersDialog(): JSX.Element {
  return (
    <Dialog title="Saved characters">
      <div class="scroll">
        <fieldset class="content">
          {library.value.map(({ name, file, fault }) => (
            <Kept
              key={name}
              name={name}
              question={`Delete “${name}” and its mapping from the library? Projects that use it keep a copy.`}
              onOpen={() => openSaved(name)}
              onDelete={() => deleteSaved(name)}
            >
              {fault ? "cannot be read" : file}
            </Kept>
          ))}
          {library.value.length === 0 && <p class="dim">There are none.</p>}
        </fieldset>
      </div>
    </Dialog>
  );
}
