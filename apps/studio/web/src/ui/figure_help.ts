// What each quality figure measures, and which of the page's controls help.

const RAISE = "Switch FK off, or raise “Lift”.";
const ARMS_OUT = "Turn on “Keep limbs out of the body”, or raise “Arms out”.";

export const FIGURE_HELP: Record<string, [meaning: string, advice: string] | undefined> = {
  slide: ["How fast a planted foot moves", "Set the feet’s IK to 1, or correct their contacts."],
  floating: [
    "How high a planted foot is",
    "Set the feet’s IK to 1, raise “Hip drop”, or lower “Stride”.",
  ],
  floor_penetration: [
    "How far a foot sinks into the floor",
    "Set the feet’s IK to 1, or raise “Lift”.",
  ],
  skin_under_floor: ["How far the skin sinks into the floor", RAISE],
  lying_gap: ["How far a lying body is above the floor", "Switch FK off, or lower “Lift”."],
  body_penetration: ["How much of the arms is inside the body", ARMS_OUT],
  body_depth: ["How deep the arms are inside the body", ARMS_OUT],
  touch_gap: [
    "The gap between the hands while the source’s touch",
    "Turn on “Keep touches”, or set the hands’ IK to 1.",
  ],
  touch_overlap: ["How deep one hand is in the other", "Raise “Arms out”."],
  knee_pop: ["How suddenly a knee bends", "Lower “Stride” or the feet’s IK, or raise “Hip drop”."],
  jitter: ["How much the limbs shake", "Raise “Smooth”, or lower the hands’ IK."],
  arm_error: [
    "The angle between the arms and the source’s",
    "Check the slots and the reference pose, or lower the hands’ IK.",
  ],
  leg_error: [
    "The angle between the legs and the source’s",
    "Check the slots, adjust “Stance”, or lower the feet’s IK.",
  ],
  hip_height: [
    "How far the hips are above or below the source’s",
    "Adjust “Lift” or “Bounce”, or lower “Hip drop”.",
  ],
  drift: ["How far the path strays from the source’s", "Adjust “Stride”."],
  skin_left_behind: [
    "How far loose skin gets from its place on the body",
    "Set “Travel” to “As the source”, or weight that skin to the hips.",
  ],
  pop: [
    "How much faster a limb turns than the source’s",
    "Lower the hands’ IK, or “Keep limbs out of the body”.",
  ],
  tear: [
    "How far an edge of the mesh is stretched",
    "Check the slots, or mend the skin’s weights.",
  ],
  body_touch_gap: [
    "The gap between a hand and the body while the source’s rests on it",
    "Turn on “Keep touches”.",
  ],
  loop_seam: ["How unlike the last frame is to the first", "Set “Loop” to “Close the seam”."],
};
