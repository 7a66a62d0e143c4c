// Changes that leave time out of an edit or bring it back, and note that as src/story/trimming.cpp does.

/** What is left of a shot looks like a fault if it is shorter. Less will do in a shot that the user chose. */
const flashSeconds = (shot) => (isReviewed(shot) ? 0.4 : 1);

/** The parts of removals or doubts that lie outside `holes`. One that is cut short has only its own words. */
function notesOutside(narration, notes, holes) {
  const whole = new Set(notes);
  return without(notes, holes).map((note) => (whole.has(note) ? note : noted(narration, note, note.reason)));
}

function noted(narration, { begin, end }, reason) {
  return { begin, end, reason, text: joinWords(narration.spokenIn({ begin, end }).map(({ text }) => text)) || undefined };
}

/** Gives each flash that is not among the `earlier` shots to the shot that it runs into. */
function withoutFlashes(project, shots, earlier) {
  const untouched = new Set(earlier);
  const result = [...shots];
  for (let i = result.length - 1; i >= 0; --i) {
    const flash = result[i];
    if (untouched.has(flash) || finishedLength(flash) >= flashSeconds(flash) * project.fps) continue;
    for (const side of [i - 1, i + 1]) {
      const [before, after] = [result[Math.min(i, side)], result[Math.max(i, side)]];
      if (!result[side] || before.end !== after.begin || speedOf(before) !== speedOf(after)) continue;
      const span = { begin: before.begin, end: after.end };
      if (!rollsThrough(project.cameraOf(result[side]), span)) continue;
      result.splice(Math.min(i, side), 2, { ...result[side], ...span });
      break;
    }
  }
  return result;
}

/** The edit with only these parts of its shots. */
function withRest(project, edit, shots, reason) {
  if (shots.length === 0) throw new Refusal("That would leave nothing of the video");
  const narration = narrationOf(edit, project);
  const gone = without(sequenceOf(edit.shots).shown, unionOf(shots));
  return {
    ...edit,
    shots: withoutFlashes(project, shots, edit.shots),
    removed: [...without(edit.removed, gone), ...gone.map((span) => noted(narration, span, reason))].sort(byBegin),
    doubts: notesOutside(narration, edit.doubts, gone),
    held: without(edit.held, gone),
  };
}

/** Leaves out a span of the shoot's clock, wherever it is shown. */
function removeSpan(project, edit, span, reason = "deleted") {
  if (!edit.shots.some((shot) => overlaps(shot, span))) throw new Refusal("That is left out already");
  return withRest(project, edit, without(edit.shots, [span]), reason);
}

/** Leaves out a span of the finished video. */
function removeRange(project, edit, range) {
  const sequence = sequenceOf(edit.shots);
  const shots = edit.shots.flatMap((shot, index) => {
    const shown = { begin: sequence.starts[index], end: sequence.starts[index] + finishedLength(shot) };
    if (!overlaps(shown, range)) return shot;
    const begin = range.begin <= shown.begin ? shot.begin : sequence.toShoot(range.begin);
    const end = range.end >= shown.end ? shot.end : sequence.toShoot(range.end);
    return begin < end ? without([shot], [{ begin, end }]) : shot;
  });
  return withRest(project, edit, shots, "deleted");
}

/** Shots for a span: with the camera and the crop of the first of `models` that rolls, or else with any camera. */
function shotsFor(project, span, models) {
  const shots = [];
  for (let { begin } = span; begin < span.end; begin = shots.at(-1).end) {
    const rolling = (camera) => rollingSpan(camera, begin);
    const model = models.find((shot) => shot && rolling(project.cameraOf(shot)));
    const camera = model ? project.cameraOf(model) : project.cameras.find(rolling);
    const part = { begin, end: Math.min(rolling(camera).end, span.end) };
    const crop = model ? model.crop : fillingCrop(project, camera, part);
    shots.push({ camera: camera.name, ...part, confidence: 0.5, reason: "restored", crop });
  }
  return shots;
}

/** Inserts new shots at `index`. One that only continues a neighbour becomes a part of it. */
function insertShots(shots, index, added) {
  const continues = (a, b) => a?.end === b?.begin && a.camera === b.camera && speedOf(a) === speedOf(b) && isSameCrop(a.crop, b.crop);
  const result = shots.toSpliced(index, 0, ...added);
  const last = index + added.length - 1;
  if (continues(result[last], result[last + 1])) result.splice(last, 2, { ...result[last + 1], begin: result[last].begin });
  if (continues(result[index - 1], result[index])) {
    const kept = isReviewed(result[index]) ? result[index] : result[index - 1];
    result.splice(index - 1, 2, { ...kept, begin: result[index - 1].begin, end: result[index].end });
  }
  return result;
}

/** Where a span goes among the shots: beside the one that is nearest on the shoot's clock. */
function placeBeside(shots, span) {
  const distance = (shot) => Math.max(span.begin - shot.end, shot.begin - span.end);
  const nearest = shots.reduce((best, shot, index) => (distance(shot) < distance(shots[best]) ? index : best), 0);
  return shots[nearest].end <= span.begin ? nearest + 1 : nearest;
}

/** Brings back what is left out of a span, and holds it. With `before`, a frame of the shoot, it goes in front of that. */
function restoreSpan(project, edit, span, before) {
  const footage = unionOf(project.cameras.flatMap((camera) => camera.spans));
  const parts = without(intersectionOf([span], footage), sequenceOf(edit.shots).shown);
  if (parts.length === 0) throw new Refusal("Nothing is left out there");
  const split = (shot) => (holds(shot, before) && shot.begin < before ? [{ ...shot, end: before }, { ...shot, begin: before }] : shot);
  let shots = edit.shots.flatMap(split);
  for (const part of parts) {
    const index = before === undefined ? placeBeside(shots, part) : shots.findIndex((shot) => holds(shot, before));
    const adjoins = (shot) => shot?.end === part.begin || shot?.begin === part.end;
    const beside = [shots[index - 1], shots[index]];
    shots = insertShots(shots, index, shotsFor(project, part, [...beside.filter(adjoins), ...beside.reverse()]));
  }
  const narration = narrationOf(edit, project);
  const whole = new Set(edit.removed);
  // What remains of a spoken removal, without its words, is a pause.
  const named = (note) => (whole.has(note) || note.text || note.end - note.begin > OWN_LINE_SECONDS * project.fps ? note : { ...note, reason: "pause" });
  const removed = notesOutside(narration, edit.removed, parts).map(named);
  return { ...edit, shots, removed, held: unionOf([...edit.held, ...parts]) };
}
