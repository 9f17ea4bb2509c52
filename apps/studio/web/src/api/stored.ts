// A project file, as docs/projects.md has it, but with the server's number for each file.
import type { ChainPair, Contact, RigSpec, Settings, Vec3 } from "./types";

export interface StoredFile {
  file: number;
  /** These two come from the server alone. A file with a fault was not found. */
  name?: string;
  fault?: string;
}

export interface StoredActor extends StoredFile {
  actor?: string;
  rig?: RigSpec;
  chains?: ChainPair[];
}

export type JoinMode = "after" | "upper-body";

export interface StoredClip {
  name: string;
  /** Both count from 1. */
  source?: number;
  take?: number;
  take_name?: string;
  export?: boolean;
  settings?: Partial<Settings>;
  contacts?: { fps: number; contacts: Contact[] };
  contact_edits?: unknown;
  face?: { source: number; offset?: number };
  parts?: { clip: string; how?: JoinMode; blend?: number }[];
  beside?: string;
}

export interface StoredProject {
  character?: StoredActor;
  partner?: StoredActor;
  sources?: StoredActor[];
  settings: Settings;
  clips?: StoredClip[];
  output?: {
    folder?: string;
    one_file?: string;
    engine?: string;
    format?: string;
    add_root?: boolean;
    meshes?: boolean;
    keep_clips?: boolean;
  };
  references?: (StoredFile & { at?: Vec3; turn?: number; scale?: number })[];
  selected?: string;
}

/** Where a project is kept. One that has not been saved has no id. */
export interface Saved {
  id: string;
  name: string;
  path: string;
  /** The command line has named it. */
  isGiven: boolean;
  revision: string;
}

export interface Opened extends Saved {
  project: StoredProject;
  notes: string[];
}
