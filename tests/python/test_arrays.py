"""Clips to and from NumPy, against answers that are worked out here."""

import pickle

import numpy as np
import pytest

import understudy

# Name, parent and offset of a figure in a T-pose that faces +Z, so that its left is +X.
JOINTS = [
    ("pelvis", None, (0, 0.95, 0)),
    ("spine", "pelvis", (0, 0.15, 0)),
    ("chest", "spine", (0, 0.2, 0)),
    ("neck", "chest", (0, 0.2, 0)),
    ("head", "neck", (0, 0.1, 0)),
]
for side, x in (("left", 1), ("right", -1)):
    JOINTS += [
        (f"{side}_hip", "pelvis", (0.1 * x, -0.05, 0)),
        (f"{side}_knee", f"{side}_hip", (0, -0.42, 0)),
        (f"{side}_ankle", f"{side}_knee", (0, -0.4, 0)),
        (f"{side}_toe", f"{side}_ankle", (0, -0.06, 0.13)),
        (f"{side}_collar", "chest", (0.05 * x, 0.14, 0)),
        (f"{side}_shoulder", f"{side}_collar", (0.13 * x, 0, 0)),
        (f"{side}_elbow", f"{side}_shoulder", (0.28 * x, 0, 0)),
        (f"{side}_wrist", f"{side}_elbow", (0.25 * x, 0, 0)),
    ]
NAMES = [name for name, _, _ in JOINTS]
PARENTS = [NAMES.index(parent) if parent else -1 for _, parent, _ in JOINTS]
OFFSETS = np.array([offset for _, _, offset in JOINTS])
SKELETON = understudy.Skeleton(NAMES, PARENTS, OFFSETS)
STILL = np.zeros((5, len(NAMES), 3))


def matrices_of(vectors):
    """By Rodrigues' formula."""
    angle = np.linalg.norm(vectors, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), vectors[..., None, :]) / np.maximum(angle, 1e-12)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def positions_of(matrices, root):
    turns, places = [matrices[:, 0]], [root]
    for joint, parent in list(enumerate(PARENTS))[1:]:
        places.append(places[parent] + turns[parent] @ OFFSETS[joint])
        turns.append(turns[parent] @ matrices[:, joint])
    return np.stack(places, axis=1)


def pointing(frames=31):
    """The left arm swings from the side to straight ahead."""
    vectors = np.zeros((frames, len(NAMES), 3))
    vectors[:, NAMES.index("left_shoulder"), 1] = np.linspace(0, -np.pi / 2, frames)
    return vectors


def left_arm(clip):
    slots, names = clip.character.mapping.slots, clip.character.skeleton.names
    shoulder, hand = (names.index(slots[slot]) for slot in ("leftUpperArm", "leftHand"))
    reach = clip.world_positions[:, hand] - clip.world_positions[:, shoulder]
    return reach / np.linalg.norm(reach, axis=-1, keepdims=True)


@pytest.mark.parametrize("form", ["axis-angle", "quaternion", "matrix"])
def test_every_form_of_rotation_puts_the_joints_where_they_belong(form):
    random = np.random.default_rng(1)
    vectors = random.normal(size=(40, len(NAMES), 3)) * 1.5
    vectors[0] = 0
    vectors[1, :3] = np.pi * np.eye(3)  # Half turns, where a matrix's trace tells nothing.
    angles = np.linalg.norm(vectors, axis=-1, keepdims=True)
    axes = vectors / np.maximum(angles, 1e-12)
    quaternions = np.concatenate([axes * np.sin(angles / 2), np.cos(angles / 2)], axis=-1)
    root = random.normal(size=(40, 3))
    given = {
        "axis-angle": vectors,
        "quaternion": -1.1 * quaternions,
        "matrix": matrices_of(vectors),
    }

    clip = understudy.Clip(SKELETON, given[form], root, fps=29.97)
    assert (clip.frame_count, clip.fps) == (40, 30000 / 1001)
    expected = positions_of(matrices_of(vectors), root)
    np.testing.assert_allclose(clip.world_positions, expected, atol=1e-5)
    np.testing.assert_allclose(np.abs(np.sum(clip.rotations * quaternions, -1)), 1, atol=1e-5)
    assert (np.sum(clip.rotations[1:] * clip.rotations[:-1], -1) > -1e-6).all()
    spine = np.sum(clip.world_rotations[:, 0] * quaternions[:, 0], -1)
    np.testing.assert_allclose(np.abs(spine), 1, atol=1e-5)


def test_a_models_output_goes_onto_a_character(samples, tmp_path):
    clip = pickle.loads(pickle.dumps(understudy.Clip(SKELETON, pointing(), fps=30, name="point")))
    assert clip.character.mapping.slots["leftLowerArm"] == "left_elbow"
    result = understudy.retarget(clip, understudy.load(samples / "gardener.fbx"), fk=True)
    understudy.save(tmp_path / "point.fbx", result)
    saved = understudy.load(tmp_path / "point.fbx").clip("point")
    np.testing.assert_allclose(left_arm(saved)[[0, -1]], [[1, 0, 0], [0, 0, 1]], atol=0.02)


def test_centimetres_and_z_up_give_the_same_result(samples):
    def as_exported(vectors):
        return vectors[..., [0, 2, 1]] * [1, -1, 1]

    skeleton = understudy.Skeleton(NAMES, PARENTS, 100 * as_exported(OFFSETS))
    odd = understudy.Clip(skeleton, as_exported(pointing()), fps=30)
    plain = understudy.Clip(SKELETON, pointing(), fps=30)
    gardener = understudy.load(samples / "gardener.glb")
    # Without IK, which magnifies rounding in a knee that is dead straight.
    first, second = (understudy.retarget(clip, gardener, fk=True) for clip in (odd, plain))
    np.testing.assert_allclose(first.world_positions, second.world_positions, atol=1e-5)
    assert len(odd.character.notes) == 2


def test_joint_positions_go_straight_onto_a_character(samples, tmp_path):
    order = (
        "pelvis _hip spine _knee chest _ankle chest _toe neck _collar head _shoulder _elbow _wrist"
    )
    names = [
        name
        for word in order.split()
        for name in ([f"left{word}", f"right{word}"] if word[0] == "_" else [word])
    ]
    places = positions_of(matrices_of(pointing()), np.tile(OFFSETS[0], (31, 1)))
    positions = places[:, [NAMES.index(name) for name in names]]
    positions[:, 6, 1] -= 0.1  # SMPL has one more joint in the spine.
    gardener = understudy.load(samples / "gardener.glb")

    clip = pickle.loads(pickle.dumps(understudy.Clip.from_positions(positions, fps=20, name="a")))
    result = understudy.retarget(clip, gardener, fk=True)
    np.testing.assert_allclose(left_arm(result)[[0, -1]], [[1, 0, 0], [0, 0, 1]], atol=0.02)
    np.save(tmp_path / "a.npy", positions)
    from_file = understudy.retarget(understudy.load(tmp_path / "a.npy").clip(), gardener, fk=True)
    np.testing.assert_array_equal(result.world_positions, from_file.world_positions)
    assert understudy.Clip.from_positions(positions, fps=50).fps == 50
    with pytest.raises(understudy.Error, match=r"positions: .*\(31, 21, 3\)"):
        understudy.Clip.from_positions(places, fps=20)


def test_a_file_goes_onto_a_skeleton_of_arrays(samples, tmp_path):
    walk = understudy.load(samples / "runner.glb").clip()
    result = understudy.retarget(walk, understudy.Character(SKELETON), fk=True)
    assert result.rotations.shape == (walk.frame_count, len(NAMES), 4)
    np.testing.assert_allclose(left_arm(result), left_arm(walk), atol=0.03)
    understudy.save(tmp_path / "walk.bvh", result)
    saved = understudy.load(tmp_path / "walk.bvh").clip()
    np.testing.assert_allclose(left_arm(saved), left_arm(result), atol=0.001)


def test_a_files_arrays_go_back_in_unchanged(samples):
    walk = understudy.load(samples / "runner.fbx").clip()
    rotations = np.asfortranarray(walk.rotations[::2], np.float64)
    half = walk.replace(rotations=rotations, translations=walk.translations[::2], fps=15)
    np.testing.assert_allclose(half.world_positions, walk.world_positions[::2], atol=1e-6)
    assert (half.name, half.fps) == (walk.name, 15)
    with pytest.raises(ValueError, match="read-only"):
        walk.rotations[0] = 0
    with pytest.raises(understudy.Error, match="translations must have the shape"):
        walk.replace(rotations=rotations)


def test_curves_are_kept_by_other_changes_and_by_pickling():
    smiling = understudy.Clip(SKELETON, STILL, fps=30).replace(curves={"smile": np.arange(5) / 4})
    faster = pickle.loads(pickle.dumps(smiling.replace(fps=60)))
    assert faster.curves["smile"].tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_bad_arrays_are_named():
    broken = STILL.copy()
    broken[3, 7, 1] = np.nan
    mirrors = -matrices_of(STILL)
    for words, call in {
        r"rotations\[3, 7, 1\] is not finite": lambda: understudy.Clip(SKELETON, broken, fps=30),
        r"shape \(5, 20, 3\)": lambda: understudy.Clip(SKELETON, STILL[:, 1:], fps=30),
        "at least one frame": lambda: understudy.Clip(SKELETON, STILL[:0], fps=30),
        "length 0": lambda: understudy.Clip(SKELETON, np.zeros((5, 21, 4)), fps=30),
        "not a rotation matrix": lambda: understudy.Clip(SKELETON, mirrors, fps=30),
        "array of numbers": lambda: understudy.Clip(SKELETON, "walk", fps=30),
        r"root_positions .* \(5, 3\)": lambda: understudy.Clip(SKELETON, STILL, [0, 1], fps=30),
        "rate": lambda: understudy.Clip(SKELETON, STILL, fps=0),
        r"parents\[0\] must be": lambda: understudy.Skeleton(NAMES, PARENTS[::-1], OFFSETS),
        "hips": lambda: understudy.Character(understudy.Skeleton(["a"], [-1], [[0, 0, 0]])),
    }.items():
        with pytest.raises(understudy.Error, match=words):
            call()
