import type { Settings as Whole } from "./settings.js";

type Part<T> = T extends [number, number, number]
  ? T
  : T extends (infer Item)[]
    ? Part<Item>[]
    : T extends { left: infer Side; right: unknown }
      ? Side | Partial<T>
      : T extends object
        ? { [Key in keyof T]?: Part<T[Key]> }
        : T;

/** Any keys of a settings file. */
export type Settings = Part<Whole>;

export type Bytes = ArrayBuffer | ArrayBufferView;

/** Ten numbers for each node: its local translation in metres, rotation (x, y, z, w) and scale. */
export type Pose = Float32Array;

/** It holds memory until it is closed, or collected as garbage. */
export interface Closable {
  close(): void;
}

export interface OpenOptions {
  /** Textures, buffers and skeletons, by their paths from the file's folder. */
  sideFiles?: Record<string, Bytes>;
  /** The content of a rig file. */
  rig?: object;
  /** Of a take with several: a name, or a number from "1". */
  actor?: string;
  /** The side file that is the PMX model of a VMD file, or the ASF file of an AMC file. */
  skeleton?: string;
  /** Which way is up in a NumPy file, such as "Z". */
  up?: string;
}

/** What a file holds: a skeleton, and any clips. */
export interface Character extends Closable {
  /** Parents come first. The parent of a top node is -1. */
  readonly nodes: { name: string; parent: number }[];
  /** Nodes by slot, such as `leftHand`. */
  readonly slots: Record<string, number | undefined>;
  readonly clips: { name: string; frames: number; fps: number }[];
  readonly restPose: Pose;
  readonly notes: string[];
  poseAt(frame: number, clip?: string | number): Pose;
}

export interface RetargetOptions {
  /** A name or an index. By default, the first that is not a rest pose. */
  clip?: string | number;
  settings?: Settings;
  engine?: "none" | "unreal" | "unity" | "godot" | "blender" | "web";
  addRoot?: boolean;
  face?: FaceTake;
}

/** A take of the face, such as Live Link Face's CSV, in place of the clip's own face. */
export interface FaceTake {
  name: string;
  bytes: Bytes;
  /** Seconds by which it starts after the clip. By default their timecodes say. */
  offset?: number;
}

/** One value of each part for every frame. A part that is absent stays at rest. */
export interface Track {
  node: number;
  name: string;
  translations?: Float32Array;
  rotations?: Float32Array;
  scales?: Float32Array;
}

/** A clip on its new character. */
export interface Result extends Closable {
  readonly name: string;
  readonly frames: number;
  readonly fps: number;
  readonly tracks: Track[];
  /** The weights of blend shapes. */
  readonly curves: { name: string; values: Float32Array }[];
  /** Each frame is held until the next. */
  readonly stepped: boolean;
  /** Over the ground in metres a second, even if it stays in place. */
  readonly speed: number;
  readonly loops: boolean;
  readonly notes: string[];
}

export interface WriteOptions {
  meshes?: boolean;
  keepClips?: boolean;
}

export interface LiveOptions {
  settings?: Settings;
  /** Steps by which the result lags, for cleaner landings. */
  delay?: number;
}

/** Puts one pose after another onto a character. */
export interface Live extends Closable {
  /** `seconds` have passed since the last step. */
  step(seconds: number, source: Pose): Pose;
  /** Forgets the past, as after a cut. */
  reset(): void;
}

/** All calls throw UnderstudyError. */
export interface Understudy {
  /** Clips and messages go by `name`, such as "walk.fbx". */
  open(name: string, bytes: Bytes, options?: OpenOptions): Character;
  retarget(source: Character, target: Character, options?: RetargetOptions): Result;
  /** The character's file with these clips in it, in the format of the name's extension. */
  write(
    name: string,
    results: Result | Result[],
    options?: WriteOptions,
  ): { bytes: Uint8Array<ArrayBuffer>; notes: string[] };
  live(source: Character, target: Character, options?: LiveOptions): Live;
}
