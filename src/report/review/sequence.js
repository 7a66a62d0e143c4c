// A list of shots laid end to end, which maps the finished video to the shoot's clock and back, as
// src/timeline/shot_clock.cpp does. It never changes.

/** Keeps a product such as 10 * 1.1 on the whole frame that it means. */
const SPEED_ROUNDING = 1e-6;

const speedOf = (shot) => shot.speed ?? 1;
const finishedLength = (shot) => Math.max(Math.floor((shot.end - shot.begin) / speedOf(shot) + SPEED_ROUNDING), 1);

class Sequence {
  #shown;

  constructor(shots) {
    this.shots = shots;
    /** Where each shot begins in the finished video. Cut `i` lies between shots `i - 1` and `i`. */
    this.starts = [];
    /**
     * The stretches without a jump on the shoot's clock: `begin` and `end` there, `start` and `stop` in the finished
     * video. A shot at another speed is a run of its own, since its length is rounded.
     */
    this.runs = [];
    this.length = 0;
    for (const shot of shots) {
      const { begin, end } = shot;
      const [speed, start] = [speedOf(shot), this.length];
      const stop = start + finishedLength(shot);
      const run = this.runs.at(-1);
      if (run?.end === begin && run.speed === 1 && speed === 1) Object.assign(run, { end, stop });
      else this.runs.push({ begin, end, start, stop, speed });
      this.starts.push(start);
      this.length = stop;
    }
  }

  /** The frames of the shoot that any shot shows. */
  get shown() {
    return (this.#shown ??= unionOf(this.runs));
  }

  indexAt(frame) {
    return Math.max(lastAtOrBefore(this.starts, frame), 0);
  }

  runAt(frame) {
    return this.runs[Math.max(lastAtOrBefore(this.runs, frame, (run) => run.start), 0)];
  }

  /** Where the shoot's clock is at a position in the finished video. Both have a fraction. */
  placeAt(position) {
    const run = this.runAt(position);
    return Math.min(run.begin + (position - run.start) * run.speed, run.end);
  }

  /** The frame of the shoot that a frame of the finished video shows. */
  toShoot(frame) {
    return Math.floor(this.placeAt(frame) + SPEED_ROUNDING);
  }

  /** The runs that hold some of a span of the shoot's clock. */
  runsOver(span) {
    return this.runs.filter((run) => overlaps(run, span));
  }

  /** Each stretch of the finished video that shows some of a span of the shoot's clock. A fast one may be empty. */
  showings(span) {
    return this.runsOver(span).map(({ begin, end, start, stop, speed }) => {
      const firstFrom = (frame) => Math.min(start + Math.ceil((clamp(frame, begin, end) - begin) / speed - SPEED_ROUNDING), stop);
      return { begin: firstFrom(span.begin), end: firstFrom(span.end) };
    });
  }

  /** The cut nearest to `frame`, or 0 if there is none. */
  nearestCut(frame) {
    const index = this.indexAt(frame);
    if (index + 1 === this.shots.length) return index;
    return index > 0 && frame - this.starts[index] <= this.starts[index + 1] - frame ? index : index + 1;
  }

  /** Whether the shoot's clock skips or repeats at this cut. */
  jumpsAt(cut) {
    return cut > 0 && this.shots[cut - 1].end !== this.shots[cut].begin;
  }

  /** The list of shots, with `shots` in the place of `count` from `index` on. */
  replacing(index, count, ...shots) {
    return this.shots.toSpliced(index, count, ...shots);
  }
}

const sequenceOf = memoized((shots) => new Sequence(shots));
