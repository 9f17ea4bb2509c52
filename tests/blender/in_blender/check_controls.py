"""Control rigs, judged by where their bones end up beside a plain armature of the same build."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from readers import TOLERANCE
from scenes import curves_of, editing, keys_of, miss, played, retarget, turn_between


def remove_bones(armature, unwanted):
    with editing(armature) as bones:
        for bone in [bone for bone in bones if unwanted(bone)]:
            bones.remove(bone)


@pytest.fixture(scope="session")
def rigify_scene(saved_scene):
    """Rigify's human without its face, and as 'metarig' the same body as a plain armature."""
    bpy.ops.wm.open_mainfile(filepath=str(saved_scene))
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_human_metarig_add()
    plain = bpy.context.object
    remove_bones(plain, lambda bone: "spine.006" in [b.name for b in bone.parent_recursive])
    bpy.ops.pose.rigify_generate()
    with editing(plain) as bones:
        for bone in bones:
            bone.use_connect = False
    extra = ("heel", "pelvis", "breast", "palm", "spine.005")
    remove_bones(plain, lambda bone: bone.name.startswith(extra))
    settings = bpy.context.scene.understudy
    settings.target = plain
    retarget()
    wanted = {f"DEF-{name}": poses for name, poses in played(plain).items()}
    settings.target = bpy.data.objects["rig"]
    path = saved_scene.with_name("rigify.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path, wanted


@pytest.fixture
def rigify(rigify_scene):
    bpy.ops.wm.open_mainfile(filepath=str(rigify_scene[0]))
    return bpy.context.scene.understudy, rigify_scene[1]


def switch_curves(armature, name):
    return [
        c for c in curves_of(armature.animation_data.action) if c.data_path.endswith(f'"{name}"]')
    ]


def flip(curves):
    for curve in curves:
        curve.keyframe_points[0].co.y = 1 - curve.keyframe_points[0].co.y
        curve.update()


def test_rigify_plays_alike_in_fk_and_ik(rigify):
    settings, wanted = rigify
    rig = settings.target
    for name in ("chest", "foot_heel_ik.L", "tweak_spine.002", "f_index.01_master.R"):
        rig.pose.bones[name].matrix_basis = Matrix.Rotation(0.5, 4, "X")
    assert retarget() == []
    keys = keys_of(rig.animation_data.action)
    assert not any(kind in path for path, _ in keys for kind in ("DEF-", "ORG-", "MCH-"))
    assert keys['pose.bones["thigh_parent.L"]["IK_FK"]', 0] == [0]
    assert keys['pose.bones["upper_arm_parent.R"]["IK_FK"]', 0] == [1]
    assert keys['pose.bones["upper_arm_parent.R"]["pole_vector"]', 0] == [1]
    travelling = {path.split('"')[1] for (path, _), v in keys.items() if "loc" in path and v[1:]}
    limbs = ("foot_ik", "hand_ik", "thigh_ik_target", "upper_arm_ik_target")
    assert travelling == {"torso", *(name + side for name in limbs for side in (".L", ".R"))}
    for _ in range(2):
        seen = played(rig)
        assert miss(seen, wanted) < TOLERANCE
        for name in ("DEF-spine.006", "DEF-hand.L", "DEF-toe.R", "DEF-f_ring.03.R"):
            # Rigify gives some bones another roll, so only their turn since the start compares.
            first, second = (
                poses[name] @ np.linalg.inv(poses[name][0]) for poses in (seen, wanted)
            )
            assert turn_between(first, second) < 0.5
        flip(switch_curves(rig, "IK_FK"))


def test_rigify_as_a_source(rigify):
    settings, _ = rigify
    retarget()
    rig, plain = settings.target, bpy.data.objects["metarig"]
    settings.source, settings.target = plain, bpy.data.objects["Gardener"]
    retarget()
    wanted = played(settings.target)
    settings.source = rig
    retarget()
    assert miss(played(settings.target), wanted) < 5 * TOLERANCE


def test_a_wrong_switch_is_reported(rigify):
    settings, _ = rigify
    bpy.ops.understudy.find_bones()
    row = settings.target.understudy.rows["leftFoot"]
    assert (row.bone, row.control, row.second) == ("DEF-foot.L", "foot_fk.L", "foot_ik.L")
    row.second, row.switch = "", "FK_IK"
    warnings = "\n".join(retarget())
    assert "The switch 'FK_IK' of leftFoot" in warnings and "leave 'DEF-foot.L'" in warnings


@pytest.mark.parametrize("fk_controls", [True, False])
def test_rigify_with_another_spine(settings, fk_controls):
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_basic_human_metarig_add()
    bones = bpy.context.object.pose.bones
    bones["spine"].rigify_parameters.make_fk_controls = fk_controls
    bones["spine.001"].name, bones["spine.003"].name = "waist", "ribs"
    bpy.ops.pose.rigify_generate()
    rig = settings.target = bpy.data.objects["rig"]
    rig.scale, settings.root_motion = (0.5, 0.5, 0.5), "EXTRACT"
    assert retarget() == []
    moving = {path for (path, _), keys in keys_of(rig.animation_data.action).items() if keys[1:]}
    chest = "ribs_fk" if fk_controls else "chest"
    assert {'pose.bones["root"].location', f'pose.bones["{chest}"].rotation_quaternion'} <= moving


def add_bone(bones, name, like, parent=None):
    bone = bones.new(name)
    bone.head, bone.tail, bone.roll = like.head, like.tail, like.roll
    bone.parent = parent
    return bone


def constrain(armature, bone, kind, subtarget):
    constraint = armature.pose.bones[bone].constraints.new(kind)
    constraint.target, constraint.subtarget = armature, subtarget
    return constraint


def add_ik(armature, limb, control, pole, forward):
    """Returns the constraints. The controls have no parents, as in Auto-Rig Pro."""
    upper, lower, end = limb
    with editing(armature) as bones:
        bones[upper].tail, bones[lower].tail = bones[lower].head, bones[end].head
        add_bone(bones, control, bones[end])
        line = (bones[end].head - bones[upper].head).normalized()
        bend = bones[lower].head - bones[upper].head
        bend = (bend - bend.project(line)).normalized()
        assert bend.y * forward < 0
        add_bone(bones, pole, bones[lower]).translate(0.4 * bend)
        bones[upper].align_roll(bend)
    ik = constrain(armature, lower, "IK", control)
    ik.chain_count, ik.pole_target, ik.pole_subtarget, ik.pole_angle = 2, armature, pole, np.pi / 2
    return ik, constrain(armature, end, "COPY_ROTATION", control)


def test_any_other_rig_through_the_bone_list(rigify):
    settings, wanted = rigify
    rig = settings.target = bpy.data.objects["metarig"]
    add_ik(rig, ("thigh.L", "shin.L", "foot.L"), "widget 1", "widget 2", 1)
    assert any("overrides" in warning for warning in retarget())
    bpy.ops.understudy.find_bones()
    rig.understudy.rows["leftFoot"].second = "widget 1"
    rig.understudy.rows["leftLowerLeg"].second = "widget 2"
    assert retarget() == []
    assert miss({f"DEF-{name}": poses for name, poses in played(rig).items()}, wanted) < TOLERANCE


def auto_rig_pro_names():
    """For each of the metarig's bones, that rig's bone and its FK control."""
    names = {"spine": ("root.x", "c_root_master.x")}
    trunk = {1: "spine_01", 2: "spine_02", 3: "spine_03", 4: "neck", 6: "head"}
    names |= {f"spine.00{n}": (f"{name}.x", f"c_{name}.x") for n, name in trunk.items()}
    limbs = {"upper_arm": "arm", "shin": "leg"} | {n: n for n in "forearm hand thigh foot".split()}
    for side, s in ((".L", ".l"), (".R", ".r")):
        names |= {old + side: (new + s, f"c_{new}_fk{s}") for old, new in limbs.items()}
        names[f"shoulder{side}"] = (f"shoulder{s}", f"c_shoulder{s}")
        names[f"toe{side}"] = (f"toes_01{s}", f"c_toes_fk{s}")
        for old in ("thumb", "f_index", "f_middle", "f_ring", "f_pinky"):
            for n in (1, 2, 3):
                new = f"{old.removeprefix('f_')}{n}{s}"
                names[f"{old}.0{n}{side}"] = (new if n == 1 else f"c_{new}", f"c_{new}")
    return names


def test_a_mock_with_auto_rig_pros_names(rigify):
    settings, wanted = rigify
    rig = settings.target = bpy.data.objects["metarig"]
    rig.animation_data.action = None
    names = auto_rig_pro_names()
    with editing(rig) as bones:
        for old, (new, _) in names.items():
            bones[old].name = new
        controls = dict(names.values())
        root = add_bone(bones, "c_traj", bones["root.x"])
        root.translate(-Vector(root.head))
        for name, control in controls.items():
            if name != control:
                add_bone(bones, control, bones[name])
        for name, control in controls.items():
            if name != control:
                parent = bones[name].parent
                bones[control].parent = bones[controls[parent.name]] if parent else root
    for bone in rig.pose.bones:
        bone.matrix_basis, bone.rotation_mode = Matrix(), "XYZ"
    for s in (".l", ".r"):
        for limb, pole, forward in (("thigh leg foot", "leg", 1), ("arm forearm hand", "arms", -1)):
            upper, lower, end = (name + s for name in limb.split())
            control = f"c_{end[:-2]}_ik{s}"
            # The limb's own bones are the IK chain, and FK takes over as the switch goes to 1.
            constraints = add_ik(rig, (upper, lower, end), control, f"c_{pole}_pole{s}", forward)
            constrain(rig, control, "CHILD_OF", "c_root_master.x")
            rig.pose.bones[control]["ik_fk_switch"] = 0.5
            with editing(rig) as bones:
                for name in (upper, lower):
                    fk = bones[controls[name]]
                    fk.tail, fk.roll = bones[name].tail, bones[name].roll
            for name in (upper, lower, end):
                constraints += (constrain(rig, name, "COPY_TRANSFORMS", controls.pop(name)),)
            for constraint, expression in zip(constraints, ["1 - v"] * 2 + ["v"] * 3, strict=True):
                driver = constraint.driver_add("influence").driver
                driver.expression, variable = expression, driver.variables.new()
                variable.name, variable.targets[0].id = "v", rig
                variable.targets[0].data_path = f'pose.bones["{control}"]["ik_fk_switch"]'
    for name, control in controls.items():
        if name.startswith("toes"):
            constrain(rig, name, "COPY_ROTATION", control)
        elif name != control:
            constrain(rig, name, "COPY_TRANSFORMS", control)

    settings.arms, settings.legs = "IK", "FK"
    assert retarget() == []
    keys = keys_of(rig.animation_data.action)
    assert keys['pose.bones["c_hand_ik.l"]["ik_fk_switch"]', 0] == [0]
    assert keys['pose.bones["c_foot_ik.r"]["ik_fk_switch"]', 0] == [1]
    for _ in range(2):
        seen = played(rig)
        assert (
            miss({f"DEF-{old}": seen[new] for old, (new, _) in names.items()}, wanted) < TOLERANCE
        )
        flip(switch_curves(rig, "ik_fk_switch"))
