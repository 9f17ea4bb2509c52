import { Download, Keyboard, Redo2, Undo2 } from "lucide-preact";
import type { JSX } from "preact";

import { future, isEmpty, past, project, redo, take, undo } from "../state/project";
import { dialog, page, setView, viewPart } from "../state/view";
import { ClipPanel } from "./clip_panel";
import { IconButton, Segments } from "./controls";
import { DropZone, Welcome } from "./dropping";
import { ExportDialog } from "./export_dialog";
import { KeysDialog } from "./keys";
import { MappingPanel } from "./mapping_panel";
import { PosePanel } from "./pose_panel";
import { QualityPanel } from "./quality_panel";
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
            ["mapping", "Character"],
            ["pose", "Reference pose"],
          ]}
          onChange={(chosen) => setView({ page: chosen })}
        />
      )}
      <div class="actions">
        <IconButton icon={Undo2} label="Undo" hint={last?.label} disabled={!last} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" hint={next?.label} disabled={!next} onClick={redo} />
        <IconButton icon={Keyboard} label="Keys" hint="?" onClick={() => (dialog.value = "keys")} />
        <button
          class="primary"
          disabled={!project.value.character || !take.value}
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
const PANELS = { settings: SettingsPanel, clip: ClipPanel, quality: QualityPanel };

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
  const Inspector = INSPECTORS[page.value];
  return (
    <>
      <TopBar />
      {isEmpty.value && <Welcome />}
      <main class={`page-${page.value}`} hidden={isEmpty.value}>
        <Sidebar />
        <Viewport />
        <aside class="inspector" aria-label="Inspector">
          <Inspector />
        </aside>
        {page.value === "animate" && <Timeline />}
      </main>
      <StatusLine />
      <Messages />
      <DropZone />
      {dialog.value === "export" && <ExportDialog />}
      {dialog.value === "keys" && <KeysDialog />}
    </>
  );
}
