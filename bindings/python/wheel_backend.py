"""The build backend (PEP 517) behind `pip install .` and `pip wheel .`.

CMake builds the library and lays out the package; this only zips it. It needs
nothing from a package index. The setting `build-dir` names a configured build
folder. By default that is build/, or else a new build-wheel/.
"""

from __future__ import annotations

import base64
import hashlib
import os
import pathlib
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
VERSION, SUMMARY = re.findall(
    r'project\(spvflow VERSION (\S+).*?DESCRIPTION "(.*?)"',
    (ROOT / "CMakeLists.txt").read_text(),
    re.DOTALL,
)[0]
NAME = f"spvflow-{VERSION}"
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
METADATA = f"""\
Metadata-Version: 2.1
Name: spvflow
Version: {VERSION}
Summary: {SUMMARY}
License: Apache-2.0 WITH LLVM-exception
Requires-Python: >=3.9
Provides-Extra: numpy
Requires-Dist: numpy>=1.21; extra == "numpy"
"""
WHEEL = f"Wheel-Version: 1.0\nGenerator: spvflow\nRoot-Is-Purelib: false\nTag: {TAG}\n"
# With the first two, pip hides the user's packages, and so breaks a CMake or
# Ninja that pip installed. The third would send the files past the wheel.
UNSET = ("PYTHONPATH", "PYTHONNOUSERSITE", "DESTDIR")


def _run(*command: str | pathlib.Path) -> None:
    if not shutil.which(command[0]):
        sys.exit(f"spvflow's build needs {command[0]}; scripts/setup installs what it needs")
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    subprocess.run(command, cwd=ROOT, env=environment, check=True)


def _find_build_folder(settings: dict[str, str]) -> pathlib.Path:
    if "build-dir" in settings:
        return ROOT / settings["build-dir"]
    if (ROOT / "build" / "build.ninja").exists():
        return ROOT / "build"
    folder, deps = ROOT / "build-wheel", ROOT / ".deps"
    _run(
        "cmake",
        "--preset=release",
        f"-B{folder}",
        "-DSPVFLOW_BUILD_TESTS=OFF",
        "-DSPVFLOW_WERROR=OFF",
        f"-DSPVFLOW_DEPS_DIR={deps if deps.is_dir() else ''}",
    )
    return folder


def _write_metadata(staged: pathlib.Path) -> None:
    info = staged / f"{NAME}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(METADATA)
    (info / "WHEEL").write_text(WHEEL)
    record = []
    for path in sorted(filter(pathlib.Path.is_file, staged.rglob("*"))):
        data = path.read_bytes()
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        record.append(f"{path.relative_to(staged)},sha256={digest.decode()},{len(data)}\n")
    (info / "RECORD").write_text("".join(record) + f"{info.name}/RECORD,,\n")


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    build = _find_build_folder(config_settings or {})
    _run("cmake", "--build", build, "--target", "spvflow-c", f"-j{os.cpu_count() or 1}")
    wheel = pathlib.Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as folder:
        staged = pathlib.Path(folder)
        _run("cmake", "--install", build, "--component=wheel", "--strip", "--prefix", staged)
        _write_metadata(staged)
        with zipfile.ZipFile(
            wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            for path in sorted(filter(pathlib.Path.is_file, staged.rglob("*"))):
                archive.write(path, path.relative_to(staged))
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: dict[str, str] | None = None) -> str:
    """Archives the checkout's last commit."""
    sdist = pathlib.Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    metadata = f"--add-virtual-file={NAME}/PKG-INFO:{METADATA}"
    _run("git", "archive", f"--prefix={NAME}/", metadata, f"--output={sdist}", "HEAD")
    return sdist.name
