"""What the browser's kernel does as it starts (see startup.py), and after each cell."""

import asyncio
import contextlib
import importlib
import json
import os
import re
import sys
import types
import warnings
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import DisplayHandle

from trading_course.folder.kernel_watch import advise_on_unknown_name
from trading_course.lite.bytecode import Bytecode

PAUSE = 0.5  # seconds after a cell, so that Run All writes the contents page only once
# A notebook's first cell tells us which notebook it is. The browser's kernel is not told.
OWN_NAME = re.compile(r'from lessons\.(?:lesson|primer)_(\w+) import|checks_for\("(\w+)"')
IMPORTED = re.compile(r"^(?:from|import) (\w+)", re.MULTILINE)
SLOW_TO_LOAD = {"helpers": "the course", "sklearn": "scikit-learn"}


def _stand_in(name: str, **contents: Any) -> None:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(contents)


class _NoLock:
    """A lock between processes cannot be made here. Libraries such as tqdm expect this error."""

    SEM_VALUE_MAX = 1

    def __init__(self, *_arguments: Any) -> None:
        raise OSError("A web page has only one process.")


def _stand_in_for_compiled_modules() -> None:
    """Two libraries import compiled code that is not here, although the course never runs it."""
    # Gymnasium imports this for its parallel environments.
    _stand_in("_multiprocessing", SemLock=_NoLock, sem_unlink=None)
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"  # or joblib would try to use that stand-in
    # nbformat validates with fastjsonschema. It asks jsonschema only for a better error message.
    error = type("ValidationError", (Exception,), {})
    no_opinion = types.SimpleNamespace(iter_errors=lambda *_: [], validate=lambda *_: None)
    _stand_in("jsonschema", Draft4Validator=lambda _schema: no_opinion, ValidationError=error)
    _stand_in("jsonschema.exceptions", ErrorTree=None, ValidationError=error)


class Follower:
    """Keeps this notebook's row of the contents page up to date."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.notebook: Path | None = None
        self.sources: list[str] = []  # of the cells that have been run, oldest first
        self.timer: asyncio.TimerHandle | None = None

    def after_cell(self, result: Any) -> None:
        self.sources.append(result.info.raw_cell.removesuffix("\n"))  # this kernel adds one
        if not self.notebook and (found := OWN_NAME.search(self.sources[-1])):
            name = found[1] or found[2]
            self.notebook = self.folder / f"{name[0].upper()}{name[1:]}.ipynb"
        if self.timer:
            self.timer.cancel()
        if self.notebook:
            self.timer = asyncio.get_event_loop().call_later(PAUSE, self.refresh, self.notebook)

    def refresh(self, path: Path) -> None:
        from trading_course.lite.progress import note_run  # slow to load, so not at the start

        with contextlib.suppress(OSError, ValueError):  # a bookmark must never disturb a lesson
            note_run(path, self.sources)


def answer_the_page() -> None:
    """Do a job for course.js, which sends the job's name and arguments with its request."""
    from trading_course.lite import stored_folder

    request = json.loads(get_ipython().kernel.get_parent()["metadata"]["course"])
    print(json.dumps(getattr(stored_folder, request["job"])(*request["arguments"])))


def _import_ahead(bytecode: Bytecode) -> None:
    """The large libraries take some seconds to load, so we load them while the student reads."""
    for name in ("pandas", "matplotlib.pyplot", "ipywidgets"):
        importlib.import_module(name)
    asyncio.ensure_future(bytecode.save())


async def _run_with_a_bar(run: Callable[[str], Awaitable[Any]], code: str) -> Any:
    """Run a cell. If it has to load a large library first, say what the student is waiting for."""
    new = [name for name in IMPORTED.findall(code) if name not in sys.modules]
    if not (slow := [SLOW_TO_LOAD[name] for name in new if name in SLOW_TO_LOAD]):
        return await run(code)
    place, words = DisplayHandle(), f"Loading {slow[0]}. This takes longest the first time."
    place.display({"text/html": f"{words} <progress></progress>"}, raw=True)
    try:
        return await run(code)
    finally:
        place.update({"text/plain": ""}, raw=True)


def _message_alone(shell: Any, *error: Any, **_options: Any) -> None:
    """JAX and Yahoo cannot work here. The message says so, and a traceback would only bury it."""
    shell.showtraceback(error, exception_only=True)


def start() -> None:
    _stand_in_for_compiled_modules()
    # Pyodide's own threadpoolctl warns of this at every audit. A student can do nothing about it.
    warnings.filterwarnings("ignore", r"JsProxy\.as_object_map", module="threadpoolctl")
    # Looking in the student's folder is slow here, and every import would look there first.
    sys.path.sort(key=lambda place: place in ("", os.getcwd()))
    shell = get_ipython()
    shell.Completer.use_jedi = False  # it is too slow here, and Tab works without it
    shell.set_custom_exc((ModuleNotFoundError, ConnectionError), _message_alone)
    shell.kernel.run = partial(_run_with_a_bar, shell.kernel.run)
    bytecode = Bytecode()
    asyncio.ensure_future(bytecode.use())
    shell.events.register("post_run_cell", lambda _result: asyncio.ensure_future(bytecode.save()))
    early = asyncio.get_event_loop().call_later(1, _import_ahead, bytecode)
    shell.events.register("pre_run_cell", lambda _cell: early.cancel())
    shell.events.register("post_run_cell", advise_on_unknown_name)
    shell.events.register("post_run_cell", Follower(Path.cwd()).after_cell)
