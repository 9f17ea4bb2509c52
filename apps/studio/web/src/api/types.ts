// What the server sends and takes. Nodes are indices into a model's nodes, and -1 is none.
import type { Settings } from "./settings";

export type Vec3 = [number, number, number];
export type Side = "centre" | "left" | "right";
export type { Settings };
export type ChainPair = Settings["chains"][number];
export type Fix = Settings["fixes"][number];

export interface PoseSpec {
  from?: string;
  take?: string;
  file?: string;
  /** By joint: degrees about the body's left, up and forward axes. */
  offsets?: Record<string, Vec3>;
}

/** A rig file. Joints go by their labels. */
export interface RigSpec {
  root?: string | null;
  slots?: Record<string, string | null>;
  chains?: Record<string, { role: string; side: Side; joints: string[] }>;
  pose?: string;
  poses?: Record<string, PoseSpec>;
  face?: { expressions?: Record<string, string | Record<string, number> | null> };
}

export interface Engine {
  name: string;
  extensions: string[];
  /** It takes the character once, and the clips without meshes. */
  splits: boolean;
  defaults: Settings;
}

export interface Start {
  run: string;
  files: number[];
  /** The id of the project to go on with. */
  resume: string | null;
  /** The first file shows a stream. */
  isLive: boolean;
  /** What of the given folders was not opened, and why. */
  passedOver: string[];
  slots: string[];
  expressions: string[];
  /** The first is "none". */
  engines: [Engine, ...Engine[]];
  mostBytes: number;
}

export interface SavedCharacter {
  name: string;
  file: string;
  fault: string;
}

export interface ClipInfo {
  index: number;
  name: string;
  /** As its file has it. */
  take: string;
  frames: number;
  fps: number;
}

export interface FileInfo {
  id: number;
  name: string;
  savedName: string;
  format: string;
  /** One of several in the file, or empty. */
  actor: string;
  hasMesh: boolean;
  hasFace: boolean;
  /** It has meshes, and no joints. */
  isScenery: boolean;
  /** Extensions that it cannot be written as. */
  ruledOut: string[];
  /** Why a project's file could not be read. The page sets it. */
  fault?: string;
  rig: string;
  clips: ClipInfo[];
  /** The names of its chains, as it was opened. */
  chains: string[];
  /** Where it has several bodies, the file number of each that moves. */
  actors: number[];
  /** For a saved character. */
  savedPairs: ChainPair[];
  /** A saved character with the same skeleton, and its rig file. */
  lookAlike: { name: string; rig: string } | null;
  usualExtensions: Record<string, string>;
}

export interface ModelNode {
  label: string;
  name: string;
  parent: number;
  isJoint: boolean;
}

export interface TextureUse {
  image: number;
  uvSet: number;
  repeats: boolean;
}

export interface Surface {
  first: number;
  count: number;
  colour: [number, number, number, number];
  emission: Vec3;
  metallic: number;
  roughness: number;
  alpha: "opaque" | "cutout" | "blend";
  doubleSided: boolean;
  colourMap: TextureUse | null;
  normalMap: TextureUse | null;
  emissionMap: TextureUse | null;
}

export interface ModelMesh {
  skin: number;
  positions: Float32Array;
  normals: Float32Array;
  colours: Float32Array;
  triangles: Uint32Array;
  uvs: Float32Array[];
  /** Eight of each for a vertex, the heaviest first. */
  joints: Float32Array;
  weights: Float32Array;
  surfaces: Surface[];
  morphs: { name: string; weight: number; vertices: Uint32Array; offsets: Float32Array }[];
}

/** Ten numbers for each node: translation, rotation and scale, relative to its parent. */
export type Pose = Float32Array;

export interface Model {
  nodes: ModelNode[];
  rest: Pose;
  skins: { joints: number[]; inverseBinds: Float32Array }[];
  meshes: ModelMesh[];
  images: Uint8Array<ArrayBuffer>[];
  missingTextures: string[];
  warnings: string[];
}

export interface Chain {
  name: string;
  role: string;
  side: Side;
  joints: number[];
}

/** `offset` is along the joint's axes, in the file's metres. */
export interface BodyPoint {
  node: number;
  offset: Vec3;
}

export interface Foot {
  limb: string;
  side: Side;
  hasHeel: boolean;
  heel: BodyPoint;
  tip: BodyPoint;
}

export interface Rig {
  plan: "biped" | "quadruped";
  root: number;
  /** The turn that stands the body along +Y, facing +Z. */
  toModel: [number, number, number, number];
  /** True metres for each of the file's. `size`, the legs' length, and `floor` are in the file's. */
  trueScale: number;
  size: number;
  floor: number;
  poseOrigin: string;
  aligned: Pose;
  notes: string[];
  /** For each node, the one that carries it in the body, parent or not. */
  parents: number[];
  feet: Foot[];
  slots: Record<string, { node: number; confidence: number; reason: string }>;
  chains: Chain[];
  /** For each expression that it has, the weights of its shapes. */
  expressions: Record<string, Record<string, number>>;
  unknownShapes: string[];
}

export interface Finding {
  severity: "note" | "warning";
  problem: string;
  fix: string;
}

export interface Clip {
  frames: number;
  fps: number;
  tracks: {
    node: number;
    translations?: Float32Array;
    rotations?: Float32Array;
    scales?: Float32Array;
  }[];
  curves: { name: string; values: Float32Array }[];
}

export interface Contact {
  limb: string;
  part: "heel" | "ball" | "palm";
  first: number;
  /** Inclusive. */
  last: number;
  height: number;
  on?: "floor" | "step" | "ramp" | "hold";
  confidence?: number;
}

export interface Solved {
  result: Clip;
  source: Clip;
  /** The partner's. */
  beside: Clip | null;
  /** Of the source before any edit. */
  sourceFrames: number;
  sourceFps: number;
  seats: { first: number; last: number }[];
  /** The character's legs over the source's. */
  scale: number;
  firstFrame: number;
  /** That the library took. */
  milliseconds: number;
  notes: string[];
  contacts: Contact[];
}

export interface QualityFigure {
  name: string;
  unit: string;
  value: number;
  worst: number;
  frame: number;
  limit: number | null;
  passes: boolean;
}

export interface Quality {
  figures: QualityFigure[];
  extremes: number[];
  withSkin: boolean;
}

export interface ModelRequest {
  file: number;
  /** For a VMD file: the PMX model whose skeleton it has. */
  playedOn?: number;
}

/** Rigs, settings and contacts travel as the text of their files. */
export interface BodyRequest extends ModelRequest {
  rig: string;
}

export interface Order {
  /** A joined clip has parts in their place. */
  source?: BodyRequest;
  clip?: number;
  parts?: (Order & { how: string; blend: number })[];
  settings: string;
  contacts: string | null;
  face?: { file: number; offset?: number };
  beside?: { character: BodyRequest; order: Order };
}

export interface Live {
  /** Empty until the first frame has come. */
  pose: Pose;
  shapes: string[];
  weights: Float32Array;
  frames: number;
  fault: string;
}

export interface ExportedFile {
  id: number;
  name: string;
  bytes: number;
}

export interface Exported {
  folder: string;
  command: string;
  notes: string[];
  failures: string[];
  results: ExportedFile[];
  setup: ExportedFile[];
}
