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

export const LABELS: Record<string, string | undefined> = {
  "fk": "FK",
  "foot_ik": "Foot IK",
  "hand_ik": "Hand IK",
  "hand_space": "Hands reach",
  "foot_offset": "Foot offset",
  "hand_offset": "Hand offset",
  "hips": "Hips",
  "hips.horizontal_scale": "Travel scale",
  "hips.vertical_scale": "Bounce",
  "hips.offset": "Hip offset",
  "stride": "Stride",
  "stance": "Stance",
  "arm_spacing": "Arms out, °",
  "smooth": "Smooth, s",
  "plant": "Planting",
  "plant.weight": "Plant the feet",
  "plant.blend_seconds": "Blend, s",
  "plant.max_drop": "Hip drop",
  "floor": "Rest on the floor",
  "touch": "Keep touches",
  "avoid": "Keep arms out of the body",
  "twist": "Drive twist joints",
  "fingers": "Move the fingers",
  "same_names": "Copy joints of the same name",
  "drop_calibration_frame": "Drop a calibration frame",
  "source_pose": "Source's reference pose",
  "target_pose": "Reference pose",
  "chains": "Chains",
  "props": "Props",
  "trim": "Trim",
  "speed": "Speed",
  "fps": "Frame rate",
  "mirror": "Mirror left and right",
  "loop": "Loop",
  "root": "Root",
  "root.motion": "Root motion",
  "root.travel": "Travel on the root",
  "root.yaw": "Turns on the root",
  "root.height": "Count jumps as travel",
  "root.from_feet": "Travel as far as the feet step",
  "root.to_origin": "Start over the origin",
  "root.face_forward": "Start facing forward",
  "reduce_keys": "Write only the keys that matter",
  "key_error": "Error, mm",
  "rename": "Rename",
};
