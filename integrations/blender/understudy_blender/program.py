"""Finds the executable, and runs it."""

import json
import os
import re
import stat
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy

BUNDLED = (
    Path(__file__).absolute().parent
    / "bin"
    / ("understudy.exe" if os.name == "nt" else "understudy")
)
SOME_FAILED = 1


class Failure(Exception):
    """Its message is for the user."""


class Program:
    """Runs commands on files in `folder`, and words their messages for Blender."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._labels: dict[str, str] = {}
        chosen = bpy.context.preferences.addons[__package__].preferences.executable
        self._path = Path(bpy.path.abspath(chosen)).absolute() if chosen else BUNDLED

    def file(self, name: str, label: str) -> Path:
        """A scratch file, which messages will call `label`."""
        path = self.folder / name
        self._labels |= {str(path): label, name: label}
        return path

    def reworded(self, message: str) -> str:
        message = re.sub(r"(a|the) rig file( .*\.rig\.json)?", "the bone list", message)
        message = message.replace("--add-root adds one", "add a bone on the floor as their parent")
        names = "|".join(map(re.escape, self._labels))
        return re.sub(names, lambda name: self._labels[name[0]], message) if names else message

    def run(self, *arguments: object) -> Any:
        """The JSON that a command prints."""
        try:
            result = subprocess.run(
                [str(self._path), *map(str, arguments), "--json"],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env=self._prepare(),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise self._unusable(error.strerror or str(error)) from error
        if result.returncode in (0, SOME_FAILED) and result.stdout.startswith("{"):
            return json.loads(result.stdout)
        if errors := re.findall(r"^error: (.*)", result.stderr, re.MULTILINE):
            raise Failure(self.reworded("\n".join(errors)))
        raise self._unusable(result.stderr.strip() or f"no result, status {result.returncode}")

    def _prepare(self) -> dict[str, str]:
        """Makes the bundled executable runnable, and returns the environment for it."""
        if self._path != BUNDLED or os.name == "nt":
            return dict(os.environ)
        # Blender unpacks a zip without its execute bits.
        if not os.access(BUNDLED, os.X_OK):
            BUNDLED.chmod(BUNDLED.stat().st_mode | stat.S_IXUSR)
        search = "DYLD_LIBRARY_PATH" if sys.platform == "darwin" else "LD_LIBRARY_PATH"
        return {**os.environ, search: str(BUNDLED.parent)}

    def _unusable(self, cause: str) -> Failure:
        return Failure(
            f"Cannot run {self._path}: {cause}. Install the zip for this system, or choose an "
            "executable in the add-on's preferences"
        )
