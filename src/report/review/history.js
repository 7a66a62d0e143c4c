// The edit as it is now, with undo and redo.

class EditHistory {
  #store;
  /** Each step holds an edit, and the frame at which it differs from the step before. */
  #steps;
  #now = 0;

  constructor(edit, store) {
    this.#store = store;
    this.#steps = [{ edit, frame: 0 }];
    const draft = store.draft();
    if (draft) this.push(draft, sequenceOf(draft.shots).starts[draft.shots.findIndex((shot, i) => shot !== edit.shots[i])] ?? 0);
  }

  get edit() {
    return this.#steps[this.#now].edit;
  }

  get canUndo() {
    return this.#now > 0;
  }

  get canRedo() {
    return this.#now + 1 < this.#steps.length;
  }

  push(edit, frame) {
    this.#steps.splice(++this.#now, Infinity, { edit, frame });
    this.#store.keep(edit);
  }

  /** Undoes with -1 and redoes with 1. Returns the frame at which something changed. */
  step(direction) {
    const { frame } = this.#steps[Math.max(this.#now, this.#now + direction)];
    this.#now += direction;
    this.#store.keep(this.edit);
    return frame;
  }
}
