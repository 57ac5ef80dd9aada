// In the browser, this script does what the `trading-course` command does on a laptop. It makes the
// student's folder, keeps it up to date, and opens a notebook. It also downloads the whole folder.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const KERNEL = { name: "python", display_name: "Python (Pyodide)", language: "python" };
const WELCOME = [
  "Python is running inside this page, so there is nothing to install. The first cell takes a little while, because Python has to start.",
  "Your work is saved as you go, but only in this browser, on this computer. It is lost if you clear the browser's data, or if this is a private window. So keep a copy now and then, with the button “Download all my work” at the top right.",
];
const NO_FILES = "At this address, or in this kind of window, the browser does not let Python use your files. The lessons still run, and your notebooks are saved. But the contents page will not show your progress, and Python cannot read a file that you upload. To fix that, use an ordinary window, and an address that begins with https.";
const CANNOT_STOP = [
  "In the browser, the stop button cannot stop a cell that has already begun. If your cell is in an endless loop, choose Kernel → Restart Kernel from the menu. Everything that you typed is kept.",
  "Then fix the loop, click the cell, and choose Kernel → Restart Kernel and Run up to Selected Cell.",
];
const STILL_PICTURE = "This is a still picture. To make it move again, click its cell, and choose Kernel → Restart Kernel and Run up to Selected Cell.";

const linked = new URLSearchParams(location.search).get("open");
const freshFolder = fetch(new URL("folder.json", import.meta.url)).then((reply) => reply.json());
while (!window.jupyterapp) await new Promise((done) => setTimeout(done, 50));
const app = window.jupyterapp, { contents, kernels, sessions } = app.serviceManager;

// --- Messages ---

function notice(title, paragraphs, closable = true) {
  const part = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const box = Object.assign(document.createElement("dialog"), { className: "course-notice" });
  box.append(part("h2", title), ...paragraphs.map((text) => part("p", text)));
  if (closable) box.append(Object.assign(part("button", "OK"), { onclick: () => box.close() }));
  box.oncancel = (event) => closable || event.preventDefault();
  box.onkeydown = (event) => event.stopPropagation();
  box.onclose = () => box.remove();
  document.body.append(box);
  box.showModal();
  return box;
}

async function whileWaiting(title, job) {
  const box = notice(title, ["This may take a minute. Please keep this tab open."], false);
  try {
    return await job();
  } finally {
    box.close();
  }
}

// --- The folder that the browser stores ---

async function readFolder(folder = "") {
  const files = {};
  for (const { path, type } of (await contents.get(folder, { content: true })).content) {
    if (type === "directory") {
      Object.assign(files, await readFolder(path));
      continue;
    }
    const { content, format, last_modified } = await contents.get(path, { content: true });
    const held = format === "base64" ? { base64: content }
      : { text: format === "json" ? JSON.stringify(content) : content ?? "" };
    files[path] = { saved: Date.parse(last_modified) / 1000, ...held };
  }
  return files;
}

function notebookIn(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // it is damaged
  }
}

async function write(path, text) {
  const folders = path.split("/").slice(0, -1);
  for (const depth of folders.keys()) {
    const folder = folders.slice(0, depth + 1).join("/");
    await contents.get(folder, { content: false }).catch(() => contents.save(folder, { type: "directory" }));
  }
  const notebook = path.endsWith(".ipynb") && notebookIn(text);
  await contents.save(path, notebook ? { type: "notebook", format: "json", content: notebook }
    : { type: "file", format: "text", content: text });
}

// Run a function of stored_folder.py, in a kernel of its own.
async function inPython(job, ...args) {
  const kernel = await kernels.startNew({ name: KERNEL.name });
  try {
    const code = "from trading_course.lite.kernel import answer_the_page; answer_the_page()";
    const run = kernel.requestExecute({ code }, true, { course: JSON.stringify({ job, arguments: args }) });
    let printed = "";
    run.onIOPub = ({ content }) => (printed += content.name === "stdout" ? content.text : "");
    const { content } = await run.done;
    if (content.status !== "ok") throw new Error(content.evalue);
    return JSON.parse(printed);
  } finally {
    await kernel.shutdown();
  }
}

// Each of our notebooks has a label, which lists the cells that we gave.
function isUpToDate(stored, fresh) {
  // A notebook that was uploaded is stored in base64, until it is next saved.
  const decoded = (base64) => new TextDecoder().decode(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)));
  const label = (file) => notebookIn(file.base64 ? decoded(file.base64) : file.text ?? file)?.metadata?.trading_course;
  const labels = (files) => Object.keys(files).filter((path) => /^[^/]+\.ipynb$/.test(path))
    .map((path) => label(files[path])).filter(Boolean)
    .map(({ name, given }) => JSON.stringify([name, given]));
  const theirs = new Set(labels(stored)), ours = new Set(labels(fresh));
  return theirs.size === ours.size && [...ours].every((one) => theirs.has(one))
    && stored[".course-files"]?.text === fresh[".course-files"];
}

async function prepareFolder() {
  const [stored, fresh] = await Promise.all([readFolder(), freshFolder]);
  if (!Object.keys(stored).length) {
    for (const [path, text] of Object.entries(fresh)) await write(path, text);
    navigator.storage?.persist?.(); // asks the browser not to clear it when space is short
    notice("Welcome to the course", navigator.serviceWorker ? WELCOME : [...WELCOME, NO_FILES]);
  } else if (!isUpToDate(stored, fresh)) {
    const report = await whileWaiting("Bringing your notebooks up to date", async () => {
      // A notebook that stayed open would save its old version over the new one.
      [...app.shell.widgets("main")].forEach((widget) => widget.context && widget.dispose());
      await sessions.shutdownAll();
      const { steps, report } = await inPython("bring_up_to_date", await readFolder(), fresh);
      for (const [path, text] of steps) await (text === null ? contents.delete(path) : write(path, text));
      return report;
    });
    notice("Your notebooks are up to date", [report]);
  }
}

async function downloadAll() {
  const zip = await whileWaiting("Packing your work", async () => {
    const open = [...app.shell.widgets("main")].filter((widget) => widget.context?.model.dirty);
    await Promise.all(open.map((widget) => widget.context.save()));
    return inPython("as_zip", await readFolder());
  });
  const file = await (await fetch(`data:application/zip;base64,${zip}`)).blob();
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "my-course.zip" }).click();
}

// --- Starting ---

// A slider that is saved without its kernel shows only an error, so we save its picture instead.
// On a laptop, `keep_pictures` in server_extension.py does this.
function keepPictures() {
  const save = contents.save.bind(contents);
  contents.save = (path, model) => {
    for (const cell of (model?.type === "notebook" && model.content?.cells) || []) {
      const live = (cell.outputs ?? []).filter((output) => output.data?.[WIDGET_VIEW]?.trading_course);
      live.forEach((output) => delete output.data[WIDGET_VIEW]);
      const data = { "text/markdown": `*${STILL_PICTURE}*` };
      if (live.length) cell.outputs.push({ output_type: "display_data", data, metadata: {} });
    }
    return save(path, model);
  };
}

// A notebook from a laptop names a kernel that is not here, and would open with none.
function useOurKernel() {
  const get = contents.get.bind(contents);
  contents.get = async (...request) => {
    const model = await get(...request);
    if (model.type === "notebook" && model.content?.metadata) model.content.metadata.kernelspec = KERNEL;
    return model;
  };
}

// JupyterLab opens all of last time's notebooks again, and each would start a Python of its own,
// which takes over half a gigabyte. So we keep only one of them open, and give its path.
function keepOneNotebook() {
  const notebooks = [...app.shell.widgets("main")].filter((widget) => widget.context?.path.endsWith(".ipynb"));
  const kept = linked ?? (notebooks.find((widget) => widget.isVisible) ?? notebooks.at(-1))?.context.path;
  notebooks.filter((widget) => widget.context.path !== kept).forEach((widget) => widget.dispose());
  return kept;
}

const explain = (title, advice) => (error) => notice(title, [error.message, advice]);

keepPictures();
useOurKernel();
await app.restored;
const wanted = keepOneNotebook();
app.commands.commandExecuted.connect((_, { id }) => {
  if (id.includes("interrupt")) notice("To stop a cell, restart the kernel", CANNOT_STOP);
});
document.body.append(Object.assign(document.createElement("button"), {
  id: "course-download",
  textContent: "Download all my work",
  onclick: () => downloadAll().catch(explain("Your work could not be packed",
    "You can still download one file at a time. Right-click it in the list on the left, and choose Download.")),
}));
// If the course is opened in two tabs at once, the second waits here for the first.
await (navigator.locks?.request("trading-course", prepareFolder) ?? prepareFolder()).catch(explain(
  "Your notebooks could not be brought up to date", "None of your work has been lost. Reload this page to try again."));
const exists = (path) => contents.get(path, { content: false }).then(() => true, () => false);
const anyOpen = [...app.shell.widgets("main")].some((widget) => widget.context);
const path = wanted && (await exists(wanted)) ? wanted : !anyOpen && "contents.md";
const opened = path && (await app.commands.execute("docmanager:open", { path }));
[...app.shell.widgets("main")].forEach((widget) => opened && widget.id.startsWith("launcher") && widget.dispose());
// An open notice has the keyboard's focus, so we give that to the notebook afterwards.
document.querySelector(".course-notice")?.addEventListener("close", () => opened && app.shell.activateById(opened.id));
// A reload or a bookmark should lead to where the student is now, and not back to the link's lesson.
history.replaceState(null, "", location.pathname);
document.body.dataset.course = "ready";
