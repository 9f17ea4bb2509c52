"""Poses and joint positions in files that NumPy itself writes."""

import json

import numpy as np
import pytest
from readers import in_three, ours

QUARTER = np.pi / 2
NAMES = """pelvis left_hip right_hip spine1 left_knee right_knee spine2 left_ankle right_ankle
    spine3 left_foot right_foot neck left_collar right_collar head left_shoulder right_shoulder
    left_elbow right_elbow left_wrist right_wrist""".split()


def converted(file, suffix=".bvh", *flags):
    output = file.with_name(file.name + suffix)
    ours("understudy", "convert", file, "-o", output, *flags)
    return output


def played(file, times, *flags):
    frames = in_three(converted(file, ".glb", *flags), times)["frames"]
    return np.array([[frame["joints"][name] for name in NAMES] for frame in frames])


def amass():
    """Standing with Z up; a second later, 2 m on and with the left knee and elbow bent."""
    poses = np.zeros((2, 52, 3))
    poses[:, 0, 0] = QUARTER
    poses[1, 4, 0] = QUARTER
    poses[1, 18, 1] = -QUARTER
    return {
        "poses": poses.reshape(2, 156),
        "trans": np.array([[0, 0.25, 1], [0, -1.75, 1]]),
        "mocap_framerate": 1.0,
        "gender": "female",
        "betas": np.zeros(16),
        "marker_meta": {"is": "pickled, and never looked at"},
    }


@pytest.fixture(scope="module")
def joints(tmp_path_factory):
    file = tmp_path_factory.mktemp("amass") / "step.npz"
    np.savez(file, **amass())
    return played(file, [0, 1])


def test_an_amass_file_stands_up_and_bends_as_its_angles_say(joints):
    assert joints[1, 0] - joints[0, 0] == pytest.approx([0, 0, 2], abs=1e-4)
    assert joints[0, 15, 1] > 1.5 and abs(joints[0, 10, 1]) < 0.1
    assert joints[1, 7] - joints[1, 4] == pytest.approx([0, 0, -0.42], abs=0.04)
    assert joints[1, 20] - joints[1, 18] == pytest.approx([0, 0, 0.26], abs=0.02)
    assert joints[1, 21] - joints[1, 19] == pytest.approx([-0.26, 0, 0], abs=0.02)


def test_poses_are_the_same_however_they_are_stored(tmp_path):
    clean = amass()
    poses = clean["poses"]
    np.savez(tmp_path / "clean.npz", **clean)
    wanted = converted(tmp_path / "clean.npz").read_text()
    for change in (
        {"poses": np.asfortranarray(poses), "mocap_framerate": 1},
        {"poses": poses.astype(">f8").reshape(2, 52, 3), "trans": clean["trans"].astype("f2")},
        {"poses": poses.astype("f4")[None], "mocap_framerate": np.array([1], "u1")},
    ):
        np.savez_compressed(tmp_path / "other.npz", **{**clean, **change})
        assert converted(tmp_path / "other.npz").read_text() == wanted


def test_positions_come_back_from_every_layout(joints, tmp_path):
    taller = 1.1 * joints
    np.save(tmp_path / "plain.npy", taller)
    assert played(tmp_path / "plain.npy", [0, 0.05]) == pytest.approx(taller, abs=1e-3)
    wanted = converted(tmp_path / "plain.npy").read_text()
    for layout in (taller[None], taller.transpose(1, 2, 0)[None], np.asfortranarray(taller)):
        np.save(tmp_path / "other.npy", layout)
        assert converted(tmp_path / "other.npy").read_text() == wanted
    np.save(tmp_path / "z-up.npy", 1000 * taller[..., [0, 2, 1]] * [1, -1, 1])
    assert "--source-up +Z" in ours("understudy", "inspect", tmp_path / "z-up.npy").stdout
    stood_up = played(tmp_path / "z-up.npy", [0, 0.05], "--source-up", "Z")
    assert stood_up == pytest.approx(taller, abs=1e-3)


def test_an_actor_who_lies_down_stays_down(joints, tmp_path):
    # With Z up and no turn, the model's own up is level: it lies on its back.
    np.savez(tmp_path / "amass.npz", **{**amass(), "poses": np.zeros((2, 156))})
    lying = played(tmp_path / "amass.npz", [0])[0]
    assert lying[15] - lying[0] == pytest.approx([0, 0, -0.62], abs=0.03)
    np.save(tmp_path / "humanml.npy", np.array([lying, lying]) * [-1, 1, -1])
    assert played(tmp_path / "humanml.npy", [0])[0] == pytest.approx(lying * [-1, 1, -1], abs=1e-3)


@pytest.mark.parametrize(("width", "model"), [(63, "SMPL-X"), (69, "SMPL")])
def test_the_models_own_names_have_y_up(tmp_path, width, model):
    body = np.zeros((2, width))
    body[1, 3 * (4 - 1)] = QUARTER  # The left knee.
    travel = [[0, 1.3, 0], [0, 1.3, 2]]
    np.savez(
        tmp_path / "a.npz", global_orient=np.zeros((2, 3)), body_pose=body, transl=travel, fps=1
    )
    assert f"a.npz: {model}\n" in ours("understudy", "inspect", tmp_path / "a.npz").stdout
    first, last = played(tmp_path / "a.npz", [0, 1])
    assert last[0] - first[0] == pytest.approx([0, 0, 2], abs=1e-4)
    assert first[15, 1] > 1.5
    assert last[7] - last[4] == pytest.approx([0, 0, -0.42], abs=0.04)


@pytest.mark.parametrize("axes", [[[1, 0, 0], [0, 0, 1], [0, -1, 0]], np.diag([1, -1, -1])])
def test_the_limbs_of_human36m_stay_where_they_are(joints, tmp_path, axes):
    seen = joints[:, [0, 2, 5, 8, 1, 4, 7, 6, 12, 15, 15, 16, 18, 20, 17, 19, 21]]
    seen[:, 0] = (seen[:, 1] + seen[:, 4]) / 2
    seen[:, 10] += [0, 0.12, -0.03]
    np.save(tmp_path / "a.npy", 1000 * seen @ axes)
    found = played(tmp_path / "a.npy", [0, 0.02])
    limbs = [1, 2, 4, 5, 7, 8, 16, 17, 18, 19, 20, 21]
    assert found[:, limbs] == pytest.approx(joints[:, limbs], abs=0.01)
    assert found[0, [10, 11, 15]] == pytest.approx(joints[0, [10, 11, 15]], abs=0.04)


def test_a_shape_in_a_folder_is_skipped(samples, tmp_path):
    np.savez(tmp_path / "step.npz", **amass())
    np.savez(tmp_path / "shape.npz", gender="female", betas=np.zeros(16))
    words = [tmp_path, "--to", samples / "gardener.glb", "-o", tmp_path / "out", "--json"]
    report = json.loads(ours("understudy", "retarget", *words).stdout)
    assert [clip["name"] for clip in report["clips"]] == ["step"]
    assert "shape.npz" in report["notes"][0]


def test_another_rate_is_set_as_the_note_says(joints, samples, tmp_path):
    np.save(tmp_path / "long.npy", np.repeat(joints[1:], 31, axis=0))
    words = [tmp_path / "long.npy", "--to", samples / "gardener.glb", "-o", tmp_path / "out.glb"]
    result = ours("understudy", "retarget", *words, "--speed", "1.5", "--fps", "30", "--json")
    assert "--speed 1.5 --fps 30" in result.stdout
    assert json.loads(result.stdout)["clips"][0]["frames"] == 31


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        ({"motion": np.zeros((1, 22, 3, 9))}, "pickled"),
        (np.zeros((9, 263)), "recover_from_ric"),
        (np.zeros((4, 9, 22, 3)), "(4, 9, 22, 3)"),
        (np.full((9, 22, 3), np.nan), "frame 0"),
        (np.array(["words"]), "plain numbers"),
    ],
)
def test_other_arrays_are_refused_with_the_cause(array, cause, tmp_path):
    np.save(tmp_path / "a.npy", array)
    assert cause in ours("understudy", "inspect", tmp_path / "a.npy", status=2).stderr
