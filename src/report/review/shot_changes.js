// Changes to the shots of a sequence. Each gives a list of shots that sav-select accepts, or throws a Refusal.

class Refusal extends Error {}

/** Makes a change to the whole edit out of one of these. */
const onShots = (make) => (edit) => {
  const shots = make(sequenceOf(edit.shots));
  return shots === edit.shots ? edit : { ...edit, shots };
};

/** Cutting again leaves these shots alone: see src/commands/serve/recutter.cpp. */
const isReviewed = (shot) => /(set|kept) in review$/.test(shot.reason);

function withNote(shot, note) {
  if (isReviewed(shot)) return shot;
  return { ...shot, reason: shot.reason ? `${shot.reason}; ${note}` : note };
}

/** A trimmed shot keeps its confidence, since nobody has judged its angle yet. */
const trimmed = (shot, range) => ({ ...withNote(shot, "cut set in review"), ...range });

/** What a camera needs so as not to stand between black bars, in an edit that has none. */
function fillingCrop(project, camera, span) {
  const differs = (frame) => !isSameShape(pictureAt(camera, frame), project);
  const frames = [span.begin, ...camera.pictures.map(({ begin }) => begin).filter((frame) => holds(span, frame))];
  return project.fillsFrame && frames.some(differs) ? WHOLE_PICTURE : undefined;
}

/** A crop is made for one camera's picture, so another camera does not inherit it. */
function reangled(project, { speed }, camera, span) {
  return { camera: camera.name, ...span, confidence: 1, reason: "set in review", crop: fillingCrop(project, camera, span), speed };
}

/**
 * Shows `camera` in the shot at `frame`: all of it, or with `fromHere` the rest of it. Where the camera rolls for only
 * a part of that, the other parts keep their angle.
 */
function setAngle(project, sequence, frame, camera, fromHere) {
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  const here = sequence.toShoot(frame);
  const span = rollingSpan(camera, here);
  if (!span) throw new Refusal(`${camera.name} is not rolling here`);
  if (shot.camera === camera.name) return sequence.shots;
  const begin = fromHere ? here : Math.max(shot.begin, span.begin);
  const end = Math.min(shot.end, span.end);
  const pieces = [
    trimmed(shot, { end: begin }),
    reangled(project, shot, camera, { begin, end }),
    trimmed(shot, { begin: end }),
  ];
  return sequence.replacing(index, 1, ...pieces.filter((piece) => piece.begin < piece.end));
}

/** Settles the doubt about the shot at `frame`. */
function keepShot(sequence, frame) {
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  if (shot.confidence === 1) return sequence.shots;
  return sequence.replacing(index, 1, { ...withNote(shot, "kept in review"), confidence: 1 });
}

/** Without a `crop`, the shot at `frame` shows the whole picture. */
function setCrop(project, sequence, frame, crop) {
  const index = sequence.indexAt(frame);
  const { speed, ...shot } = sequence.shots[index];
  const wanted = crop ?? fillingCrop(project, project.cameraOf(shot), shot);
  if (isSameCrop(wanted, shot.crop)) return sequence.shots;
  return sequence.replacing(index, 1, { ...withNote(shot, "crop set in review"), crop: wanted, speed });
}

function setSpeed(sequence, frame, speed) {
  // As in src/timeline/shot_clock.h.
  if (!(speed >= 0.5 && speed <= 100)) throw new Refusal("Type a speed from 0.5 to 100");
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  if (speed === speedOf(shot)) return sequence.shots;
  return sequence.replacing(index, 1, { ...withNote(shot, "speed set in review"), speed: speed === 1 ? undefined : speed });
}

function addCut(sequence, frame) {
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  const here = sequence.toShoot(frame);
  if (here === shot.begin) throw new Refusal("A shot already begins here");
  return sequence.replacing(index, 1, trimmed(shot, { end: here }), trimmed(shot, { begin: here }));
}

/**
 * Moves a cut by as many of `frames` of the finished video as leave both shots a frame and their footage. Both sides
 * move equally far on the shoot's clock, so that nothing is skipped or repeated between two speeds.
 */
function moveCut(project, sequence, cut, frames) {
  if (cut === 0) throw new Refusal("There is no cut to move");
  const [before, after] = sequence.shots.slice(cut - 1, cut + 1);
  const footage = (shot) => rollingSpan(project.cameraOf(shot), shot.begin);
  const earliest = Math.max(before.begin + 1 - before.end, footage(after).begin - after.begin);
  const latest = Math.min(after.end - 1 - after.begin, footage(before).end - before.end);
  const by = clamp(Math.sign(frames) * Math.round(Math.abs(frames) * speedOf(before)), earliest, latest);
  if (by === 0) return sequence.shots;
  return sequence.replacing(cut - 1, 2, trimmed(before, { end: before.end + by }), trimmed(after, { begin: after.begin + by }));
}

/** The shot before the cut runs on to the end of the shot after it. */
function removeCut(project, sequence, cut) {
  if (cut === 0) throw new Refusal("There is no cut to remove");
  if (sequence.jumpsAt(cut)) throw new Refusal("The edit jumps in time at this cut, so it has to stay");
  const [before, after] = sequence.shots.slice(cut - 1, cut + 1);
  if (speedOf(before) !== speedOf(after)) throw new Refusal("The speed changes at this cut, so it has to stay");
  if (rollingSpan(project.cameraOf(before), before.begin).end < after.end) {
    throw new Refusal(`${before.camera} stops rolling before the next shot ends`);
  }
  return sequence.replacing(cut - 1, 2, trimmed(before, { end: after.end }));
}
