// The frame that is moved and resized over a camera's whole picture.

/** The closest crop, as a share of the largest. */
const LEAST_CROP = 0.2;

class CropEditor {
  #editor;
  #stage = byId("crop-stage");
  /** Gives the crop for the pointer's place, while its button is down. */
  #drag = null;

  constructor(editor) {
    this.#editor = editor;
    const stage = this.#stage;
    stage.addEventListener("pointerdown", (event) => this.#press(event));
    stage.addEventListener("pointermove", (event) => this.#drag && editor.preview(this.#with(this.#drag(this.#pointOf(event)))));
    stage.addEventListener("lostpointercapture", () => {
      this.#drag = null;
      editor.endDrag();
    });
    new ResizeObserver(() => editor.redraw()).observe(byId("screen"));
  }

  toggle() {
    const editor = this.#editor;
    editor.isFraming = !editor.isFraming;
    editor.player.play(0);
    if (editor.isFraming) notify("Drag the frame or its corners, or use the arrows, + and −. Delete takes the crop off, and Enter finishes.", 6);
    else notify("");
  }

  /** The keys that mean something else while a crop is being set. */
  get keys() {
    const keys = new Map();
    for (const [name, dx, dy] of [["Left", -1, 0], ["Right", 1, 0], ["Up", 0, -1], ["Down", 0, 1]]) {
      for (const [prefix, step] of [["", 0.01], ["Shift+", 0.05]]) keys.set(`${prefix}Arrow${name}`, () => this.#nudge(dx * step, dy * step, 1));
    }
    for (const key of ["+", "="]) keys.set(key, () => this.#nudge(0, 0, 1 / 1.1));
    keys.set("-", () => this.#nudge(0, 0, 1.1));
    for (const key of ["Delete", "Backspace"]) keys.set(key, () => this.#editor.change(this.#with(undefined)));
    for (const key of ["Enter", "Escape"]) keys.set(key, () => this.toggle());
    return keys;
  }

  draw() {
    this.#stage.hidden = !this.#editor.isFraming;
    if (this.#stage.hidden) return;
    const place = (node, { x, y, width, height }, unit) =>
      Object.assign(node.style, { left: x + unit, top: y + unit, width: width + unit, height: height + unit });
    const { clientWidth: width, clientHeight: height } = byId("screen");
    place(this.#stage, fitted({ width, height }, aspectOf(this.#editor.picture)), "px");
    place(byId("crop-frame"), partOf({ x: 0, y: 0, width: 100, height: 100 }, this.#crop), "%");
  }

  get #crop() {
    const { shot, picture, project } = this.#editor;
    return visiblePart(shot.crop ?? WHOLE_PICTURE, picture, project);
  }

  /** The size of a crop that has the edit's shape and is about this wide. */
  #sized(width) {
    const largest = visiblePart(WHOLE_PICTURE, this.#editor.picture, this.#editor.project);
    const share = clamp(width / largest.width, Math.max(LEAST_CROP, 0.051 / Math.min(largest.width, largest.height)), 1);
    return { width: share * largest.width, height: share * largest.height };
  }

  /** The change that gives the shot this crop, moved into the picture. */
  #with(box) {
    const round = (share) => Number(share.toFixed(4));
    const crop = box && {
      x: round(clamp(box.x, 0, 1 - box.width)),
      y: round(clamp(box.y, 0, 1 - box.height)),
      width: round(box.width),
      height: round(box.height),
    };
    return onShots((sequence) => setCrop(this.#editor.project, sequence, this.#editor.player.frame, crop));
  }

  #nudge(dx, dy, scale) {
    const { x, y, width, height } = this.#crop;
    const size = this.#sized(width * scale);
    this.#editor.change(this.#with({ x: x + dx + (width - size.width) / 2, y: y + dy + (height - size.height) / 2, ...size }));
  }

  #pointOf({ clientX, clientY }) {
    const box = this.#stage.getBoundingClientRect();
    return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
  }

  #press(event) {
    if (event.button !== 0) return;
    const [start, crop, { corner }] = [this.#pointOf(event), this.#crop, event.target.dataset];
    const [left, top] = [corner?.includes("left"), corner?.includes("top")];
    const move = ({ x, y }) => ({ ...crop, x: crop.x + x - start.x, y: crop.y + y - start.y });
    // The opposite corner stays where it is.
    const resize = ({ x, y }) => {
      const grown = ((x - start.x) * (left ? -1 : 1)) / crop.width + ((y - start.y) * (top ? -1 : 1)) / crop.height;
      const size = this.#sized(crop.width * (1 + grown / 2));
      return { x: left ? crop.x + crop.width - size.width : crop.x, y: top ? crop.y + crop.height - size.height : crop.y, ...size };
    };
    this.#drag = corner ? resize : move;
    this.#stage.setPointerCapture(event.pointerId);
  }
}
