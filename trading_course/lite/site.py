"""Build JupyterLite, with the course inside it, as a folder of the website."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from trading_course.folder.workspace import deliver
from trading_course.lite.progress import note_standings
from trading_course.lite.stored_folder import read_files
from trading_course.lite.wheels import FROM_PYODIDE, write_wheels

PYODIDE = "https://cdn.jsdelivr.net/pyodide/v314.0.3/full/pyodide.mjs"
LOCAL_PYODIDE = "TRADING_COURSE_PYODIDE"  # the variable that names a folder to use in its place
KERNEL = "@jupyterlite/pyodide-kernel-extension"
# JupyterLab's extensions, by the Python package that installs each of them.
EXTENSIONS = {
    "jupyterlite-pyodide-kernel": KERNEL,
    "jupyterlab-widgets": "@jupyter-widgets/jupyterlab-manager",
}
HERE = Path(__file__).parent
TO_THE_TOP = "../../../.."  # from the folder of the kernel's script, which fetches the wheels


def local_pyodide() -> Path | None:
    if not (setting := os.environ.get(LOCAL_PYODIDE)):
        return None
    folder = Path(setting).expanduser().resolve()
    if not (folder / "pyodide.mjs").is_file():
        raise ValueError(
            f"{LOCAL_PYODIDE} names {folder}, but there is no pyodide.mjs there. Set it to the "
            "folder that holds an unpacked Pyodide, or remove it to use the official one."
        )
    return folder


def _lab_settings() -> dict[str, Any]:
    settings = json.loads((HERE.parent / "lab_settings" / "trading_course.json").read_bytes())
    # People close a tab without saving first, so we save for them every two seconds.
    settings["@jupyterlab/docmanager-extension:plugin"]["autosaveInterval"] = 2
    # Each kernel takes hundreds of megabytes, so it should end when its notebook is closed.
    settings["@jupyterlab/notebook-extension:tracker"] = {"kernelShutdown": True}
    return settings


def _folder_of(package: str, extension: str) -> str:
    label = f"share/jupyter/labextensions/{extension}/package.json"
    (file,) = (file for file in distribution(package).files or [] if file.match(label))
    return str(Path(file.locate()).resolve().parent)


def _build_jupyterlite(output: Path) -> None:
    options = {
        "apps": ["lab"],
        "output_dir": str(output),
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # which would bring in every extension that is installed
        "federated_extensions": [_folder_of(*pair) for pair in EXTENSIONS.items()],
    }
    with tempfile.TemporaryDirectory() as scratch:
        config = json.dumps({"LiteBuildConfig": options})
        Path(scratch, "jupyter_lite_config.json").write_text(config, encoding="utf-8")
        command = [sys.executable, "-m", "jupyterlite_core.app", "build"]
        run = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    if run.returncode:
        raise ValueError(f"JupyterLite could not be built.\n{run.stdout}{run.stderr}")


def _add_the_course(root: Path, output: Path) -> Path:
    """Write the wheels and a new student's folder, in a folder named after their checksum.

    A browser therefore never mixes files that it has cached with those of a newer edition.
    """
    (draft := output / "course").mkdir()
    write_wheels(root, draft)
    with tempfile.TemporaryDirectory() as scratch:
        deliver(Path(scratch), "student")
        note_standings(Path(scratch))
        files = {name: content.decode() for name, content in read_files(Path(scratch)).items()}
    (draft / "folder.json").write_text(json.dumps(files, sort_keys=True), encoding="utf-8")
    shutil.copy(HERE / "course.js", draft)
    shutil.copy(HERE / "course.css", draft)
    checksum = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(draft.iterdir())))
    return draft.rename(output / f"course-{checksum.hexdigest()[:12]}")


def build_lite(root: Path, output: Path) -> None:
    """Build the browser edition of the clone at `root`, in place of anything at `output`."""
    pyodide = local_pyodide()
    shutil.rmtree(output, ignore_errors=True)
    _build_jupyterlite(output)
    course = _add_the_course(root, output)
    if pyodide:
        shutil.copytree(pyodide, output / "pyodide")

    wheels = [f"{TO_THE_TOP}/{course.name}/{path.name}" for path in sorted(course.glob("*.whl"))]
    kernel = {
        "pyodideUrl": "./pyodide/pyodide.mjs" if pyodide else PYODIDE,
        "loadPyodideOptions": {"packages": [*FROM_PYODIDE, *wheels]},
    }
    config = json.loads((output / "jupyter-lite.json").read_bytes())
    config["jupyter-config-data"] |= {
        "appName": "Trading Agents from Scratch",
        "exposeAppInBrowser": True,  # for course.js
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": _lab_settings(),
    }
    (output / "jupyter-lite.json").write_text(json.dumps(config, indent=1), encoding="utf-8")

    page = output / "lab" / "index.html"
    ours = f'<link rel="stylesheet" href="../{course.name}/course.css">'
    ours += f'<script type="module" src="../{course.name}/course.js"></script>'
    html = page.read_text(encoding="utf-8").replace("</head>", f"{ours}</head>")
    page.write_text(html, encoding="utf-8")
