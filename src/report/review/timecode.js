// Labels the frames of the finished video, as src/timeline/timecode.cpp does.

class Timecode {
  #startFrame;
  /** Labels left out at the start of each minute but every tenth. */
  #skipped;

  constructor(fps, dropFrame, startFrame) {
    /** Labels in a second: 30 at 29.97. */
    this.base = Math.round(fps);
    this.#skipped = dropFrame ? this.base / 15 : 0;
    this.#startFrame = startFrame;
  }

  /** "01:00:00:00", or "01:00:00;00" in drop-frame. */
  format(frame) {
    return this.#text(this.#labelOf(frame));
  }

  /** The frames of a span that begin a round number of labels: every `step`th. */
  *ticks(begin, end, step) {
    for (let label = Math.floor(this.#labelOf(begin) / step) * step; ; label += step) {
      const minutes = Math.floor(label / this.base / 60);
      // A label that drop-frame leaves out gives way to the first one after it.
      const kept = minutes % 10 === 0 ? label : Math.max(label, minutes * 60 * this.base + this.#skipped);
      const frame = kept - this.#skipped * (minutes - Math.floor(minutes / 10)) - this.#startFrame;
      if (frame > end) return;
      yield { frame, label };
    }
  }

  /** Counts the labels since 00:00:00:00, those left out included. */
  #labelOf(frame) {
    const count = frame + this.#startFrame;
    const tenMinutes = 600 * this.base - 9 * this.#skipped;
    const shortMinutes = Math.floor(Math.max((count % tenMinutes) - this.#skipped, 0) / (60 * this.base - this.#skipped));
    return count + this.#skipped * (9 * Math.floor(count / tenMinutes) + shortMinutes);
  }

  #text(label) {
    const seconds = Math.floor(label / this.base);
    const [h, m, s, f] = [Math.floor(seconds / 3600) % 24, Math.floor(seconds / 60) % 60, seconds % 60, label % this.base].map(
      (field) => String(field).padStart(2, "0"),
    );
    return `${h}:${m}:${s}${this.#skipped ? ";" : ":"}${f}`;
  }
}
