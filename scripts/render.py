#!/usr/bin/env python3
"""Draws animation files as Blender reads them: a row for each file, a column for each time.

All figures are drawn at one height, and a file without a mesh as a stick figure (left side red).

examples:
  scripts/render.py source.bvh result.fbx -o sheet.png
  scripts/render.py result.glb --times 0 0.5 --views 0 90 -o sheet.png
  scripts/render.py source.fbx result.fbx --joint LeftHand,hand_l -o hands.png
  scripts/render.py 'character.fbx#rest' 'clips.glb#run' -o sheet.png
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE[#CLIP]", help="FBX, glTF, VRM or BVH; the longest clip")
    add("-o", "--output", required=True, metavar="PNG")
    add("--times", nargs="+", type=float, metavar="SECONDS", help="default: --count even steps")
    add("--count", type=int, default=6, help="how many times, over the first clip (default 6)")
    add(
        "--views",
        nargs="+",
        type=float,
        default=[35.0],
        metavar="DEGREES",
        help="0 is from the front and 90 from the figure's left; each adds rows (default 35)",
    )
    add("--elevation", type=float, default=8.0, metavar="DEGREES", help="default 8")
    add("--joint", metavar="NAME,...", help="close up on the first of these that a file has")
    add("--span", type=float, help="body heights in view (default 1.2, or 0.25 with --joint)")
    add("--size", type=int, default=420, metavar="PIXELS", help="of a row (default 420)")
    add("--bones", action="store_true", help="draw stick figures even where there is a mesh")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    script = Path(__file__).parent / "in_blender" / "contact_sheet.py"
    command = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    command += ["--python", str(script), "--", json.dumps(vars(options))]
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        command = ["xvfb-run", "--auto-servernum", *command]
    for program in ("blender", command[0]):
        if not shutil.which(program):
            sys.exit(f"{program} is missing; on Debian: apt-get install blender xvfb xauth")
    # Debian's Blender takes the first Python on PATH for its own.
    path = os.pathsep.join(["/usr/bin", os.environ["PATH"]])
    result = subprocess.run(
        command, env={**os.environ, "PATH": path}, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        sys.stderr.write(result.stderr or result.stdout)
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
