"""The compiled code that the browser keeps. test_lite.py tries it in a real browser."""

import sys

from trading_course.lite.bytecode import Bytecode

LIBRARY = f"{sys.prefix}/lib/module.py"


def test_a_file_is_compiled_again_only_when_its_text_has_changed():
    bytecode = Bytecode()
    for text, value, compiled in [(b"x = 1", 1, True), (b"x = 1", 1, False), (b"x = 2", 2, True)]:
        bytecode.changed = False
        exec(bytecode.code_of(text, LIBRARY), names := {})
        assert (names["x"], bytecode.changed) == (value, compiled)
    assert list(bytecode.files) == [LIBRARY]  # so the store does not grow with each edition


def test_a_students_own_file_is_not_kept():
    bytecode = Bytecode()
    exec(bytecode.code_of(b"x = 1", "/drive/mine.py"), names := {})
    assert names["x"] == 1 and not bytecode.files
