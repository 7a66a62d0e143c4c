// What the user can do. It joins the history to the player, and has the views drawn when either changes.

class Editor {
  #views = [];
  #drawRequested = false;
  #edit;
  /** The in and out points, as frames of the finished video. Either may be undefined. */
  #marks = {};
  /** Whether the programme shows the whole picture, with the crop as a frame over it. */
  isFraming = false;

  constructor(project) {
    this.project = project;
    this.store = project.tool ? new FileStore(project, () => this.redraw()) : new BrowserStore(project);
    this.history = new EditHistory(project.edit, this.store);
    this.#edit = this.history.edit;
    this.player = new Player(project, this.sequence, () => this.redraw());
  }

  /** What is on screen. While something is dragged, that is not in the history yet. */
  get edit() {
    return this.#edit;
  }

  get sequence() {
    return sequenceOf(this.#edit.shots);
  }

  get narration() {
    return narrationOf(this.#edit, this.project);
  }

  /** The size of the picture of the camera that is on air. */
  get picture() {
    return pictureAt(this.project.cameraOf(this.shot), this.player.shootFrame);
  }

  /** From the in point to the out point, or as far as the video goes where only one is set. */
  get range() {
    const { begin, end } = this.#marks;
    return begin === undefined && end === undefined ? undefined : { begin: begin ?? 0, end: end ?? this.sequence.length };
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

  /** A view has `draw()`, called on every frame, and may have `arrange()`, called first when the edit is new. */
  attach(...views) {
    this.#views.push(...views.map((view) => ({ view, arranged: null })));
    this.redraw();
  }

  redraw() {
    if (this.#drawRequested) return;
    this.#drawRequested = true;
    requestAnimationFrame((now) => {
      this.#drawRequested = false;
      this.player.tick(now, this.project.cameraOf(this.shot).index);
      for (const entry of this.#views) {
        if (entry.arranged !== this.#edit) entry.view.arrange?.();
        entry.arranged = this.#edit;
        entry.view.draw();
      }
      if (this.player.speed !== 0) this.redraw();
    });
  }

  /** Paused, this changes the shot. Playing, it cuts at the playhead, as on a vision mixer. */
  chooseAngle(camera) {
    const { frame, speed } = this.player;
    const { begin, end } = this.shot;
    if (!this.change(onShots((sequence) => setAngle(this.project, sequence, frame, camera, speed > 0)))) return;
    if (speed === 0 && (this.shot.begin !== begin || this.shot.end !== end)) {
      notify(`${camera.name} rolls for only a part of that shot; the rest keeps its angle`);
    }
  }

  keepShot() {
    this.change(onShots((sequence) => keepShot(sequence, this.player.frame)));
  }

  /** The playhead stays on the moment that it shows. */
  setSpeed(speed) {
    const { shotIndex, player } = this;
    const passed = player.shootFrame - this.shot.begin;
    if (!this.change(onShots((sequence) => setSpeed(sequence, player.frame, speed)))) return;
    player.seek(this.sequence.starts[shotIndex] + Math.min(passed / speed, finishedLength(this.sequence.shots[shotIndex]) - 1));
  }

  addCut() {
    this.change(onShots((sequence) => addCut(sequence, this.player.frame)));
  }

  removeCut() {
    const cut = this.nearestCut;
    this.change(onShots((sequence) => removeCut(this.project, sequence, cut)), this.sequence.starts[cut]);
  }

  nudgeCut(frames) {
    const cut = this.nearestCut;
    const nudge = (sequence) => {
      const moved = moveCut(this.project, sequence, cut, frames);
      if (moved === sequence.shots) throw new Refusal("The cut can go no further: a shot or its footage ends there");
      return moved;
    };
    if (this.change(onShots(nudge), this.sequence.starts[cut])) this.stopAt(this.sequence.starts[cut]);
  }

  /** Shows a cut at another frame, until endDrag(). */
  dragCut(cut, frame) {
    this.preview(onShots((sequence) => moveCut(this.project, sequence, cut, frame - sequence.starts[cut])));
    this.stopAt(this.sequence.starts[cut]);
  }

  /** Shows a change without making it, until endDrag(). */
  preview(make) {
    this.#show(make(this.history.edit));
  }

  endDrag() {
    this.change(() => this.#edit);
  }

  get dragging() {
    return this.#edit !== this.history.edit;
  }

  /** The out point includes the frame at the playhead. A point on the wrong side of the other replaces it. */
  mark(side) {
    const { frame } = this.player;
    const { begin, end } = this.#marks;
    this.#marks = side === "in" ? { begin: frame, end: end > frame ? end : undefined } : { begin: begin <= frame ? begin : undefined, end: frame + 1 };
    this.redraw();
  }

  clearRange() {
    this.#marks = {};
    this.redraw();
  }

  removeRange() {
    const { range } = this;
    if (this.change((edit) => removeRange(this.project, edit, range), range.begin)) this.player.seek(range.begin);
  }

  /** Undoes with -1 and redoes with 1, and goes to the place. */
  stepHistory(direction) {
    if (!(direction < 0 ? this.history.canUndo : this.history.canRedo)) return;
    const frame = this.history.step(direction);
    this.#show(this.history.edit);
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
    this.store.save(this.history.edit);
    this.redraw();
  }

  /** `make` turns the edit into another. Gives whether it did. `frame` is where undo and redo take the playhead. */
  change(make, frame = this.player.frame) {
    try {
      const edit = make(this.history.edit);
      if (edit === this.history.edit) return false;
      this.history.push(edit, frame);
      this.#show(edit);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(error.message);
      return false;
    }
  }

  #show(edit) {
    // The points would be at other moments of the shoot.
    if (sequenceOf(edit.shots).length !== this.sequence.length) this.#marks = {};
    this.#edit = edit;
    this.player.sequence = this.sequence;
    this.redraw();
  }
}
