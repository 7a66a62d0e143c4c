// The grid of angles, and the programme monitor, which copies the chosen one. A cut therefore needs no seek.

const ANGLE_GAP = 6;
/** The programme is drawn as large as a proxy. */
const PROGRAMME_BOX = { width: 640, height: 640 };

function cameraBadge(camera) {
  const badge = element("kbd", "camera-key", camera.key);
  badge.style.setProperty("--camera", camera.colour);
  return badge;
}

class Monitors {
  #editor;
  #tiles;
  #programme = byId("programme").getContext("2d", { alpha: false });
  /** What the programme was last drawn from. */
  #copied = "";

  constructor(editor) {
    this.#editor = editor;
    const { cameras } = editor.project;
    this.#tiles = cameras.map((camera) => this.#makeTile(camera));
    byId("angles").append(...this.#tiles);
    const share = cameras.length <= 3 ? 24 : Math.min(28 + 3 * cameras.length, 54);
    document.body.style.setProperty("--angles-share", `${share}fr`);
    new ResizeObserver(() => this.#layOut()).observe(byId("angles"));
  }

  draw() {
    const { project, player, shot, picture, isFraming } = this.#editor;
    this.#shapeProgramme(isFraming ? picture : project);
    const chosen = project.cameraOf(shot);
    for (const camera of project.cameras) {
      const tile = this.#tiles[camera.index];
      const rolling = rollingSpan(camera, player.shootFrame) !== undefined;
      tile.classList.toggle("on-air", camera === chosen);
      tile.classList.toggle("absent", !rolling || !player.angles[camera.index].usable);
      setText(tile.querySelector(".absence"), rolling ? "No proxy" : "Not rolling");
    }
    this.#copyToProgramme(player.angles[chosen.index], picture, isFraming ? undefined : shot.crop);
    byId("angles").ariaBusy = player.speed === 0 && player.busy;
    setText(byId("angle-hint"), player.speed > 0 ? "A number cuts at the playhead" : "A number changes this shot");
  }

  #makeTile(camera) {
    const video = this.#editor.player.angles[camera.index].element;
    const view = element("span", "view", camera.view === "ego" ? "close-up" : "wide");
    const label = element("div", "label", cameraBadge(camera), userText("span", "name", camera.name), view);
    const tile = element("div", "angle", video, element("div", "absence"), label);
    tile.title = camera.name;
    tile.style.setProperty("--camera", camera.colour);
    tile.addEventListener("click", () => this.#editor.chooseAngle(camera));
    // A new frame may reach the element after its "seeked" event.
    const watch = () => {
      this.#copied = "";
      this.#editor.redraw();
      video.requestVideoFrameCallback(watch);
    };
    watch();
    return tile;
  }

  #shapeProgramme(shape) {
    const { canvas } = this.#programme;
    const box = fitted(PROGRAMME_BOX, aspectOf(shape));
    const [width, height] = [Math.round(box.width), Math.round(box.height)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  #copyToProgramme({ element: video, usable }, picture, crop) {
    const { canvas } = this.#programme;
    const wanted = JSON.stringify([video.src, video.currentTime, video.seeking, video.readyState, canvas.width, canvas.height, picture, crop]);
    if (wanted === this.#copied) return;
    this.#copied = wanted;
    if (!usable) this.#programme.clearRect(0, 0, canvas.width, canvas.height);
    if (!usable || video.videoWidth === 0) return;
    const frame = { width: canvas.width, height: canvas.height };
    const whole = fitted({ width: video.videoWidth, height: video.videoHeight }, aspectOf(picture));
    const from = crop ? partOf(whole, visiblePart(crop, picture, frame)) : whole;
    const to = fitted(frame, aspectOf(crop ? frame : picture));
    // Only the bars are cleared, since an element that is seeking may draw nothing.
    const [side, top] = [Math.ceil(to.x - 0.01), Math.ceil(to.y - 0.01)];
    for (const x of [0, frame.width - side]) this.#programme.clearRect(x, 0, side, frame.height);
    for (const y of [0, frame.height - top]) this.#programme.clearRect(0, y, frame.width, top);
    this.#programme.drawImage(video, from.x, from.y, from.width, from.height, to.x, to.y, to.width, to.height);
  }

  /** Takes the number of columns that makes the pictures largest. The tiles have the shape of the widest camera. */
  #layOut() {
    const grid = byId("angles");
    const pictures = this.#editor.project.cameras.flatMap((camera) => camera.pictures);
    const aspect = Math.max(...pictures.map(aspectOf));
    const room = (length, count) => (length - ANGLE_GAP * (count + 1)) / count;
    const widths = this.#tiles.map((_, index) => {
      const rows = Math.ceil(this.#tiles.length / (index + 1));
      return Math.floor(Math.min(room(grid.clientWidth, index + 1), room(grid.clientHeight, rows) * aspect));
    });
    const best = Math.max(...widths);
    grid.style.gridTemplateColumns = `repeat(${widths.indexOf(best) + 1}, ${best}px)`;
    grid.style.gridAutoRows = `${Math.floor(best / aspect)}px`;
    grid.classList.toggle("small", best < 190);
  }
}
