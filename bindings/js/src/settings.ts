// Made by `make generate` from src/retarget/setting_table.h. Do not edit it.

export interface Settings {
  fk: boolean;
  foot_ik: { left: number; right: number };
  hand_ik: { left: number; right: number };
  hand_space: "body" | "scene" | "world";
  foot_offset: { left: [number, number, number]; right: [number, number, number] };
  hand_offset: { left: [number, number, number]; right: [number, number, number] };
  hips: { horizontal_scale: number; vertical_scale: number; offset: [number, number, number] };
  stride: number;
  stance: number;
  arm_spacing: number;
  smooth: number;
  world: boolean;
  plant: { weight: number; blend_seconds: number; max_drop: number };
  floor: number;
  touch: number;
  avoid: number;
  twist: number;
  fingers: boolean;
  face: { weight: number; head: boolean | null };
  same_names: boolean;
  drop_calibration_frame: boolean;
  source_pose: string;
  target_pose: string;
  chains: { target: string; source: string; rotation: "auto" | "interpolated" | "one-to-one" | "none"; translation: "none" | "scaled" | "absolute"; weight: number }[];
  props: { target: string; source: string; rotation: [number, number, number]; scale: number; two_handed: boolean }[];
  fixes: { joint: string; move: [number, number, number]; turn: [number, number, number]; frames: string; fade: number; pin: "none" | "start" | "point"; on: string; at: [number, number, number]; pose: "source" | "flat" | "relaxed" | "fist" | "grip" | "point" }[];
  trim: string;
  speed: number;
  fps: number;
  mirror: boolean;
  loop: "keep" | "close" | "find";
  root: { motion: "keep" | "extract" | "in-place"; travel: boolean; yaw: boolean | null; height: boolean; from_feet: boolean; to_origin: boolean; face_forward: boolean };
  reduce_keys: boolean;
  key_error: number;
  rename: { from: string; to: string }[];
}
