import { Download, Keyboard, Redo2, Undo2 } from "lucide-preact";
import type { JSX } from "preact";

import { canExport, future, isEmpty, past, redo, undo } from "../state/project";
import { dialog, page, setView, viewPart } from "../state/view";
import { ClipPanel } from "./clip_panel";
import { IconButton, Segments } from "./controls";
import { DropZone, Welcome } from "./dropping";
import { ExportDialog } from "./export_dialog";
import { FixPanel } from "./fix_panel";
import { KeysDialog } from "./keys";
import { LibraryTable } from "./library_table";
import { MappingPanel } from "./mapping_panel";
import { PosePanel } from "./pose_panel";
import { CharactersDialog, ProjectButton, ProjectsDialog } from "./projects_dialog";
import { QualityPanel } from "./quality_panel";
import { ScenePanel } from "./scene_panel";
import { SettingsPanel } from "./settings_panel";
import { Sidebar } from "./sidebar";
import { Messages, StatusLine } from "./status";
import { Timeline } from "./timeline";
import { Viewport } from "./viewport";

function TopBar(): JSX.Element {
  const [last, next] = [past.value.at(-1), future.value.at(-1)];
  return (
    <header class="top-bar">
      <h1>
        <img src="icon.svg" alt="" />
        Understudy
      </h1>
      {!isEmpty.value && (
        <Segments
          kind="tabs"
          label="Page"
          value={page.value}
          choices={[
            ["animate", "Animate"],
            ["library", "Library"],
            ["mapping", "Character"],
            ["pose", "Reference pose"],
          ]}
          onChange={(chosen) => setView({ page: chosen })}
        />
      )}
      <div class="actions">
        <ProjectButton />
        <IconButton icon={Undo2} label="Undo" hint={last?.label} disabled={!last} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" hint={next?.label} disabled={!next} onClick={redo} />
        <IconButton icon={Keyboard} label="Keys" hint="?" onClick={() => (dialog.value = "keys")} />
        <button
          class="primary"
          disabled={!canExport.value}
          onClick={() => (dialog.value = "export")}
        >
          <Download />
          Export…
        </button>
      </div>
    </header>
  );
}

const panel = viewPart("panel");
const PANELS = {
  settings: SettingsPanel,
  clip: ClipPanel,
  fix: FixPanel,
  scene: ScenePanel,
  quality: QualityPanel,
};

function AnimatePanel(): JSX.Element {
  const Panel = PANELS[panel.value];
  return (
    <>
      <Segments
        kind="tabs"
        label="Panel"
        value={panel.value}
        choices={[
          ["settings", "Settings"],
          ["clip", "Clip"],
          ["fix", "Fix"],
          ["scene", "Scene"],
          ["quality", "Quality"],
        ]}
        onChange={(chosen) => setView({ panel: chosen })}
      />
      <div class="scroll">
        <Panel />
      </div>
    </>
  );
}

const INSPECTORS = { animate: AnimatePanel, mapping: MappingPanel, pose: PosePanel };

export function App(): JSX.Element {
  const Inspector = page.value === "library" ? null : INSPECTORS[page.value];
  return (
    <>
      <TopBar />
      {isEmpty.value && <Welcome />}
      <main class={`page-${page.value}`} hidden={isEmpty.value}>
        <Sidebar />
        <Viewport />
        {Inspector ? (
          <aside class="inspector" aria-label="Inspector">
            <Inspector />
          </aside>
        ) : (
          <LibraryTable />
        )}
        {page.value === "animate" && <Timeline />}
      </main>
      <StatusLine />
      <Messages />
      <DropZone />
      {dialog.value === "export" && <ExportDialog />}
      {dialog.value === "projects" && <ProjectsDialog />}
      {dialog.value === "characters" && <CharactersDialog />}
      {dialog.value === "keys" && <KeysDialog />}
    </>
  );
}
