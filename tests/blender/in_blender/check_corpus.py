"""Real files, against the command line's result."""

import bpy
import pytest
from readers import CORPUS, TOLERANCE
from scenes import command_line, imported, miss, new_scene, played, retarget, use_files


@pytest.mark.parametrize(
    ("clip", "character", "frames"),
    [
        ("mixamo-hip-hop-dance.fbx", "ue5-manny.fbx", range(0, 459, 9)),
        ("mixamo-walk.fbx", "rigify-def-mannequin.glb", range(0, 30, 2)),
    ],
)
def test_a_file_and_an_armature_give_the_command_lines_joints(clip, character, frames, tmp_path):
    clip, character = CORPUS / "clips" / clip, CORPUS / "characters" / character
    new_scene()
    expected = command_line(clip, character, tmp_path / character.name, frames=frames)
    # The result's own armature is the character's, and saves a slow import.
    settings = bpy.context.scene.understudy
    settings.target = bpy.data.objects["Expected"]
    settings.target.animation_data_clear()
    settings.source = imported(clip, "Source")
    for _ in range(2):
        assert retarget() == []
        assert miss(played(settings.target, frames), expected) < TOLERANCE
        use_files(settings, clip)
