// The character, the saved ones, and the list of clips.
import { computed } from "@preact/signals";
import { Download, Film, FolderOpen, Plus, Settings2, User, X } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import type { Rig } from "../api/types";
import { bodies } from "../state/bodies";
import { exportLibrary } from "../state/exporting";
import { openSaved, removeSource, takeAsCharacter, takeAsSource } from "../state/opening";
import {
  project,
  select,
  sources,
  take,
  takes,
  takesOf,
  type Source,
  type Take,
} from "../state/project";
import { library } from "../state/server";
import { BODY_SLOTS } from "../state/slots";
import { stemOf } from "../state/sources";
import { dialog } from "../state/view";
import { countOf, IconButton, Select } from "./controls";
import { chooseFiles } from "./dropping";
import { removeJoin } from "./join_editor";

function describe({ plan, slots, chains }: Rig): string {
  return plan === "quadruped"
    ? `Quadruped, ${countOf(chains.length, "chain")}`
    : `${BODY_SLOTS.filter((slot) => slot in slots).length} of ${BODY_SLOTS.length} slots mapped`;
}

function Character(): JSX.Element {
  const { character } = project.value;
  const rig = bodies.character.value.value?.rig;
  const missing = bodies.character.value.value?.look.model.missingTextures ?? [];
  const saved = library.value.filter(({ fault }) => !fault);
  const hasUnusedClips =
    character?.file.clips.length &&
    !sources.value.some(({ file }) => file.id === character.file.id);
  return (
    <section class="character">
      <header>
        <h2>Character</h2>
        {library.value.length > 0 && (
          <IconButton
            icon={Settings2}
            label="Manage the library"
            onClick={() => (dialog.value = "characters")}
          />
        )}
        {saved.length > 0 && (
          <IconButton icon={Download} label="Export the library" onClick={exportLibrary} />
        )}
        <IconButton
          icon={FolderOpen}
          label="Open a character"
          onClick={() => chooseFiles("character")}
        />
      </header>
      {character ? (
        <div class="card">
          <User />
          <div>
            <strong title={character.file.name}>
              {character.file.savedName || character.file.name}
            </strong>
            <small>{rig ? describe(rig) : character.file.format}</small>
          </div>
          {hasUnusedClips ? (
            <IconButton
              icon={Film}
              label="Add its own clips"
              onClick={() => takeAsSource(character)}
            />
          ) : null}
        </div>
      ) : (
        <button onClick={() => chooseFiles("character")}>Choose a character…</button>
      )}
      {missing.length > 0 && (
        <small class="missing" title={missing.join("\n")}>
          {countOf(missing.length, "texture")} not found. Drop them along with the file.
        </small>
      )}
      {saved.length > 0 && (
        <Select
          label="Saved characters"
          value=""
          choices={[
            ["", `Saved characters (${saved.length})`],
            ...saved.map(({ name }) => [name, name] as const),
          ]}
          onChange={(name) => name && openSaved(name)}
        />
      )}
    </section>
  );
}

function ClipButton({ one }: { one: Take }): JSX.Element {
  const isCurrent = one.key === take.value?.key;
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!isCurrent) return;
    element.current?.scrollIntoView({ block: "nearest" });
    if (document.activeElement?.matches(".clip")) element.current?.focus();
  }, [isCurrent]);
  const { frames, fps, isGone } = one.clip;
  const name = one.parts ? one.label : one.clip.name;
  const length = frames === 1 ? "pose" : `${((frames - 1) / fps).toFixed(1)} s`;
  return (
    <button
      ref={element}
      class="clip"
      title={name}
      aria-current={isCurrent}
      tabIndex={isCurrent ? 0 : -1}
      onClick={() => select(one.key)}
    >
      <span>{name}</span>
      <small>{one.parts ? "joined" : isGone ? "not found" : length}</small>
    </button>
  );
}

function SourceClips({ source, filter }: { source: Source; filter: string }): JSX.Element | null {
  const { file } = source;
  const shown = takesOf(source).filter(({ clip }) =>
    `${file.name} ${clip.name}`.toLowerCase().includes(filter),
  );
  if (shown.length === 0) return null;
  // The file needs no heading where its only clip bears its name.
  const isLone = file.clips.length === 1 && file.clips[0]?.name === stemOf(file.name);
  return (
    <li class={isLone ? "lone" : ""}>
      <div class="file">
        {!isLone && <span title={file.name}>{file.name}</span>}
        {file.hasMesh && (
          <IconButton
            icon={User}
            label={`Use ${file.name} as the character`}
            onClick={() => takeAsCharacter(source)}
          />
        )}
        <IconButton
          icon={X}
          label={`Remove ${file.name}`}
          onClick={() => removeSource(source.key)}
        />
      </div>
      {shown.map((one) => (
        <ClipButton key={one.key} one={one} />
      ))}
    </li>
  );
}

const hasStandIns = computed(() =>
  [project.value.character, ...sources.value].some((one) => one?.standsIn),
);

const CLIPS_WITHOUT_SEARCH = 8;

export function Sidebar(): JSX.Element {
  const [typed, setTyped] = useState("");
  const count = takes.value.length;
  const hasSearch = count > CLIPS_WITHOUT_SEARCH;
  return (
    <nav class="sidebar" aria-label="Files">
      <Character />
      <header>
        <h2>Clips</h2>
        <IconButton icon={Plus} label="Add clips" onClick={() => chooseFiles("clips")} />
      </header>
      {hasSearch && (
        <input
          type="search"
          aria-label="Search the clips"
          placeholder={`Search ${countOf(count, "clip")}`}
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      )}
      {count === 0 && <button onClick={() => chooseFiles("clips")}>Choose clips…</button>}
      <ul class="scroll" aria-label="Clips">
        {sources.value.map((source) => (
          <SourceClips
            key={source.key}
            source={source}
            filter={hasSearch ? typed.toLowerCase() : ""}
          />
        ))}
        {takes.value
          .filter(
            ({ parts, label }) =>
              parts && label.toLowerCase().includes(hasSearch ? typed.toLowerCase() : ""),
          )
          .map((one) => (
            <li key={one.key} class="lone">
              <div class="file">
                <IconButton
                  icon={X}
                  label={`Remove ${one.label}`}
                  onClick={() => removeJoin(one)}
                />
              </div>
              <ClipButton one={one} />
            </li>
          ))}
      </ul>
      {hasStandIns.value && (
        <p class="invitation">
          Drop your own character and clips anywhere on the page, in place of the samples. They stay
          on this computer.
        </p>
      )}
    </nav>
  );
}
