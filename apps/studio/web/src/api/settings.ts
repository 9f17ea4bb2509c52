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
  same_names: boolean;
  drop_calibration_frame: boolean;
  source_pose: string;
  target_pose: string;
  chains: { target: string; source: string; rotation: "auto" | "interpolated" | "one-to-one" | "none"; translation: "none" | "scaled" | "absolute"; weight: number }[];
  props: { target: string; source: string; rotation: [number, number, number]; scale: number; two_handed: boolean }[];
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

type Described = { label: string; min?: number; max?: number } | undefined;
export const SETTINGS: Record<string, Described> = {
  "fk": { label: "FK" },
  "foot_ik": { label: "Foot IK", min: 0, max: 1 },
  "hand_ik": { label: "Hand IK", min: 0, max: 1 },
  "hand_space": { label: "Hands reach" },
  "foot_offset": { label: "Foot offset" },
  "hand_offset": { label: "Hand offset" },
  "hips": { label: "Hips" },
  "hips.horizontal_scale": { label: "Travel scale", min: 0, max: 100 },
  "hips.vertical_scale": { label: "Bounce", min: 0, max: 100 },
  "hips.offset": { label: "Hip offset" },
  "stride": { label: "Stride", min: 0.1, max: 4 },
  "stance": { label: "Stance", min: 0, max: 4 },
  "arm_spacing": { label: "Arms out, °", min: -90, max: 90 },
  "smooth": { label: "Smooth, s", min: 0, max: 2 },
  "world": { label: "Keep the scenery's size" },
  "plant": { label: "Planting" },
  "plant.weight": { label: "Plant the feet", min: 0, max: 1 },
  "plant.blend_seconds": { label: "Blend, s", min: 0, max: 1 },
  "plant.max_drop": { label: "Hip drop", min: 0, max: 1 },
  "floor": { label: "Rest on the floor", min: 0, max: 1 },
  "touch": { label: "Keep touches", min: 0, max: 1 },
  "avoid": { label: "Keep arms out of the body", min: 0, max: 1 },
  "twist": { label: "Drive twist joints", min: 0, max: 1 },
  "fingers": { label: "Move the fingers" },
  "same_names": { label: "Copy joints of the same name" },
  "drop_calibration_frame": { label: "Drop a calibration frame" },
  "source_pose": { label: "Source's reference pose" },
  "target_pose": { label: "Reference pose" },
  "chains": { label: "Chains" },
  "props": { label: "Props" },
  "trim": { label: "Trim" },
  "speed": { label: "Speed", min: 0.01, max: 100 },
  "fps": { label: "Frame rate", min: 0, max: 1000 },
  "mirror": { label: "Mirror left and right" },
  "loop": { label: "Loop" },
  "root": { label: "Root" },
  "root.motion": { label: "Root motion" },
  "root.travel": { label: "Travel on the root" },
  "root.yaw": { label: "Turns on the root" },
  "root.height": { label: "Count jumps as travel" },
  "root.from_feet": { label: "Travel as far as the feet step" },
  "root.to_origin": { label: "Start over the origin" },
  "root.face_forward": { label: "Start facing forward" },
  "reduce_keys": { label: "Write only the keys that matter" },
  "key_error": { label: "Error, mm", min: 0.01, max: 100 },
  "rename": { label: "Rename" },
};

export const FORMATS = "FBX, glTF, VRM, BVH, VMD, PMX, NumPy or ASF/AMC";
