// What sav-select put into the page, and no change to the edit alters.

const CAMERA_COLOURS = [
  "#4fa3e8", "#4cbf94", "#b48cf0", "#ec8f5e", "#e57fb0", "#a9c454",
  "#52c7d6", "#8794f2", "#c9a982", "#93a7b8", "#d67ae0", "#74cc6a",
];

/** 1 to 9 and 0, then the same with Shift. */
function cameraKey(index) {
  return index < 20 ? `${index < 10 ? "" : "⇧"}${(index + 1) % 10}` : "·";
}

class Project {
  constructor(data) {
    /** The edit that the page opens with. */
    this.edit = readEdit(data.edit);
    const file = JSON.parse(`${this.edit.before}${this.edit.between}}`);
    this.id = data.id;
    /** Absent in a page that was opened from a file. */
    this.tool = data.tool;
    const fileName = data.tool?.fileName ?? decodeURIComponent(location.pathname.split("/").pop());
    this.name = fileName.replace(/\.[^.]*$/, "") || "review";
    this.title = file.title || this.name;
    this.width = file.width;
    this.height = file.height;
    this.fps = data.fps;
    this.dropFrame = data.dropFrame;
    this.timecode = new Timecode(data.fps, data.dropFrame, data.startFrame);
    this.doubt = data.doubt;
    /** An edit with crops shows no camera between black bars. */
    this.fillsFrame = this.edit.settings.fill_frame || this.edit.shots.some((shot) => shot.crop);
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
  }

  cameraOf(shot) {
    return this.cameraByName.get(shot.camera);
  }

  isDoubtful(shot) {
    return shot.confidence < this.doubt;
  }

  /** The root of the sound's peak in a frame of its proxy, from 0 to 1. */
  levelAt(frame) {
    return (this.waveform.charCodeAt(frame) - 97) / 25 || 0; // From "a" to "z".
  }
}

/** The span in which `camera` rolls at a frame of the shoot's clock, if it does. */
const rollingSpan = (camera, frame) => spanAt(camera.spans, frame);

const rollsThrough = (camera, span) => rollingSpan(camera, span.begin)?.end >= span.end;
