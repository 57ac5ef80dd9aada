"""The browser edition, used as a student uses it, with a local Pyodide and no outside request."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import helpers
from tests.lab import PANEL
from tests.lite import Lite, open_lite, serve
from trading_course.authoring.catalogue import all_sources
from trading_course.authoring.editions import make_edition
from trading_course.command import main
from trading_course.paths import ROOT

pytestmark = [
    pytest.mark.lite,
    pytest.mark.skipif(
        not os.environ.get("TRADING_COURSE_PYODIDE"), reason="TRADING_COURSE_PYODIDE is not set"
    ),
]
SOFTMAX = (
    "def my_row_softmax(logits):\n    powers = np.exp(logits{})\n    return powers / powers.sum()"
)
RIGHT = SOFTMAX.format(" - max(logits)")


def build(clone, site):
    code = "import pathlib, sys; from trading_course.lite.site import build_lite as build; "
    code += "build(pathlib.Path.cwd(), pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", code, site / "lite"], cwd=clone, check=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    top = tmp_path_factory.mktemp("host")
    build(ROOT, top / "our course")  # a site is seldom at the top of its host
    with serve(top) as server:
        yield server


@pytest.fixture
def lite(server):
    with open_lite(f"{server.url}/our%20course/lite") as lite:
        yield lite
        assert not lite.outside


def run_imports(lite):
    lite.wait_for_kernel()
    lite.select("import numpy as np")
    lite.command("notebook:run-cell")


def solution_of(notebook, name):
    solved = make_edition(all_sources()[notebook], "solved")
    return next(cell.source for cell in solved.cells if cell.metadata.get("exercise") == name)


def test_a_short_first_visit(lite):
    assert "only in this browser" in lite.visit("03_softmax.ipynb")
    run_imports(lite)
    assert "overflowed" in lite.answer("my_row_softmax", SOFTMAX.format(""))
    endless = "def my_row_softmax(logits):\n    while True:\n        pass"
    assert "✗" in lite.answer("my_row_softmax", endless)
    assert "✓" in lite.answer("my_row_softmax", RIGHT)
    lite.page.wait_for_timeout(1000)  # in which the kernel begins to write the contents page

    cell = lite.select("@show.slider(")
    lite.command("notebook:run-all-above")
    lite.command("notebook:run-cell")
    lite.press(cell.locator(".noUi-handle").first, "End")
    assert not [output for output in lite.outputs() if output.get("name") == "stderr"]
    lite.wait_until_saved()

    lite.new_tab()
    assert lite.visit("03_softmax.ipynb") == ""  # we say it only once
    assert RIGHT in [cell["source"] for cell in lite.cells()]
    cell = lite.select("@show.slider(")
    cell.locator(".jp-RenderedImage img").wait_for()
    assert "This is a still picture" in cell.inner_text()
    lite.command("docmanager:open", path="contents.md")
    contents = lite.page.locator(".jp-MarkdownViewer")
    contents.get_by_text("You left off in").wait_for()
    assert "✓\xa0my_row_softmax" in contents.inner_text()


def test_files_games_and_things_that_cannot_work_here(lite, tmp_path):
    lite.visit("00_start_here.ipynb")
    run_imports(lite)
    prices = (
        "Datum;Schlusskurs\r\n02.01.2024;1.234,50\r\n03.01.2024;1.240,00\r\n15.01.2024;1.250,25\r\n"
    )
    (tmp_path / "März.csv").write_bytes(prices.encode("utf-8-sig"))
    helpers.load_sample("KO").head(5).to_excel(tmp_path / "ko.xlsx")
    with lite.page.expect_file_chooser() as chooser:
        lite.page.get_by_title("Upload Files").first.click()
    chooser.value.set_files([tmp_path / "März.csv", tmp_path / "ko.xlsx"])
    lite.page.wait_for_timeout(2000)
    lite.command("docmanager:open", path="00_start_here.ipynb")
    assert "1250.25" in lite.run_code("helpers.read_candles('März.csv')['close'].tolist()")
    assert "rows: 5" in lite.run_code("print('rows:', len(helpers.read_candles('ko.xlsx')))")
    refusal = lite.run_code("helpers.download('KO', '2020-01-01', '2021-01-01')")
    assert "drag a file" in refusal and "Traceback" not in refusal
    assert "does not know the name" in lite.run_code("not_yet_made")
    code = "days = helpers.load_sample('AAPL'); agent = helpers.train_q_table(days)\n"
    code += "for _ in range(2): helpers.save_agent(agent, 'mine.json')\n"
    code += "print('same:', helpers.load_agent('mine.json')(days).equals(agent(days)))"
    assert "same: True" in lite.run_code(code)

    game = lite.select("draw.Game()")
    lite.command("notebook:run-cell")
    buy = game.get_by_role("button", name=re.compile("Buy"))
    while buy.is_enabled():
        before = game.locator("img.widget-image").get_attribute("src")
        buy.click()
        game.locator(f"img.widget-image:not([src='{before}'])").wait_for()
        lite.page.wait_for_timeout(200)
    assert lite.stored("my-games.txt", format="text").count("\n") == 1  # for lesson 10


def test_the_second_notebook_does_not_compile_the_libraries_again(lite):
    listen = "import sys; compiled = []\n"
    listen += "sys.addaudithook(lambda what, a: what == 'compile' and compiled.append(str(a[1])))"
    count = "print('files:', sum('/gymnasium/' in name for name in compiled), '.')"
    counts = []
    for notebook in ["A_arrays.ipynb", "B_chance.ipynb"]:
        lite.new_tab()
        lite.visit(notebook)
        lite.wait_for_kernel()
        lite.select("import numpy as np")
        lite.run_code(listen)
        lite.run_code("import gymnasium")
        counts.append(int(re.search(r"files: (\d+)", lite.run_code(count))[1]))
        lite.page.wait_for_timeout(3000)
    assert counts[0] > 20 and counts[1] == 0


def test_coming_back_opens_the_last_notebook_and_starts_only_one_python(lite):
    lite.visit("A_arrays.ipynb")
    for notebook in ["B_chance.ipynb", "C_slopes.ipynb"]:
        lite.command("docmanager:open", path=notebook)
    lite.page.wait_for_timeout(3000)  # in which JupyterLab notes what is open
    for notebook, go in {
        "C_slopes.ipynb": lite.page.reload,
        "01_candles.ipynb": lambda: lite.visit("01_candles.ipynb"),
    }.items():
        go()
        lite.arrive()
        lite.wait_for_kernel()
        assert lite.page.locator("#jp-main-dock-panel .lm-TabBar-tab").all_inner_texts() == [
            notebook
        ]
        assert len(lite.page.workers) == 1


def test_a_bar_says_what_we_are_waiting_for_and_then_goes(lite):
    lite.visit("A_arrays.ipynb")
    run_imports(lite)
    waits = {
        "import sklearn.linear_model": "Loading scikit-learn",
        "import time\nfor _ in helpers.progress(range(30), 'Naps'): time.sleep(0.1)": "of 30",
    }
    lite.run_code("import helpers")
    for code, words in waits.items():
        lite.command("notebook:insert-cell-below")
        lite.page.evaluate(f"t => {PANEL}.content.activeCell.model.sharedModel.setSource(t)", code)
        lite.page.keyboard.press("Control+Enter")
        bar = lite.page.locator(".jp-OutputArea-output:has(progress)")
        bar.get_by_text(words).wait_for()
        bar.wait_for(state="detached")
    assert not [output for output in lite.outputs() if "evalue" in output]


def test_recovering_from_an_endless_loop(lite):
    lite.visit("A_arrays.ipynb")
    lite.wait_for_kernel()
    lite.select("import numpy as np")
    lite.command("notebook:insert-cell-below")
    lite.page.keyboard.press("Enter")
    lite.page.keyboard.type("while True: pass")
    lite.page.keyboard.press("Control+Enter")
    lite.page.wait_for_timeout(2000)
    lite.page.locator(".jp-NotebookPanel [data-command='notebook:interrupt-kernel']").click()
    assert "Kernel → Restart Kernel" in lite.read_notice()
    lite.page.locator(".lm-MenuBar").get_by_text("Kernel").click()
    lite.page.get_by_text("Restart Kernel…", exact=True).click()
    lite.page.locator(".jp-Dialog .jp-mod-accept").click()
    lite.page.wait_for_timeout(2000)
    lite.wait_for_kernel()
    assert "42" in lite.run_code("6 * 7")
    assert "while True: pass" in [cell["source"] for cell in lite.cells()]


def test_the_download_opens_on_a_laptop_and_can_be_marked(lite, tmp_path, capsys):
    lite.visit("H6_tools.ipynb")
    run_imports(lite)
    name = "precision_and_recall"
    assert "✓" in lite.answer(name, solution_of("H6_tools", name))
    with lite.page.expect_download() as download:
        lite.page.get_by_role("button", name="Download all my work").click()
    with zipfile.ZipFile(download.value.path()) as packed:
        packed.extractall(tmp_path)
    main(["start", "--no-open", str(tmp_path / "my-course")])
    main(["progress", str(tmp_path / "my-course")])
    assert re.search(rf"up to date.*passed: +{name}", capsys.readouterr().out, re.S)

    main(["assignment", str(course := tmp_path / "class"), "H6"])
    (hand_in := course / "submitted" / "student-1" / "H6_tools").mkdir(parents=True)
    shutil.copy(tmp_path / "my-course" / "H6_tools.ipynb", hand_in)
    for step in (["generate_assignment", "H6_tools"], ["autograde", "H6_tools"], ["export"]):
        subprocess.run([Path(sys.executable).with_name("nbgrader"), *step], cwd=course, check=True)
    assert pd.read_csv(course / "grades.csv").set_index("student_id")["score"]["student-1"] == 2

    with lite.page.context.browser.new_context() as context:  # and in another browser
        other = Lite(context.new_page(), lite.url)
        other.page.set_default_timeout(120_000)
        other.visit()
        with other.page.expect_file_chooser() as chooser:
            other.page.get_by_title("Upload Files").first.click()
        chooser.value.set_files(hand_in / "H6_tools.ipynb")
        other.page.locator(".jp-Dialog").get_by_text("Overwrite", exact=True).last.click()
        other.page.wait_for_timeout(2000)
        assert other.visit("H6_tools.ipynb") == ""
        run_imports(other)
        other.select(f'check("{name}")')
        other.command("notebook:run-all-above")
        other.command("notebook:run-cell")
        assert f"✓ `{name}`" in str(other.outputs())


def test_work_is_carried_into_a_new_edition_of_the_site(tmp_path):
    """In the older site an exercise has another name, and a module exists that has since gone."""
    older = tmp_path / "older"
    for part in [
        "helpers",
        "lessons",
        "trading_course",
        "trading_support",
        "data",
        "homework",
        "notebooks",
    ]:
        shutil.copytree(ROOT / part, older / part)
    lesson = older / "lessons" / "lesson_08_bellman"
    (lesson / "gone.py").touch()
    for file in (lesson / "text.py", lesson / "checks.py"):
        text = file.read_text("utf-8").replace("my_discounted_return", "my_worth")
        text = text.replace("import check, draw", "import check, draw, gone")
        file.write_text(text.replace("A tiny market", "A small market"), "utf-8")
    (older / "trading_course" / "released" / "exercises" / "08.json").unlink()
    build(older, tmp_path / "site")

    answer = "def {}(rewards, gamma):\n    return sum(r * gamma**n for n, r in enumerate(rewards))"
    with serve(tmp_path / "site") as server, open_lite(f"{server.url}/lite") as lite:
        lite.visit("08_bellman.ipynb")
        run_imports(lite)
        assert "✓" in lite.answer("my_worth", answer.format("my_worth"))
        lite.run_code("my_own_note = 'kept'")
        lite.wait_until_saved()

        build(ROOT, tmp_path / "site")
        lite.page.reload()  # which also opens the old notebook again
        report = lite.arrive()
        assert "Carried into 08_bellman.ipynb: 1 answer; 1 cell of your own" in report
        lite.open("08_bellman.ipynb")
        sources = [cell["source"] for cell in lite.cells()]
        assert answer.format("my_discounted_return") in sources
        assert "my_own_note = 'kept'" in sources and "A tiny market" in "".join(sources)
        run_imports(lite)
        assert "✓" in lite.answer("my_discounted_return", answer.format("my_discounted_return"))
        assert not [output for output in lite.outputs() if "evalue" in output]

        kept = re.search(r"earlier-versions/[\d-]+", report)[0]
        assert "def my_worth" in json.dumps(lite.stored(f"{kept}/08_bellman.ipynb"))
        lite.wait_until_saved()
        lite.new_tab()
        assert lite.visit("08_bellman.ipynb") == ""  # there is nothing more to update
        assert not lite.outside


@pytest.fixture(scope="module")
def reader(server):
    with open_lite(f"{server.url}/our%20course/lite") as lite:
        lite.visit()
        yield lite


@pytest.mark.parametrize("name", all_sources())
def test_every_notebook_runs_with_its_solutions(reader, name):
    reader.new_tab()
    reader.page.goto(f"{reader.url}/lab/index.html?reset&open={name}.ipynb")
    reader.arrive()
    reader.wait_for_kernel()
    solved = make_edition(all_sources()[name], "solved")
    answers = {c.metadata.exercise: c.source for c in solved.cells if "exercise" in c.metadata}
    reader.page.evaluate(
        f"""answers => [...{PANEL}.model.cells].forEach(cell => {{
            const answer = answers[cell.getMetadata("exercise")];
            if (answer) cell.sharedModel.setSource(answer);
        }})""",
        answers,
    )
    started = time.perf_counter()
    reader.page.evaluate(
        "() => jupyterapp.commands.execute('notebook:run-all-cells').catch(() => 0)"
    )
    print(f"\n{name}: Run All took {time.perf_counter() - started:.0f} s")
    outputs = reader.outputs()
    faults = [str(o)[-1500:] for o in outputs if "evalue" in o or o.get("name") == "stderr"]
    if name == "20_framework":
        assert "JAX cannot run in the browser" in outputs[-1]["evalue"]
    else:
        assert not faults and not reader.outside, "\n".join(faults)
        assert sum("✓ `" in str(output) for output in outputs) == len(answers), [
            o for o in outputs if "✗" in str(o)
        ]
        for handle in reader.page.locator(".noUi-handle").all()[:1]:
            reader.press(
                handle, "End" if float(handle.get_attribute("aria-valuenow")) == 0 else "Home"
            )
    reader.wait_until_saved()
