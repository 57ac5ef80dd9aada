"""The real `trading-course` command and a real browser, for the browser tests and a benchmark."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

QUIET_BROWSER = [
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-quic", "--no-first-run",
]  # fmt: skip
PANEL = "window.jupyterapp.shell.currentWidget"


@contextlib.contextmanager
def browser_page(width=1200, height=1000):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_BROWSER
        )
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        yield page
        browser.close()


class Lab:
    def __init__(self, page, url, folder):
        self.page, self.url, self.folder = page, url, folder

    def command(self, name, **arguments):
        script = "async ([name, a]) => { await window.jupyterapp.commands.execute(name, a) }"
        self.page.evaluate(script, [name, arguments])

    def run(self, notebook):
        """Open a notebook by itself, and Run All."""
        self.page.evaluate("() => window.jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.evaluate(f"() => {{ {PANEL}?.dispose() }}")
        self.command("docmanager:open", path=notebook)
        self.page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status == 'idle'")
        self.command("notebook:run-all-cells")

    def outputs(self):
        cells = self.page.evaluate(f"{PANEL}.model.toJSON().cells")
        return [output for cell in cells for output in cell.get("outputs", [])]

    def press(self, control, key):
        """Send a key to a widget, and give the seconds until the picture beneath it has changed."""
        picture = control.locator(
            "xpath=ancestor::*[contains(@class, 'jp-OutputArea-output')][last()]"
        )
        control.scroll_into_view_if_needed()
        control.focus()
        picture.evaluate(
            """box => { window.redrawn = new Promise(done => {
                let start;
                box.addEventListener('keydown', () => start = performance.now(), true);
                box.addEventListener('load', () => start && done(performance.now() - start), true);
                setTimeout(() => done(null), 30000);
            }) }"""
        )
        before = picture.locator("img").get_attribute("src")
        self.page.keyboard.press(key)
        milliseconds = self.page.evaluate("window.redrawn")
        assert milliseconds and picture.locator("img").get_attribute("src") != before
        return milliseconds / 1000


@contextlib.contextmanager
def open_lab(home: Path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = dict(ip="127.0.0.1", port=port, port_retries=0, allow_root=True)
    lab = dict(expose_app_in_browser=True, open_browser=False, news_url=None)
    lab["check_for_updates_class"] = "jupyterlab.NeverCheckForUpdate"
    lab["extension_manager"] = "readonly"
    config = {"ServerApp": server, "LabApp": lab}
    (home / "jupyter_server_config.json").write_text(json.dumps(config), encoding="utf-8")
    # Draw every cell, not only those in view, so that all the sliders can be found.
    settings = home / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}', encoding="utf-8")

    token, folder = secrets.token_hex(), home / "mes leçons"
    own = dict(JUPYTER_CONFIG_DIR=str(home), JUPYTER_RUNTIME_DIR=str(home), JUPYTER_TOKEN=token)
    command = [Path(sys.executable).with_name("trading-course"), "start", folder]
    with subprocess.Popen(command, env={**os.environ, **own}) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            with browser_page() as page:
                url = f"http://127.0.0.1:{port}"
                page.goto(f"{url}/lab?token={token}")
                page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
                yield Lab(page, url, folder)
        finally:
            process.terminate()
