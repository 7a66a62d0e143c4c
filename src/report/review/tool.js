// What the page asks of sav-select --serve: exports, and cutting again. See src/commands/serve/serve.cpp.

/** Posts the edit, if there is one. Gives the last line of the answer, and hands the others to `onProgress`. */
async function askTool(name, query, edit, { onProgress, signal } = {}) {
  let [rest, last] = ["", undefined];
  try {
    const request = { method: "POST", body: edit && editFileText(edit), signal };
    const response = await fetch(`${name}?${new URLSearchParams(query)}`, request);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let read; !(read = await reader.read()).done; ) {
      const lines = (rest + read.value).split("\n");
      rest = lines.pop();
      for (const line of lines) if ("share" in (last = JSON.parse(line))) onProgress?.(last);
    }
  } catch {
    last = undefined;
  }
  if (!last || "share" in last) throw new Error(signal?.aborted ? "it was cancelled" : "sav-select is no longer running");
  if (last.error) throw new Error(last.error);
  return last;
}

/** The bar at the top, which shows one job at a time. */
class JobBar {
  #cancel = null;

  constructor() {
    byId("job-cancel").addEventListener("click", () => this.#cancel.abort());
  }

  get busy() {
    return this.#cancel !== null;
  }

  async run(title, name, query, edit) {
    const bar = byId("job-progress");
    this.#cancel = new AbortController();
    setText(byId("job-label"), title);
    bar.removeAttribute("value");
    byId("job").hidden = false;
    try {
      return await askTool(name, query, edit, { signal: this.#cancel.signal, onProgress: ({ share }) => (bar.value = share) });
    } finally {
      this.#cancel = null;
      byId("job").hidden = true;
    }
  }
}

const asSentence = (text) => `${capitalised(text)}.`;

class Exporter {
  #editor;
  #jobs = new JobBar();

  constructor(editor) {
    this.#editor = editor;
    const buttons = editor.project.tool.exports.map((format) => actionButton("", format, "", () => this.#export(format)));
    byId("export-formats").append(...buttons);
    buttons[0].autofocus = true;
    byId("export").addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
    });
  }

  open() {
    if (this.#jobs.busy) notify("An export is still running");
    else byId("export").showModal();
  }

  async #export(format) {
    byId("export").close();
    try {
      const { result, warnings } = await this.#jobs.run(`Exporting ${format}`, "export", { format }, this.#editor.history.edit);
      notify([`Wrote ${result.join(", ")}`, ...warnings.map(asSentence)].join("\n"), 20);
    } catch (error) {
      notify(`Nothing was exported: ${error.message}`, 30);
    }
  }
}

/** One step of the pace slider. */
const PACE_STEP = 1.5;

const minutesAndSeconds = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

class Recutter {
  #editor;
  #fields = byId("recut-form").elements;
  #prepared = null;
  #cancel = null;

  constructor(editor) {
    this.#editor = editor;
    const { project, sequence } = editor;
    const has = (...reasons) => project.edit.removed.some(({ reason }) => reasons.includes(reason));
    this.#fields.bias.value = project.tool.closeUpBias;
    this.#fields.pause.value = has("pause", "before the start", "after the end", "filler", "chatter", "false start", "earlier take") ? LONG_PAUSE : "";
    if (has("not a highlight")) this.#fields.duration.value = minutesAndSeconds(Math.round(sequence.length / project.fps));
    byId("recut-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#recut();
    });
    byId("recut").addEventListener("close", () => this.#cancel?.abort());
  }

  open() {
    setText(byId("recut-state"), "");
    byId("recut").showModal();
    // The tool loads its models while the user chooses. A failure comes up again in the cut itself.
    const onProgress = ({ label, share }) => this.#cancel && setText(byId("recut-state"), `${label}: ${percent(share)}`);
    this.#prepared ??= askTool("prepare", {}, undefined, { onProgress }).catch(() => (this.#prepared = null));
  }

  async #recut() {
    if (this.#cancel) return;
    const { pace, bias, pause, duration } = this.#fields;
    const typed = duration.value.trim();
    const length = typed && typed.split(":").reduce((sum, part) => 60 * sum + parseFloat(part), 0);
    const editor = this.#editor;
    const summary = () => `${counted(editor.sequence.shots.length, "shot")} in ${minutesAndSeconds(editor.sequence.length / editor.project.fps)}`;
    const { signal } = (this.#cancel = new AbortController());
    setText(byId("recut-state"), "Cutting…");
    try {
      const query = { pace: PACE_STEP ** pace.value, bias: bias.value, pause: pause.value, length };
      const { result, warnings } = await askTool("recut", query, editor.history.edit, { signal });
      const earlier = summary();
      editor.change(() => readEdit(result));
      byId("recut").close();
      notify([`Now ${summary()}. Undo goes back to ${earlier}.`, ...warnings.map(asSentence)].join("\n"), 10);
    } catch (error) {
      setText(byId("recut-state"), asSentence(error.message));
    }
    this.#cancel = null;
  }
}
