// What sav-select put into the page, and the edit file that goes back to it.

const CAMERA_COLOURS = [
  "#4fa3e8", "#4cbf94", "#b48cf0", "#ec8f5e", "#e57fb0", "#a9c454",
  "#52c7d6", "#8794f2", "#c9a982", "#93a7b8", "#d67ae0", "#74cc6a",
];

/** The edit file's list of shots. No text can look like it, since JSON has no line ends inside a string. */
const SHOT_LIST = /^ {2}"shots": \[\n.*?\n {2}\]/ms;

/** 1 to 9 and 0, then the same with Shift. */
function cameraKey(index) {
  return index < 20 ? `${index < 10 ? "" : "⇧"}${(index + 1) % 10}` : "·";
}

class Project {
  #editFile;

  constructor(data) {
    const file = JSON.parse(data.editFile);
    this.#editFile = data.editFile;
    this.id = data.id;
    this.name = decodeURIComponent(location.pathname.split("/").pop()).replace(/\.[^.]*$/, "") || "review";
    this.title = file.title || this.name;
    this.width = file.width;
    this.height = file.height;
    this.fps = data.fps;
    this.dropFrame = data.dropFrame;
    this.timecode = new Timecode(data.fps, data.dropFrame, data.startFrame);
    this.doubt = data.doubt;
    /** As in the edit file: `camera` is a name, and `begin` and `end` are frames of the shoot's clock. */
    this.shots = file.shots;
    /** An edit with crops shows no camera between black bars. */
    this.fillsFrame = file.shots.some((shot) => shot.crop);
    /** `spans` are the frames of the shoot's clock in which it rolls, and `pictures` its sizes there. */
    this.cameras = file.cameras.map(({ name, view }, index) => ({
      ...data.angles[index],
      index,
      name,
      view,
      key: cameraKey(index),
      colour: CAMERA_COLOURS[index % CAMERA_COLOURS.length],
    }));
    this.cameraByName = new Map(this.cameras.map((camera) => [camera.name, camera]));
    this.sound = data.sound;
    this.waveform = data.waveform;
    this.transcript = readLines(file, data.words, data.fps);
  }

  cameraOf(shot) {
    return this.cameraByName.get(shot.camera);
  }

  isDoubtful(shot) {
    return shot.confidence < this.doubt;
  }

  /** The edit file with other shots. Every byte outside their list stays as it was. */
  editFileWith(shots) {
    const member = ([key, value]) => `${JSON.stringify(key)}: ${write(value)}`;
    const write = (value) => (typeof value === "object" ? `{${Object.entries(value).map(member).join(", ")}}` : JSON.stringify(value));
    const lines = shots.map((shot) => `    ${write(shot)}`);
    return this.#editFile.replace(SHOT_LIST, () => `  "shots": [\n${lines.join(",\n")}\n  ]`);
  }
}

/** The span in which `camera` rolls at a frame of the shoot's clock, if it does. */
function rollingSpan(camera, frame) {
  return camera.spans.find((span) => holds(span, frame));
}
