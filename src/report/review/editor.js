// What the user can do. It joins the history to the player, and has the views drawn when either changes.

class Editor {
  #views = [];
  #drawRequested = false;

  constructor(project) {
    this.project = project;
    this.history = new EditHistory(project);
    this.player = new Player(project, this.history.sequence, () => this.redraw());
  }

  /** What is on screen. While a cut is dragged, that is not in the history yet. */
  get sequence() {
    return this.player.sequence;
  }

  get shotIndex() {
    return this.sequence.indexAt(this.player.frame);
  }

  get shot() {
    return this.sequence.shots[this.shotIndex];
  }

  get nearestCut() {
    return this.sequence.nearestCut(this.player.frame);
  }

  /** A view has `draw()`, called on every frame, and may have `arrange()`, called first when the sequence is new. */
  attach(...views) {
    this.#views.push(...views.map((view) => ({ view, arranged: null })));
    this.redraw();
  }

  redraw() {
    if (this.#drawRequested) return;
    this.#drawRequested = true;
    requestAnimationFrame((now) => {
      this.#drawRequested = false;
      this.player.tick(now);
      for (const entry of this.#views) {
        if (entry.arranged !== this.sequence) entry.view.arrange?.();
        entry.arranged = this.sequence;
        entry.view.draw();
      }
      if (this.player.speed !== 0) this.redraw();
    });
  }

  /** Paused, this changes the shot. Playing, it cuts at the playhead, as on a vision mixer. */
  chooseAngle(camera) {
    const { frame, speed } = this.player;
    const { begin, end } = this.shot;
    if (!this.#change((sequence) => setAngle(this.project, sequence, frame, camera, speed > 0))) return;
    if (speed === 0 && (this.shot.begin !== begin || this.shot.end !== end)) {
      notify(`${camera.name} rolls for only a part of that shot; the rest keeps its angle`);
    }
  }

  keepShot() {
    this.#change((sequence) => keepShot(sequence, this.player.frame));
  }

  addCut() {
    this.#change((sequence) => addCut(sequence, this.player.frame));
  }

  removeCut() {
    const cut = this.nearestCut;
    this.#change((sequence) => removeCut(this.project, sequence, cut), this.sequence.starts[cut]);
  }

  nudgeCut(frames) {
    const cut = this.nearestCut;
    const nudge = (sequence) => {
      const moved = moveCut(this.project, sequence, cut, frames);
      if (moved === sequence) throw new Refusal("The cut can go no further: a shot or its footage ends there");
      return moved;
    };
    if (this.#change(nudge, this.sequence.starts[cut])) this.stopAt(this.sequence.starts[cut]);
  }

  /** Shows a cut at another frame, until endDrag(). */
  dragCut(cut, frame) {
    const { sequence } = this.history;
    this.player.sequence = moveCut(this.project, sequence, cut, frame - sequence.starts[cut]);
    this.stopAt(this.sequence.starts[cut]);
  }

  endDrag() {
    this.#change(() => this.sequence);
  }

  get dragging() {
    return this.sequence !== this.history.sequence;
  }

  /** Undoes with -1 and redoes with 1, and goes to the place. */
  stepHistory(direction) {
    if (!(direction < 0 ? this.history.canUndo : this.history.canRedo)) return;
    const frame = this.history.step(direction);
    this.player.sequence = this.history.sequence;
    this.player.seek(frame);
  }

  stopAt(frame) {
    this.player.play(0);
    this.player.seek(frame);
  }

  goToCut(direction) {
    const { starts, length } = this.sequence;
    const { frame } = this.player;
    this.player.seek(direction > 0 ? (starts[this.shotIndex + 1] ?? length) : starts[this.sequence.indexAt(frame - 1)]);
  }

  /** Goes round from the last doubtful shot to the first. */
  goToDoubt(direction) {
    const { shots, starts } = this.sequence;
    const doubts = starts.filter((_, index) => this.project.isDoubtful(shots[index]));
    if (doubts.length === 0) return notify("No shot is in doubt");
    const { frame } = this.player;
    const index = direction > 0 ? lastAtOrBefore(doubts, frame) + 1 : lastAtOrBefore(doubts, frame - 1);
    this.player.seek(doubts.at(index % doubts.length));
  }

  /** Each press in the same direction doubles the speed. */
  shuttle(direction) {
    const { speed } = this.player;
    this.player.play(speed * direction > 0 ? clamp(2 * speed, -8, 8) : direction);
  }

  save() {
    const file = new Blob([this.project.editFileWith(this.history.sequence.shots)], { type: "application/json" });
    const link = Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: `${this.project.name}.json` });
    link.click();
    this.history.markSaved();
    notify(`${link.download} is in your downloads. Export it with sav-select --edit FILE -o cut.otio`, 10);
    this.redraw();
  }

  /** Whether it changed anything. `frame` is where undo and redo take the playhead. */
  #change(make, frame = this.player.frame) {
    try {
      const sequence = make(this.history.sequence);
      if (sequence === this.history.sequence) return false;
      this.history.push(sequence, frame);
      this.player.sequence = sequence;
      this.redraw();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(error.message);
      return false;
    }
  }
}
