"""Compiles the DSML scanner with mypyc into the wheel, if `HATCH_BUILD_HOOK_ENABLE_CUSTOM=1`.

It works on a copy, since a binary left in `generated/` would hide the next regeneration.
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PACKAGE = "streamspec_machines"


class MypycHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = TemporaryDirectory()
        work = Path(self._folder.name)
        shutil.copytree(Path(self.root, "generated", _PACKAGE), work / _PACKAGE)
        subprocess.run([sys.executable, "-m", "mypyc", f"{_PACKAGE}/dsml.py"], cwd=work, check=True)
        for binary in (work / _PACKAGE).glob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
            build_data["force_include"][str(binary)] = f"{_PACKAGE}/{binary.name}"
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
