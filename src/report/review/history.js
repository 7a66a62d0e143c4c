// The sequence as it is now, with undo and redo. The browser's storage keeps it across a reload or a close.

class EditHistory {
  #project;
  #key;
  /** Each step holds a sequence, and the frame at which it differs from the step before. */
  #steps;
  #now = 0;
  /** What the last saved file holds, packed. */
  #saved;
  #originalIndex;

  constructor(project) {
    this.#project = project;
    this.#key = `sav-review-${project.id}`;
    this.#originalIndex = new Map(project.shots.map((shot, index) => [shot, index]));
    this.#steps = [{ sequence: new Sequence(project.shots), frame: 0 }];
    this.#saved = this.#packed();
    this.unsaved = false;
    this.#restore();
  }

  get sequence() {
    return this.#steps[this.#now].sequence;
  }

  get canUndo() {
    return this.#now > 0;
  }

  get canRedo() {
    return this.#now + 1 < this.#steps.length;
  }

  push(sequence, frame) {
    this.#steps.splice(++this.#now, Infinity, { sequence, frame });
    this.#store();
  }

  /** Undoes with -1 and redoes with 1. Returns the frame at which something changed. */
  step(direction) {
    const { frame } = this.#steps[Math.max(this.#now, this.#now + direction)];
    this.#now += direction;
    this.#store();
    return frame;
  }

  markSaved() {
    this.#saved = this.#packed();
    this.#store();
  }

  /** An unchanged shot is stored as its index, since all local pages may share a few megabytes. */
  #packed() {
    return JSON.stringify(this.sequence.shots.map((shot) => this.#originalIndex.get(shot) ?? shot));
  }

  #store() {
    const shots = this.#packed();
    this.unsaved = shots !== this.#saved;
    try {
      if (this.canUndo) localStorage.setItem(this.#key, JSON.stringify({ shots, saved: this.#saved }));
      else localStorage.removeItem(this.#key);
    } catch {
      notify("This browser cannot keep your changes. Save before you close the page.");
    }
  }

  #restore() {
    let draft;
    try {
      draft = JSON.parse(localStorage.getItem(this.#key));
    } catch {
      return; // Storage is turned off, which the first change reports.
    }
    if (!draft) return;
    const packed = JSON.parse(draft.shots);
    const sequence = new Sequence(packed.map((shot) => (typeof shot === "number" ? this.#project.shots[shot] : shot)));
    this.#saved = draft.saved;
    this.push(sequence, sequence.starts[packed.findIndex((shot) => typeof shot !== "number")] ?? 0);
  }
}
