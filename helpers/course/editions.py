"""From one lesson source to its editions. docs/writing-lessons.md describes the source."""

import re
from pathlib import Path
from typing import Literal

import jupytext
from nbformat import NotebookNode, v4

Edition = Literal["student", "solved", "graded"]

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n(.*?)^ *### END SOLUTION$", re.S | re.M)
STUB_LINE = re.compile(r"^( *)# stub: (.*)\n", re.M)
CHECK = re.compile(r'check\("(\w+)"\)')
HELP = re.compile(r"Hint: (.+?)\n\nHint: (.+?)\n\nSolution: (.+)", re.S)


def with_solution(source: str) -> str:
    """An exercise's code with the answer in it, and no markers."""
    return SOLUTION.sub(lambda part: STUB_LINE.sub("", part[2]).rstrip("\n"), source)


def with_stub(source: str) -> str:
    """An exercise's code as the student first sees it."""

    def stub(part: re.Match[str]) -> str:
        given = [indent + code for indent, code in STUB_LINE.findall(part[2])]
        return "\n".join(given) or f"{part[1]}raise NotImplementedError  # your code goes here"

    return SOLUTION.sub(stub, source)


def _folded_help(text: str, solution: str) -> str:
    parts = HELP.fullmatch(text.strip())
    assert parts is not None  # read_lesson has checked it
    folds = {
        "Hint 1": parts[1],
        "Hint 2": parts[2],
        "Solution": f"```python\n{solution}\n```\n\n{parts[3]}",
    }
    return "\n\n".join(
        f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"
        for title, body in folds.items()
    )


def read_lesson(path: Path) -> list[NotebookNode]:
    """The lesson's cells. Each exercise must be followed by its check, and then by its help."""
    cells = jupytext.reads(path.read_text(encoding="utf-8"), fmt="py:percent").cells
    for at, cell in enumerate(cells):
        name = cell.metadata.get("exercise")
        if bool(name) != ("### BEGIN SOLUTION" in cell.source):
            raise ValueError(f"{path.name}, cell {at}: exercise=... and a solution go together.")
        if not name:
            continue
        following = [later.source.strip() for later in cells[at + 1 : at + 3]] + ["", ""]
        if not (
            SOLUTION.search(cell.source)
            and "points" in cell.metadata
            and CHECK.findall(following[0]) == [name]
            and HELP.fullmatch(following[1])
        ):
            raise ValueError(
                f'{path.name}: {name} needs points, an END SOLUTION, a check("{name}") cell '
                "after it, and then a cell with the paragraphs Hint:, Hint: and Solution:."
            )
    return cells


def _exercise_cells(
    answer: NotebookNode, check: NotebookNode, hints: NotebookNode, edition: Edition
) -> list[NotebookNode]:
    name, points = answer.metadata["exercise"], answer.metadata["points"]
    solution = with_solution(answer.source)
    code = v4.new_code_cell(solution if edition == "solved" else with_stub(answer.source))
    code.metadata.update(exercise=name, points=points)
    if edition == "student":
        folds = v4.new_markdown_cell(_folded_help(hints.source, solution))
        return [code, v4.new_code_cell(check.source), folds]

    # Bind the name before raising, so that one wrong answer does not fail all the later ones.
    quiet = CHECK.sub(r'check("\1", mode="quiet")', check.source)
    test = v4.new_code_cell(f'{quiet}\n_ = check("{name}", mode="strict")')
    if edition == "graded":
        common = {"schema_version": 3, "task": False}
        code.metadata["nbgrader"] = dict(
            common, grade_id=name, solution=True, grade=False, locked=False
        )
        test.metadata["nbgrader"] = dict(
            common, grade_id=f"check_{name}", solution=False, grade=True, locked=True, points=points
        )
    return [code, test]


def make_edition(path: Path, edition: Edition) -> NotebookNode:
    """The notebook for one edition of the lesson at `path`, not yet run."""
    source = iter(read_lesson(path))
    cells = []
    for cell in source:
        if "exercise" in cell.metadata:
            cells += _exercise_cells(cell, next(source), next(source), edition)
        elif edition == "solved" or "claim" not in cell.metadata.get("tags", []):
            kept = {key: cell.metadata[key] for key in ("alt", "tags") if key in cell.metadata}
            cell.metadata = NotebookNode(kept)
            cells.append(cell)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # random ids would make every build differ
    return v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
