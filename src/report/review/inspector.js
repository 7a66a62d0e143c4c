// The figures in the bars: the format, the timecode, the shot under the playhead and the state of the work.

const speedLabel = (shot) => `${Number(speedOf(shot).toFixed(2))}×`;

/** The camera's name, with the speed first, since a fast shot has little room in the timeline. */
const shotLabel = (shot) => `${speedOf(shot) === 1 ? "" : `${speedLabel(shot)} `}${shot.camera}${shot.crop ? " · crop" : ""}`;

/** "1:10.48", as the command line takes it. */
function shootTimeLabel(seconds) {
  const hundredths = Math.round(seconds * 100);
  const [hours, minutes] = [Math.floor(hundredths / 360000), Math.floor(hundredths / 6000) % 60];
  const head = hours ? `${hours}:${String(minutes).padStart(2, "0")}` : minutes;
  return `${head}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

class Inspector {
  #editor;

  constructor(editor) {
    this.#editor = editor;
    const { title, width, height, fps, dropFrame } = editor.project;
    document.title = `${title} – review`;
    setText(byId("title"), title);
    setText(byId("format"), `${width} × ${height}  ·  ${Number(fps.toFixed(3))} fps${dropFrame ? " drop-frame" : ""}`);
    const field = byId("shot-speed");
    field.addEventListener("focus", () => {
      editor.player.play(0);
      const earlier = field.value;
      field.select();
      commitOnLeaving(field, (typed) => {
        if (typed !== earlier) editor.setSpeed(parseFloat(typed.replace(",", ".")));
        editor.redraw();
      });
    });
  }

  arrange() {
    const { project, sequence } = this.#editor;
    const { shots, length } = sequence;
    const reviewed = shots.filter(isReviewed).length;
    setText(byId("duration"), new Timecode(project.fps, project.dropFrame, 0).format(length));
    setText(byId("doubts"), String(shots.filter((shot) => project.isDoubtful(shot)).length));
    setText(byId("totals"), counted(shots.length, "shot") + (reviewed ? `, ${reviewed} reviewed` : ""));
  }

  draw() {
    const { project, player, history, store } = this.#editor;
    setText(byId("timecode"), project.timecode.format(player.frame));
    setText(byId("shoot-time"), shootTimeLabel(player.shootFrame / project.fps));
    setText(byId("speed"), player.speed === 0 || player.speed === 1 ? "" : `${player.speed}×`.replace("-", "−"));
    document.body.classList.toggle("playing", player.speed !== 0);
    setText(byId("save-state"), store.state);
    byId("save-state").classList.toggle("unsaved", store.unsaved && store.failed !== false);
    document.querySelector("[data-command=save]").hidden = store.failed === false;
    document.querySelector("[data-command=undo]").disabled = !history.canUndo;
    document.querySelector("[data-command=redo]").disabled = !history.canRedo;
    this.#drawShot();
  }

  #drawShot() {
    const { project, sequence, shot, shotIndex, picture, isFraming } = this.#editor;
    const camera = project.cameraOf(shot);
    byId("shot").classList.toggle("doubtful", project.isDoubtful(shot));
    byId("shot").classList.toggle("reviewed", isReviewed(shot));
    byId("shot-key").style.setProperty("--camera", camera.colour);
    byId("shot-meter").style.width = percent(shot.confidence);
    byId("shot-reason").title = shot.reason;
    setText(byId("shot-number"), `Shot ${shotIndex + 1} of ${sequence.shots.length}`);
    setText(byId("shot-key"), camera.key);
    setText(byId("shot-camera"), camera.name);
    setText(byId("shot-length"), `${(finishedLength(shot) / project.fps).toFixed(2)} s`);
    if (document.activeElement !== byId("shot-speed")) byId("shot-speed").value = speedLabel(shot);
    const seen = shot.crop && visiblePart(shot.crop, picture, project);
    setText(byId("shot-crop"), isFraming ? "Done" : seen ? `${percent(seen.width)} × ${percent(seen.height)}` : "None");
    setText(byId("shot-confidence"), percent(shot.confidence));
    setText(byId("shot-reason"), shot.reason || "–");
  }
}
