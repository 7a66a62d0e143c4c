// The narration, which follows the playhead. Words that are left out are struck through. A click on a line goes to it.

/** Joins neighbouring words that are alike: left out for one reason, doubted for one reason, or neither. */
function stretchesOf(words, runs) {
  const stretches = [];
  for (const word of words) {
    // As in the captions, a word is kept if its middle is.
    const kept = runs.some((run) => holds(run, word.frame));
    const tag = !kept ? "del" : word.doubt ? "mark" : "span";
    const reason = (kept ? word.doubt : word.removal)?.reason ?? "";
    const last = stretches.at(-1);
    if (last?.tag === tag && last.reason === reason) last.text += word.gap + word.text;
    else stretches.push({ ...word, tag, reason });
  }
  return stretches;
}

class Transcript {
  #editor;
  #list = byId("transcript");
  /** A line with its `row`, and the `stretches` that the row was filled with, as text. */
  #entries;
  /** Those that the edit shows some of, each with the `frame` of its first kept word. */
  #kept = [];
  #current;
  /** The runs that the rows were worked out for. */
  #runs = "";

  constructor(editor) {
    this.#editor = editor;
    this.#entries = editor.project.transcript.map((line) => {
      const entry = { ...line, row: element("div", "row line", element("span", "timecode"), userText("p", "", "")) };
      this.#list.appendChild(entry.row).addEventListener("click", () => this.#goTo(entry));
      return entry;
    });
    if (this.#entries.length === 0) this.#list.append(element("p", "empty", "This edit has no transcript."));
  }

  arrange() {
    const runs = JSON.stringify(this.#editor.sequence.runs);
    if (runs === this.#runs) return;
    this.#runs = runs;
    for (const entry of this.#entries) this.#fill(entry);
    this.#kept = this.#entries.filter((entry) => entry.frame !== undefined);
  }

  draw() {
    const index = lastAtOrBefore(this.#kept, this.#editor.player.shootFrame, (entry) => entry.begin);
    const row = this.#list.hidden ? undefined : this.#kept[index]?.row;
    if (row === this.#current) return;
    this.#current?.classList.remove("current");
    this.#current = row;
    row?.classList.add("current");
    if (row) revealRow(this.#list, row.offsetTop, row.offsetHeight);
  }

  #fill(entry) {
    const { project, sequence } = this.#editor;
    const { row, words } = entry;
    const frames = words.map((word) => word.frame);
    const stretches = stretchesOf(words, sequence.runsOver({ begin: Math.min(...frames), end: Math.max(...frames) + 1 }));
    entry.frame = stretches.find(({ tag }) => tag !== "del")?.frame;
    const [first] = this.#showings(entry);
    row.classList.toggle("left-out", !first);
    setText(row.firstChild, first ? project.timecode.format(first.begin).slice(0, 8) : "left out");
    // Dragging a cut changes few lines of a long transcript.
    const packed = JSON.stringify(stretches);
    if (packed === entry.stretches) return;
    entry.stretches = packed;
    const nodes = ({ gap, tag, text, reason }) => [gap, element(tag, "", text), reason && userText("small", "", reason)];
    row.lastChild.replaceChildren(...stretches.flatMap(nodes));
  }

  /** Where the line is heard, up to its first kept word. */
  #showings({ begin, frame }) {
    return frame === undefined ? [] : this.#editor.sequence.showings({ begin: Math.min(begin, frame), end: frame + 1 });
  }

  /** A line that the edit repeats is heard several times: this takes the nearest. */
  #goTo(entry) {
    const { player } = this.#editor;
    const distance = ({ begin }) => Math.abs(begin - player.frame);
    const [nearest] = this.#showings(entry).sort((a, b) => distance(a) - distance(b));
    if (nearest) player.seek(nearest.begin);
  }
}
