// A list of shots laid end to end, which maps the finished video to the shoot's clock and back. It never changes.

class Sequence {
  constructor(shots) {
    this.shots = shots;
    /** Where each shot begins in the finished video. Cut `i` lies between shots `i - 1` and `i`. */
    this.starts = [];
    /** The stretches without a jump on the shoot's clock: `begin` and `end` there, `start` in the finished video. */
    this.runs = [];
    this.length = 0;
    for (const { begin, end } of shots) {
      const run = this.runs.at(-1);
      if (run?.end === begin) run.end = end;
      else this.runs.push({ begin, end, start: this.length });
      this.starts.push(this.length);
      this.length += end - begin;
    }
  }

  indexAt(frame) {
    return Math.max(lastAtOrBefore(this.starts, frame), 0);
  }

  runAt(frame) {
    return this.runs[Math.max(lastAtOrBefore(this.runs, frame, (run) => run.start), 0)];
  }

  toShoot(frame) {
    const run = this.runAt(frame);
    return run.begin + frame - run.start;
  }

  /** Each stretch of the finished video that shows some of a span of the shoot's clock. */
  showings(span) {
    return this.runs
      .filter((run) => run.begin < span.end && span.begin < run.end)
      .map(({ begin, end, start }) => ({
        begin: start + Math.max(span.begin, begin) - begin,
        end: start + Math.min(span.end, end) - begin,
      }));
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

  /** A new sequence, with `shots` in the place of `count` shots from `index` on. */
  replacing(index, count, ...shots) {
    return new Sequence([...this.shots.slice(0, index), ...shots, ...this.shots.slice(index + count)]);
  }
}
