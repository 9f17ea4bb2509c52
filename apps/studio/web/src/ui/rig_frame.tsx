// What the mapping and the pose panel share: whose rig it is, and saving it.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import { editedActor, editedBody } from "../state/bodies";
import type { Actor } from "../state/project";
import { saveToLibrary } from "../state/rig_edits";
import { library } from "../state/server";
import { stemOf } from "../state/sources";
import { role, setView } from "../state/view";
import { Row, Segments } from "./controls";

function SaveForm({ file }: Actor): JSX.Element {
  const [typed, setTyped] = useState(file.savedName || stemOf(file.name).replaceAll(".", "-"));
  const name = typed.trim();
  const isTaken = library.value.some((saved) => saved.name.toLowerCase() === name.toLowerCase());
  const replacing = name === file.savedName ? "Update" : "Replace";
  const [isAsking, setAsking] = useState(false);
  if (isAsking) {
    const answer = (replaces: boolean): void => {
      setAsking(false);
      if (replaces) saveToLibrary(name, true);
    };
    return (
      <div class="save" role="alertdialog" aria-label="Replace the saved character">
        <p>“{name}” is in the library already. Replace its file and its mapping with these?</p>
        <button onClick={() => answer(true)}>Replace</button>
        <button class="primary" autofocus onClick={() => answer(false)}>
          Keep it
        </button>
      </div>
    );
  }
  return (
    <form
      class="save"
      onSubmit={(event) => {
        event.preventDefault();
        if (isTaken && name !== file.savedName) setAsking(true);
        else saveToLibrary(name, isTaken);
      }}
    >
      <Row label="Save as">
        <input
          aria-label="Name in the library"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </Row>
      <button class="primary" disabled={!name || !editedBody.value?.rig}>
        {isTaken ? `${replacing} in library` : "Save to library"}
      </button>
      <button type="button" onClick={() => setView({ page: "animate" })}>
        {file.savedName ? "Back to the clips" : "Use without saving"}
      </button>
    </form>
  );
}

export function RigFrame({ children }: { children: ComponentChildren }): JSX.Element {
  const actor = editedActor.value;
  return (
    <>
      <Segments
        kind="tabs"
        label="Rig"
        value={role.value}
        choices={[
          ["character", "Character rig"],
          ["source", "Source rig"],
        ]}
        onChange={(chosen) => setView({ role: chosen })}
      />
      <div class="scroll">
        {actor && editedBody.value ? (
          children
        ) : (
          <p class="empty">{actor ? "Reading…" : `There is no ${role.value} yet.`}</p>
        )}
      </div>
      {actor && <SaveForm key={actor.file.id} {...actor} />}
    </>
  );
}
