"""Keep compiled Python in the browser, so that the next notebook starts sooner.

Python compiles each file that it imports. On a laptop it keeps the result, in a `__pycache__`
folder. Pyodide's files exist only in memory, so it would compile pandas and matplotlib again for
every notebook, and that is two thirds of the time that importing them takes.
"""

import contextlib
import marshal
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from types import CodeType
from typing import Any

STORE = "trading-course-bytecode"


class Bytecode:
    """For each file, the checksum of its text, and the code that this text compiled to."""

    def __init__(self) -> None:
        self.files: dict[str, tuple[bytes, bytes]] = {}
        self.changed = False

    def code_of(self, source: bytes, path: str, **_options: Any) -> CodeType:
        checksum = source_hash(source)  # which also differs between versions of Python
        old_checksum, packed = self.files.get(path, (None, b""))
        if checksum == old_checksum:
            return marshal.loads(packed)
        code = compile(source, path, "exec", dont_inherit=True)
        if path.startswith(f"{sys.prefix.rstrip('/')}/lib/"):  # and so not a student's own file
            self.files[path], self.changed = (checksum, marshal.dumps(code)), True
        return code

    async def use(self) -> None:
        """Load what earlier notebooks compiled, and let every import look there first."""
        SourceFileLoader.source_to_code = staticmethod(self.code_of)  # type: ignore[assignment]
        with contextlib.suppress(Exception):  # without the store, imports are only slower
            import js

            stored = await (await js.caches.open(STORE)).match(f"/{STORE}")
            self.files = marshal.loads((await stored.arrayBuffer()).to_bytes()) | self.files

    async def save(self) -> None:
        if self.changed:
            self.changed = False
            with contextlib.suppress(Exception):
                import js
                from pyodide.ffi import to_js

                store = await js.caches.open(STORE)
                await store.put(f"/{STORE}", js.Response.new(to_js(marshal.dumps(self.files))))
