// The timeline's heads, its zoom and scroll, and what the pointer does on it.

const MAX_PIXELS_A_FRAME = 24;
/** A long edit opens on this much, so that its shots can be told apart. */
const OPENING_SECONDS = 180;
/** How near to a cut the pointer takes hold of it, in pixels. */
const CUT_GRIP = 5;

class Timeline {
  #editor;
  #painter;
  #tracks = byId("tracks");
  #heads;
  /** The stretch in sight, in frames. */
  #first = 0;
  #span;
  /** Of the edit, when it was last arranged. */
  #length;
  #layout = null;
  #stale = true;
  /** The frame that was last kept in sight. Scrolling away from a playhead that stands still is allowed. */
  #followed = 0;
  /** Is given the pointer's x while its button is down. */
  #drag = null;

  constructor(editor) {
    this.#editor = editor;
    const { project, sequence } = editor;
    this.#painter = new TimelinePainter(project);
    this.#span = Math.min(sequence.length, OPENING_SECONDS * project.fps);
    this.#heads = project.cameras.map((camera) => {
      const meter = element("span", "meter", element("span", ""));
      const head = element("div", "head", cameraBadge(camera), userText("span", "name", camera.name), meter, element("span", "share"));
      head.title = camera.name;
      head.style.setProperty("--camera", camera.colour);
      return head;
    });
    byId("lane-heads").style.setProperty("--lanes", this.#heads.length);
    byId("lane-heads").append(...this.#heads);

    new ResizeObserver(() => this.#measure()).observe(this.#tracks);
    this.#tracks.addEventListener("pointerdown", (event) => this.#press(event));
    this.#tracks.addEventListener("pointermove", (event) => this.#move(event));
    this.#tracks.addEventListener("lostpointercapture", () => this.#release());
    this.#tracks.addEventListener("dblclick", (event) => this.#chooseLane(event));
    this.#tracks.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get #scale() {
    return this.#layout.width / this.#span;
  }

  arrange() {
    const { project, sequence } = this.#editor;
    // A view of the whole edit goes on showing all of it.
    this.#span = this.#span === this.#length ? sequence.length : Math.min(this.#span, sequence.length);
    this.#length = sequence.length;
    this.#first = Math.min(this.#first, sequence.length - this.#span);
    const frames = project.cameras.map(() => 0);
    for (const shot of sequence.shots) frames[project.cameraOf(shot).index] += finishedLength(shot);
    this.#heads.forEach((head, index) => {
      const share = percent(frames[index] / sequence.length);
      head.querySelector(".meter span").style.width = share;
      setText(head.lastChild, share);
    });
    this.#stale = true;
  }

  draw() {
    if (!this.#layout) return;
    const { player, sequence, nearestCut, range, edit } = this.#editor;
    if (player.frame !== this.#followed && !this.#drag) this.#follow(player.frame);
    this.#followed = player.frame;
    if (this.#stale) this.#painter.paint(edit, { ...this.#layout, first: this.#first, scale: this.#scale });
    this.#stale = false;
    const place = (id, frame) => {
      byId(id).style.transform = `translateX(${Math.round((frame - this.#first) * this.#scale)}px)`;
    };
    place("playhead", player.frame);
    place("near-cut", sequence.starts[nearestCut]);
    byId("near-cut").hidden = nearestCut === 0 || player.speed !== 0;
    byId("range").hidden = byId("remove-range").disabled = !range;
    if (!range) return;
    const [left, right] = [range.begin, range.end].map((frame) => clamp((frame - this.#first) * this.#scale, -2, this.#layout.width + 2));
    Object.assign(byId("range").style, { left: `${left}px`, width: `${right - left}px` });
  }

  /** Keeps `anchor` where it is on the screen, or brings it to the middle if it is out of sight. */
  zoom(factor, anchor = this.#editor.player.frame) {
    const span = Math.min(Math.max(this.#span / factor, this.#layout.width / MAX_PIXELS_A_FRAME), this.#editor.sequence.length);
    const across = (anchor - this.#first) / this.#span;
    this.#span = span;
    this.#scrollTo(anchor - span * (across >= 0 && across <= 1 ? across : 0.5));
  }

  #scrollTo(first) {
    this.#first = clamp(first, 0, Math.max(this.#editor.sequence.length - this.#span, 0));
    this.#stale = true;
    this.#editor.redraw();
  }

  /** Turns the page when the playhead leaves it. */
  #follow(frame) {
    if (frame >= this.#first && frame < this.#first + this.#span) return;
    const { speed } = this.#editor.player;
    this.#scrollTo(frame - this.#span * (speed === 0 ? 0.5 : speed > 0 ? 0.05 : 0.95));
  }

  #measure() {
    const row = (head) => ({ top: head.offsetTop, height: head.offsetHeight });
    const rows = { lanes: this.#heads.map(row) };
    for (const name of ["ruler", "programme", "sound", "overview"]) rows[name] = row(byId(`${name}-head`));
    this.#layout = { width: this.#tracks.clientWidth, height: this.#tracks.clientHeight, rows };
    this.#scrollTo(this.#first);
  }

  #pointOf(event) {
    const box = this.#tracks.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #frameAt(x) {
    return this.#first + x / this.#scale;
  }

  /** The cut under the pointer, or 0. Among shots too narrow to aim at, the pointer scrubs instead. */
  #cutAt({ x, y }) {
    const { sequence } = this.#editor;
    const { programme, sound } = this.#layout.rows;
    const cut = sequence.nearestCut(this.#frameAt(x));
    if (cut === 0 || y < programme.top || y >= sound.top) return 0;
    const both = (sequence.starts[cut + 1] ?? sequence.length) - sequence.starts[cut - 1];
    const near = Math.abs(sequence.starts[cut] - this.#frameAt(x)) * this.#scale <= CUT_GRIP;
    return near && both * this.#scale >= 4 * CUT_GRIP ? cut : 0;
  }

  #press(event) {
    if (event.button !== 0) return;
    const point = this.#pointOf(event);
    this.#drag = this.#dragFrom(point);
    this.#tracks.setPointerCapture(event.pointerId);
    this.#drag(point.x);
  }

  #dragFrom(point) {
    const editor = this.#editor;
    if (point.y >= this.#layout.rows.overview.top) {
      const frameAt = (x) => (x / this.#layout.width) * editor.sequence.length;
      const held = frameAt(point.x) - this.#first;
      return (x) => this.#scrollTo(frameAt(x) - (held >= 0 && held <= this.#span ? held : this.#span / 2));
    }
    const cut = this.#cutAt(point);
    if (cut === 0) return (x) => editor.player.seek(this.#frameAt(clamp(x, 0, this.#layout.width - 1)) + 0.5);
    const offset = editor.sequence.starts[cut] - this.#frameAt(point.x);
    return (x) => editor.dragCut(cut, Math.round(this.#frameAt(x) + offset));
  }

  #move(event) {
    const point = this.#pointOf(event);
    if (this.#drag) this.#drag(point.x);
    else this.#tracks.style.cursor = this.#cutAt(point) ? "col-resize" : "";
  }

  #release() {
    this.#drag = null;
    this.#followed = this.#editor.player.frame;
    this.#editor.endDrag();
  }

  #chooseLane(event) {
    const { y } = this.#pointOf(event);
    const lane = this.#layout.rows.lanes.findIndex(({ top, height }) => y >= top && y < top + height);
    if (lane >= 0) this.#editor.chooseAngle(this.#editor.project.cameras[lane]);
  }

  /** A pinch arrives as the wheel with Ctrl. */
  #wheel(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey) {
      this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), this.#frameAt(this.#pointOf(event).x));
    } else {
      this.#scrollTo(this.#first + (event.deltaX + event.deltaY) / this.#scale);
    }
  }
}
