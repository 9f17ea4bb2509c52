"""Times the add-on that `make` built, from the clip file and from an armature in the scene.

blender -b --factory-startup --python scripts/in_blender/time_addon.py -- CLIP.fbx CHARACTER.fbx
"""

import os
import sys
import time
from pathlib import Path

import addon_utils
import bpy
import numpy as np

HERE = Path(__file__).absolute().parent
sys.path += [str(HERE), str(HERE.parents[1] / "build" / "integrations" / "blender")]
import importing  # noqa: E402

RUNS = 9


def clocks() -> list[float]:
    spent = os.times()
    return [time.perf_counter(), time.process_time(), spent.children_user + spent.children_system]


def main(clip: Path, character: Path) -> None:
    target = importing.open_file(character)
    bpy.ops.import_scene.fbx(filepath=str(clip))
    addon_utils.enable("understudy_blender", default_set=True)
    settings = bpy.context.scene.understudy
    settings.target = target
    settings.source = next(thing for thing in importing.objects_of("ARMATURE") if thing != target)
    bpy.ops.understudy.add_files(directory=str(clip.parent), files=[{"name": clip.name}])
    for kind in ("FILES", "ARMATURE"):
        settings.source_kind = kind
        runs = []
        for _ in range(RUNS):
            before = clocks()
            bpy.ops.understudy.retarget()
            runs.append(np.subtract(clocks(), before))
        wall, own, child = np.median(runs, 0)
        print(f"{kind}: {wall:.2f} s; processor: add-on {own:.2f} s, executable {child:.2f} s")


main(*(Path(word).absolute() for word in sys.argv[sys.argv.index("--") + 1 :]))
