// What the page asks of sav-select --serve: exports, and cutting again. See src/commands/serve/serve.cpp.

/** Gives the last line of the answer, and hands the others to `onProgress`. */
async function askTool(name, query, body, { onProgress, signal } = {}) {
  let [rest, last] = ["", undefined];
  try {
    const response = await fetch(`${name}?${new URLSearchParams(query)}`, { method: "POST", body, signal });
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

const asSentence = (text) => `${capitalised(text)}.`;

class Exporter {
  #editor;
  #cancel = null;

  constructor(editor) {
    this.#editor = editor;
    const buttons = editor.project.tool.exports.map((format) => actionButton("", format, "", () => this.#export(format)));
    byId("export-formats").append(...buttons);
    buttons[0].autofocus = true;
    byId("job-cancel").addEventListener("click", () => this.#cancel.abort());
    byId("export").addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
    });
  }

  open() {
    if (this.#cancel) notify("An export is still running");
    else byId("export").showModal();
  }

  async #export(format) {
    byId("export").close();
    const bar = byId("job-progress");
    const { signal } = (this.#cancel = new AbortController());
    setText(byId("job-label"), `Exporting ${format}`);
    bar.removeAttribute("value");
    byId("job").hidden = false;
    notify("");
    try {
      const onProgress = ({ share }) => (bar.value = share);
      const { result, warnings } = await askTool("export", { format }, editFileText(this.#editor.history.edit), { signal, onProgress });
      notify([`Wrote ${result.join(", ")}`, ...warnings.map(asSentence)].join("\n"), 10);
    } catch (error) {
      notify(`Nothing was exported: ${error.message}`, 30);
    }
    this.#cancel = null;
    byId("job").hidden = true;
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
    byId("recut-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#recut();
    });
    byId("recut").addEventListener("close", () => this.#cancel?.abort());
  }

  open() {
    const { pace = 1, close_up_bias = 0, long_pause_s = "", length_s } = this.#editor.edit.settings;
    this.#fields.pace.value = Math.log(pace) / Math.log(PACE_STEP);
    this.#fields.bias.value = close_up_bias;
    this.#fields.pause.value = long_pause_s;
    this.#fields.duration.value = length_s ? minutesAndSeconds(Math.round(length_s)) : "";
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
      const { edit } = editor.history;
      const chosen = { pace: PACE_STEP ** pace.value, close_up_bias: Number(bias.value), long_pause_s: Number(pause.value) || undefined, length_s: length || undefined };
      const file = JSON.stringify({ ...JSON.parse(editFileText(edit)), settings: { ...edit.settings, ...chosen } });
      const { result, warnings } = await askTool("recut", {}, file, { signal });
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
