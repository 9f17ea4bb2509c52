// The ways in for files: the empty page, the file chooser and dropping.
import { FolderOpen, Play, Upload, User } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { fromDrop, fromList } from "../state/dropped";
import { activity } from "../state/messages";
import { FORMATS } from "../api/settings";
import { openDropped, openSamples, openSaved, type Purpose } from "../state/opening";
import { library } from "../state/server";
import { OtherProjects } from "./projects_dialog";

export function chooseFiles(purpose: Purpose): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => openDropped(fromList(input.files ?? []), purpose));
  input.click();
}

export function Welcome(): JSX.Element {
  const saved = library.value.filter(({ fault }) => !fault);
  return (
    <section class="welcome">
      <div class="target">
        <Upload />
        <h2>{activity.value || "Drop a character and some clips here"}</h2>
        <p>
          {FORMATS}, as files or folders. Drop textures, buffers and ASF skeletons along with the
          file that needs them.
        </p>
        <div class="buttons">
          <button class="primary" onClick={() => chooseFiles("either")}>
            <FolderOpen />
            Choose files…
          </button>
          <button onClick={openSamples}>
            <Play />
            Try the samples
          </button>
        </div>
      </div>
      {saved.length > 0 && (
        <div class="buttons" role="group" aria-label="Saved characters">
          <span class="dim">Or start with a saved character:</span>
          {saved.map(({ name }) => (
            <button key={name} onClick={() => openSaved(name)}>
              <User />
              {name}
            </button>
          ))}
        </div>
      )}
      <OtherProjects />
      <p class="dim">Your files stay on this computer.</p>
    </section>
  );
}

export function DropZone(): JSX.Element | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(true);
    });
    addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? setOver(false));
    addEventListener("drop", (event) => {
      setOver(false);
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      openDropped(fromDrop(event.dataTransfer), "either");
    });
  }, []);
  return isOver ? <div class="drop-zone">Drop to open</div> : null;
}
