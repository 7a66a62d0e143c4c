// Every change that can be made to a sequence. Each gives a sequence that sav-select accepts, of the same length, or
// throws a Refusal.

class Refusal extends Error {}

const isReviewed = (shot) => /(set|kept) in review$/.test(shot.reason);

function withNote(shot, note) {
  if (isReviewed(shot)) return shot;
  return { ...shot, reason: shot.reason ? `${shot.reason}; ${note}` : note };
}

/** A trimmed shot keeps its confidence, since nobody has judged its angle yet. */
const trimmed = (shot, range) => ({ ...withNote(shot, "cut set in review"), ...range });

/**
 * Shows `camera` in the shot at `frame`: all of it, or with `fromHere` the rest of it. Where the camera rolls for only
 * a part of that, the other parts keep their angle.
 */
function setAngle(sequence, frame, camera, fromHere) {
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  const here = sequence.toShoot(frame);
  const span = rollingSpan(camera, here);
  if (!span) throw new Refusal(`${camera.name} is not rolling here`);
  if (shot.camera === camera.name) return sequence;
  const begin = fromHere ? here : Math.max(shot.begin, span.begin);
  const end = Math.min(shot.end, span.end);
  const pieces = [
    trimmed(shot, { end: begin }),
    { ...shot, camera: camera.name, begin, end, confidence: 1, reason: "set in review" },
    trimmed(shot, { begin: end }),
  ];
  return sequence.replacing(index, 1, ...pieces.filter((piece) => piece.begin < piece.end));
}

/** Settles the doubt about the shot at `frame`. */
function keepShot(sequence, frame) {
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  if (shot.confidence === 1) return sequence;
  return sequence.replacing(index, 1, { ...withNote(shot, "kept in review"), confidence: 1 });
}

function addCut(sequence, frame) {
  const index = sequence.indexAt(frame);
  const shot = sequence.shots[index];
  const here = sequence.toShoot(frame);
  if (here === shot.begin) throw new Refusal("A shot already begins here");
  return sequence.replacing(index, 1, trimmed(shot, { end: here }), trimmed(shot, { begin: here }));
}

/** Moves a cut by as many of `frames` as leave both shots a frame and their footage. */
function moveCut(project, sequence, cut, frames) {
  if (cut === 0) throw new Refusal("There is no cut to move");
  const [before, after] = sequence.shots.slice(cut - 1, cut + 1);
  const footage = (shot) => rollingSpan(project.cameraOf(shot), shot.begin);
  const earliest = Math.max(before.begin + 1 - before.end, footage(after).begin - after.begin);
  const latest = Math.min(after.end - 1 - after.begin, footage(before).end - before.end);
  const by = clamp(frames, earliest, latest);
  if (by === 0) return sequence;
  return sequence.replacing(cut - 1, 2, trimmed(before, { end: before.end + by }), trimmed(after, { begin: after.begin + by }));
}

/** The shot before the cut runs on to the end of the shot after it. */
function removeCut(project, sequence, cut) {
  if (cut === 0) throw new Refusal("There is no cut to remove");
  if (sequence.jumpsAt(cut)) throw new Refusal("The edit jumps in time at this cut, so it has to stay");
  const [before, after] = sequence.shots.slice(cut - 1, cut + 1);
  if (rollingSpan(project.cameraOf(before), before.begin).end < after.end) {
    throw new Refusal(`${before.camera} stops rolling before the next shot ends`);
  }
  return sequence.replacing(cut - 1, 2, trimmed(before, { end: after.end }));
}
