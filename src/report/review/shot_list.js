// Every shot with its confidence and reason. Only the rows in sight exist.

/** As in page.css. */
const SHOT_ROW_HEIGHT = 46;

class ShotList {
  #editor;
  #list = byId("shots");
  #current = -1;
  /** What the rows were made for. */
  #made = "";

  constructor(editor) {
    this.#editor = editor;
    this.#list.addEventListener("scroll", () => editor.redraw());
    new ResizeObserver(() => editor.redraw()).observe(this.#list);
  }

  arrange() {
    byId("shot-rows").style.height = `${this.#editor.sequence.shots.length * SHOT_ROW_HEIGHT}px`;
    this.#made = "";
  }

  draw() {
    const { sequence, shotIndex } = this.#editor;
    if (this.#list.hidden) {
      this.#current = -1;
      return;
    }
    if (shotIndex !== this.#current) revealRow(this.#list, shotIndex * SHOT_ROW_HEIGHT, SHOT_ROW_HEIGHT);
    this.#current = shotIndex;
    const first = Math.floor(this.#list.scrollTop / SHOT_ROW_HEIGHT);
    const count = Math.ceil(this.#list.clientHeight / SHOT_ROW_HEIGHT) + 1;
    const wanted = `${first} ${count} ${shotIndex}`;
    if (wanted === this.#made) return;
    this.#made = wanted;
    const rows = sequence.shots.slice(first, first + count).map((shot, offset) => this.#makeRow(shot, first + offset));
    byId("shot-rows").replaceChildren(...rows);
  }

  #makeRow(shot, index) {
    const { project, player, sequence } = this.#editor;
    const row = element(
      "div",
      "row shot",
      cameraBadge(project.cameraOf(shot)),
      userText("span", "name", shotLabel(shot)),
      element("span", "timecode", project.timecode.format(sequence.starts[index])),
      userText("span", "reason", shot.reason),
      element("span", "confidence", percent(shot.confidence)),
    );
    row.title = shot.reason;
    row.style.top = `${index * SHOT_ROW_HEIGHT}px`;
    row.classList.toggle("current", index === this.#current);
    row.classList.toggle("doubtful", project.isDoubtful(shot));
    row.classList.toggle("reviewed", isReviewed(shot));
    // Not "click": while playing, the row may be made again before the button is let go.
    row.addEventListener("pointerdown", () => player.seek(sequence.starts[index]));
    return row;
  }
}
