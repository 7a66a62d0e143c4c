// The narration, which follows the playhead. A click on a line goes to it.

class Transcript {
  #editor;
  #list = byId("transcript");
  #rows;
  #current;
  /** The runs that the rows' timecodes were worked out for. */
  #runs = "";

  constructor(editor) {
    this.#editor = editor;
    this.#rows = editor.project.transcript.map((line) => {
      const row = element("div", "row line", element("span", "timecode"), userText("p", "", line.text));
      row.addEventListener("click", () => this.#goTo(line));
      return this.#list.appendChild(row);
    });
    if (this.#rows.length === 0) this.#list.append(element("p", "empty", "This edit has no transcript."));
  }

  arrange() {
    const { project, sequence } = this.#editor;
    const runs = JSON.stringify(sequence.runs);
    if (runs === this.#runs) return;
    this.#runs = runs;
    project.transcript.forEach((line, index) => {
      const [first] = sequence.showings(line);
      this.#rows[index].classList.toggle("left-out", !first);
      setText(this.#rows[index].firstChild, first ? project.timecode.format(first.begin).slice(0, 8) : "left out");
    });
  }

  draw() {
    const { project, player } = this.#editor;
    const index = lastAtOrBefore(project.transcript, player.shootFrame, (line) => line.begin);
    const row = this.#list.hidden ? undefined : this.#rows[index];
    if (row === this.#current) return;
    this.#current?.classList.remove("current");
    this.#current = row;
    row?.classList.add("current");
    if (row) revealRow(this.#list, row.offsetTop, row.offsetHeight);
  }

  /** A line that the edit repeats is heard several times: this takes the nearest. */
  #goTo(line) {
    const { player, sequence } = this.#editor;
    const distance = ({ begin }) => Math.abs(begin - player.frame);
    const [nearest] = sequence.showings(line).sort((a, b) => distance(a) - distance(b));
    if (nearest) player.seek(nearest.begin);
  }
}
