"""Where the sample prices, the notebooks and their sources are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# An installed package carries them inside itself; a checkout keeps them beside it.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

DATA = ROOT / "data"
NOTEBOOKS = ROOT / "notebooks"
LESSONS = ROOT / "lessons"
HOMEWORK = ROOT / "homework"
