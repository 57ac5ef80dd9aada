"""Every lesson: its notebook is up to date, its claims hold, and its exercises can be failed."""

import importlib
import re
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

from helpers.course.build import run_notebook
from helpers.course.editions import make_edition, read_lesson
from helpers.course.marking import find_problem

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "lessons").glob("*.py"))
DRIVE_SLIDERS = (Path(__file__).parent / "drive_sliders.py").read_text(encoding="utf-8")
OTHER_SAMPLES = {'"NVDA", "1m"': '"IBM", "1m"', '("AAPL")': '("NFLX")'}


def built(lesson):
    return nbformat.read(ROOT / "notebooks" / f"{lesson.stem}.ipynb", as_version=4)


def exercises_of(lesson):
    source = lesson.read_text(encoding="utf-8")
    module = re.search(r"^from (helpers\.course\.exercises\.\w+) import check", source, re.M)
    return importlib.import_module(module[1]).check.exercises if module else {}


class LessonTests:
    lesson: Path

    def test_notebook_is_what_the_lesson_builds(self):
        def essence(notebook):
            return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

        assert essence(built(self.lesson)) == essence(make_edition(self.lesson, "student"))

    def test_solutions_pass_claims_hold_and_sliders_reach_both_ends(self):
        notebook = make_edition(self.lesson, "solved")
        notebook.cells.append(v4.new_code_cell(DRIVE_SLIDERS))
        run_notebook(notebook)
        sliders = int(notebook.cells[-1].outputs[0].text)
        assert sliders >= (1 if self.lesson.stem[:2] < "20" else 0)

    def test_no_stub_passes(self):
        cells = built(self.lesson).cells  # nbval shows that these outputs are today's
        checks = [cells[at + 1] for at, cell in enumerate(cells) if "exercise" in cell.metadata]
        for check in checks:
            assert re.search("not (written|right) yet", check.outputs[0].data["text/plain"])
        assert len(checks) >= (3 if "01" <= self.lesson.stem[:2] <= "20" else 0)

    def test_usual_mistakes_fail_and_are_named(self):
        exercises = exercises_of(self.lesson)
        cells = read_lesson(self.lesson)
        names = [cell.metadata["exercise"] for cell in cells if "exercise" in cell.metadata]
        assert names == list(exercises)
        for exercise in exercises.values():
            assert find_problem(exercise, exercise.reference) is None, exercise.name
            assert len(exercise.mistakes) >= 2, exercise.name
            for advice, mistake in exercise.mistakes.items():
                problem = find_problem(exercise, mistake)
                assert problem and advice in problem.message, (exercise.name, advice, problem)
            for nonsense in (None, "text", object(), [[1, 2], [3]]):
                assert find_problem(exercise, lambda *_, given=nonsense: given), exercise.name

    @pytest.mark.other_data
    def test_runs_with_other_samples(self):
        notebook = make_edition(self.lesson, "student")
        data = [cell for cell in notebook.cells if "data" in cell.metadata.get("tags", [])]
        if not data:
            pytest.skip("This lesson has no data line.")
        before = data[0].source
        for sample, other in OTHER_SAMPLES.items():
            data[0].source = data[0].source.replace(sample, other)
        assert data[0].source != before
        run_notebook(notebook)


# A class for each lesson, because xdist shares the work out by class.
for path in LESSONS:
    name = f"Test_{path.stem}"
    globals()[name] = type(name, (LessonTests,), {"lesson": path})
