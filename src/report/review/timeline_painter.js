// Paints the timeline's canvas: the ruler, the programme, a lane for each camera, the sound and the overview.

/** Seconds between the ruler's labels, each with its number of ticks. */
const RULER_STEPS = [
  [1, 1], [2, 2], [5, 5], [10, 10], [15, 3], [30, 6], [60, 6], [120, 4], [300, 5], [600, 10], [900, 3], [1800, 6],
  [3600, 6], [7200, 4], [21600, 6], [86400, 4],
];
const MIN_LABEL_PIXELS = 96;
const MOST_LEVELS_A_PIXEL = 32;

class TimelinePainter {
  #project;
  #context = byId("track-canvas").getContext("2d");
  #theme = {};
  #colour;
  #font;
  #sequence;
  #view;

  constructor(project) {
    this.#project = project;
    const style = getComputedStyle(document.documentElement);
    for (const name of ["seam", "panel", "line", "text", "dim", "faint", "doubt", "wave", "sans"]) {
      this.#theme[name] = style.getPropertyValue(`--${name}`);
    }
  }

  /** `view` has the `first` frame in sight, a `scale` in pixels a frame, and the canvas's size and rows. */
  paint(edit, view) {
    const sequence = sequenceOf(edit.shots);
    this.#sequence = sequence;
    this.#view = view;
    const context = this.#context;
    const [width, height] = [view.width, view.height].map((length) => Math.round(length * devicePixelRatio));
    if (context.canvas.width !== width || context.canvas.height !== height) Object.assign(context.canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, view.width, view.height);
    context.textBaseline = "middle";
    this.#colour = this.#font = undefined;

    const { ruler, programme, lanes, sound, overview } = view.rows;
    this.#paintRuler(ruler);
    for (const row of [programme, ...lanes, sound, overview]) this.#fill(this.#theme.seam, 0, row.top, view.width, 1);
    for (const camera of this.#project.cameras) this.#paintFootage(camera, lanes[camera.index]);
    const last = sequence.indexAt(view.first + view.width / view.scale);
    // Of the shots that begin within one pixel, the last would cover the others.
    const isSeen = (index) => index === last || this.#x(sequence.starts[index]) < this.#x(sequence.starts[index + 1]);
    for (let index = sequence.indexAt(view.first); index <= last; ++index) if (isSeen(index)) this.#paintShot(index);
    this.#paintSound(sound);
    this.#paintChapters(finishedChapters(edit), sound);
    this.#paintOverview(overview);
  }

  /** Kept near the canvas, since a long shot at full zoom is wider than a canvas can draw exactly. */
  #x(frame) {
    return clamp(Math.round((frame - this.#view.first) * this.#view.scale), -200, this.#view.width + 200);
  }

  /** Reading a colour costs more than filling a bar with it. */
  #use(colour, alpha = 1) {
    if (colour !== this.#colour) this.#context.fillStyle = this.#colour = colour;
    this.#context.globalAlpha = alpha;
    return this.#context;
  }

  #fill(colour, x, y, width, height, alpha = 1) {
    this.#use(colour, alpha).fillRect(x, y, width, height);
  }

  #block(colour, left, right, row, alpha = 1) {
    const inset = row.height > 20 ? 3 : 1;
    const box = [left, row.top + 1 + inset, Math.max(right - left, 1), row.height - 1 - 2 * inset];
    if (right - left < 8) return this.#fill(colour, ...box, alpha);
    const context = this.#use(colour, alpha);
    context.beginPath();
    context.roundRect(box[0] + 1, box[1], box[2] - 1, box[3], 2);
    context.fill();
  }

  /** Cuts the text short to end before `right`. */
  #label(text, font, colour, left, right, y) {
    const context = this.#use(colour);
    if (font !== this.#font) context.font = `${(this.#font = font)} ${this.#theme.sans}`;
    const letters = [...text].slice(0, (right - left) / 3);
    let shown = text;
    while (context.measureText(shown).width > right - left) {
      letters.pop();
      if (letters.length < 2) return;
      shown = `${letters.join("")}…`;
    }
    context.fillText(shown, left, y);
  }

  #paintRuler(row) {
    const { timecode } = this.#project;
    const { first, scale, width } = this.#view;
    const inFrames = [2, 3, 4, 5, 6, 10, 12, 15].filter((step) => timecode.base % step === 0).map((step) => [step, 1]);
    const inSeconds = RULER_STEPS.map(([seconds, ticks]) => [seconds * timecode.base, seconds * timecode.base / ticks]);
    const steps = [...inFrames, ...inSeconds];
    const [step, tick] = steps.find(([frames]) => frames * scale >= MIN_LABEL_PIXELS) ?? steps.at(-1);
    this.#fill(this.#theme.panel, 0, 0, width, row.height);
    for (const { frame, label } of timecode.ticks(Math.max(Math.floor(first - step), 0), first + width / scale, tick)) {
      if (frame < 0) continue;
      const x = this.#x(frame);
      const height = label % step === 0 ? row.height - 5 : 4;
      this.#fill(this.#theme.line, x, row.height - height, 1, height);
      if (label % step === 0) this.#label(timecode.format(frame), "10px", this.#theme.faint, x + 5, x + 95, 10);
    }
  }

  #paintFootage(camera, row) {
    const { shown, length } = this.#sequence;
    const rollsThroughout = rollsThrough(camera, { begin: shown[0].begin, end: shown.at(-1).end });
    const spans = rollsThroughout ? [{ begin: 0, end: length }] : camera.spans.flatMap((span) => this.#sequence.showings(span));
    for (const { begin, end } of unionOf(spans)) {
      this.#block(camera.colour, this.#x(begin), this.#x(end), row, 0.13);
    }
  }

  #paintShot(index) {
    const { shots, starts } = this.#sequence;
    const { programme, lanes, sound } = this.#view.rows;
    const shot = shots[index];
    const camera = this.#project.cameraOf(shot);
    const left = this.#x(starts[index]);
    const right = this.#x(starts[index] + finishedLength(shot));
    this.#block(camera.colour, left, right, lanes[camera.index], 0.85);
    this.#block(camera.colour, left, right, programme, right - left < 8 ? 0.85 : 0.36);
    if (right - left >= 8) this.#fill(camera.colour, left + 1, programme.top + 4, right - left - 1, 2);
    if (right - Math.max(left, 0) > 24) this.#paintCaption(shot, Math.max(left, 0) + 7, right - 3, programme);
    if (this.#project.isDoubtful(shot)) this.#paintDoubt(left, right, programme.top);
    if (this.#sequence.jumpsAt(index) && right - left >= 8) {
      for (let y = programme.top; y < sound.top + sound.height; y += 6) this.#fill(this.#theme.text, left, y, 1, 3, 0.7);
    }
  }

  #paintCaption(shot, left, right, row) {
    const name = isReviewed(shot) ? `✓ ${shotLabel(shot)}` : shotLabel(shot);
    const middle = row.top + row.height / 2 + 2;
    const tall = row.height >= 42;
    this.#label(name, "600 11px", this.#theme.text, left, right, tall ? middle - 6 : middle);
    if (tall) this.#label(shot.reason, "10px", "#ffffffa0", left, right, middle + 8);
  }

  /** A diamond on the cut, and a line over the shot that follows it. */
  #paintDoubt(left, right, bottom) {
    const [radius, x, y] = [4.5, left + 0.5, bottom - 3];
    this.#fill(this.#theme.doubt, left, y - 1, right - left, 2, 0.55);
    if (right - left < 4) return;
    this.#use(this.#theme.doubt).beginPath();
    for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) this.#context.lineTo(x + radius * dx, y + radius * dy);
    this.#context.fill();
  }

  #paintSound(row) {
    const { waveform } = this.#project;
    const { first, scale, width } = this.#view;
    const middle = Math.round(row.top + row.height / 2);
    if (!waveform) return this.#label("No sound", "11px", this.#theme.faint, 8, width, middle + 1);
    for (let x = 0; x < width && first + x / scale < this.#sequence.length; ++x) {
      const shown = Math.floor(first + x / scale);
      const begin = locate(this.#project.sound.spans, this.#sequence.toShoot(shown)).frame;
      const { speed } = this.#sequence.runAt(shown);
      let level = 0;
      const frames = speed * Math.max(1 / scale, 1);
      for (let frame = begin; frame < begin + frames; frame += Math.ceil(frames / MOST_LEVELS_A_PIXEL)) {
        level = Math.max(level, this.#project.levelAt(frame));
      }
      const half = Math.max(level * Math.sqrt(volumeAt(speed)) * (row.height / 2 - 2), 0.5);
      this.#fill(this.#theme.wave, x, middle - half, 1, 2 * half);
    }
  }

  #paintChapters(chapters, row) {
    chapters.forEach(({ chapter, frame }, index) => {
      const [left, right] = [this.#x(frame), this.#x(chapters[index + 1]?.frame ?? this.#sequence.length)];
      this.#fill(this.#theme.text, left, row.top + 1, 2, row.height - 1);
      this.#label(chapter.title, "600 10px", this.#theme.text, Math.max(left, 0) + 6, right - 3, row.top + 8);
    });
  }

  /** The whole edit, with a frame around the part in sight. */
  #paintOverview(row) {
    const { first, scale, width } = this.#view;
    const { shots, length } = this.#sequence;
    const left = Math.round((first / length) * width);
    const right = Math.max(Math.round(((first + width / scale) / length) * width), left + 6);
    this.#fill(this.#theme.panel, 0, row.top + 1, width, row.height);
    this.#fill(this.#theme.line, left, row.top + 3, right - left, row.height - 5);
    for (let x = 0; x < width; ++x) {
      const { colour } = this.#project.cameraOf(shots[this.#sequence.indexAt((x / width) * length)]);
      this.#fill(colour, x, row.top + 8, 1, 3, x >= left && x < right ? 0.8 : 0.35);
    }
  }
}
