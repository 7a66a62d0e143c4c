// Changes that are made through the transcript. `words` is a span of indices into the narration's words.

// As in src/story/tightening.cpp, in seconds.
const LEAD_IN = 0.2;
const LEAD_OUT = 0.3;
const LONG_PAUSE = 1.3;
/** A wordless piece that is shorter would flash by between two removals. */
const SLIVER = 0.7;
/** How far a cut moves to find the quiet, since a recogniser's times are only near the words. */
const QUIET_REACH = 0.1;

/** The quietest frame near `aim` at which the word `left` is over and `right` is still to come. Either may be absent. */
function quietFrame(project, left, right, aim) {
  const within = (frame) => clamp(Math.round(frame), (left?.frame ?? -Infinity) + 1, right?.frame ?? Infinity);
  const reach = QUIET_REACH * project.fps;
  const level = (frame) => project.levelAt(locate(project.sound.spans, frame).frame);
  const cost = (frame) => level(frame - 1) + level(frame) + Math.abs(frame - aim) / 1000;
  let best = within(aim);
  for (let frame = within(aim - reach); frame <= within(aim + reach); ++frame) if (cost(frame) < cost(best)) best = frame;
  return best;
}

/** The frames of the words, with a share of each short pause beside them. A long one may be silent work, and stays. */
function spanOfWords(project, narration, words) {
  const [before, first, last, after] = [words.begin - 1, words.begin, words.end - 1, words.end].map((i) => narration.words[i]);
  const edge = (left, right, alone) => {
    const pause = right?.begin - left?.end;
    return quietFrame(project, left, right, pause < LONG_PAUSE * project.fps ? left.end + 0.6 * pause : alone);
  };
  // The lines of a typed transcript may overlap, so the neighbours' times are no guarantee.
  const frames = narration.words.slice(words.begin, words.end).map(({ frame }) => frame).sort((a, b) => a - b);
  return {
    begin: Math.min(first.source ? edge(before, first, first.begin - LEAD_IN * project.fps) : first.begin, frames[0]),
    end: Math.max(last.source ? edge(last, after, last.end + LEAD_OUT * project.fps) : last.end, frames.at(-1) + 1),
  };
}

function spanToDelete(project, edit, words) {
  const narration = narrationOf(edit, project);
  const { shown } = sequenceOf(edit.shots);
  const span = spanOfWords(project, narration, words);
  const isSliver = (piece) => piece.end - piece.begin < SLIVER * project.fps && narration.spokenIn(piece).length === 0;
  const before = { begin: spanAt(shown, span.begin - 1)?.begin ?? span.begin, end: span.begin };
  const after = { begin: span.end, end: spanAt(shown, span.end)?.end ?? span.end };
  return { begin: isSliver(before) ? before.begin : span.begin, end: isSliver(after) ? after.end : span.end };
}

const deleteWords = (project, edit, words) => removeSpan(project, edit, spanToDelete(project, edit, words));

/** The first and the last words of a removal bring back all of its beginning and its end. */
function restoreWords(project, edit, words) {
  const narration = narrationOf(edit, project);
  const span = spanOfWords(project, narration, words);
  const outermost = (index, neighbour) => {
    const removal = narration.removalOf(narration.words[index]);
    const other = narration.words[neighbour];
    return removal && !(other && holds(removal, other.frame)) ? removal : span;
  };
  const [first, last] = [outermost(words.begin, words.begin - 1), outermost(words.end - 1, words.end)];
  return restoreSpan(project, edit, { begin: first.begin, end: last.end });
}

/** How many lines apart two takes may be. */
const TAKE_REACH = 6;

/** Twice the words that both have, over the words of both. */
function likeness(a, b) {
  const unmatched = b.map((word) => plainWord(word));
  for (const word of a) {
    const index = unmatched.indexOf(plainWord(word));
    if (index >= 0) unmatched.splice(index, 1);
  }
  return (2 * (b.length - unmatched.length)) / (a.length + b.length);
}

/** The kept words that a removed stretch is another take of, if there are any. */
function keptTakeOf(narration, stretch) {
  const spoken = ({ begin, end }) => narration.words.slice(begin, end).filter(({ source }) => source);
  const own = spoken(stretch);
  if (stretch.kept || own.length < 3 || stretch.reason === "false start") return undefined;
  const line = narration.lineOf(stretch.begin);
  let [best, least] = [undefined, stretch.reason?.endsWith(" take") ? 0.25 : 0.6];
  for (let other = Math.max(line - TAKE_REACH, 0); other <= line + TAKE_REACH && other < narration.lines.length; ++other) {
    const kept = narration.stretchesOf(other).filter((each) => each.kept);
    const words = kept.length > 0 && { begin: kept[0].begin, end: kept.at(-1).end };
    if (!words || overlaps(words, stretch)) continue;
    const share = likeness(own, kept.flatMap(spoken));
    if (share > least) [best, least] = [words, share];
  }
  return best;
}

/** Plays the removed stretch in the place of the take that is kept. */
function swapTake(project, edit, stretch) {
  const narration = narrationOf(edit, project);
  const kept = keptTakeOf(narration, stretch);
  const unwanted = spanToDelete(project, edit, kept);
  const place = Math.max(unwanted.begin, edit.shots.find((shot) => holds(shot, narration.words[kept.begin].frame)).begin);
  const wanted = without([spanOfWords(project, narration, stretch)], [unwanted])[0];
  return removeSpan(project, restoreSpan(project, edit, wanted, place), unwanted, "other take");
}

/** Replaces `old`, which are neighbours in one line of the transcript. The new words share their time by their length. */
function correctWords(project, edit, old, typed) {
  const [{ source, index }] = old;
  const [texts, times, added] = [splitWords(source.text), wordTimesOf(source), splitWords(typed)];
  if (joinWords(added) === joinWords(old.map(({ text }) => text))) return edit;
  const replaced = times.slice(index, index + old.length);
  const [begin, end] = [replaced[0][0], replaced.at(-1)[1]];
  const after = (count) => Number((begin + ((end - begin) * added.slice(0, count).join("").length) / added.join("").length).toFixed(6));
  const shared = added.length === old.length ? replaced : added.map((_, i) => [after(i), after(i + 1)]);
  const text = joinWords(texts.toSpliced(index, old.length, ...added));
  const line = { ...source, text, word_times: times.toSpliced(index, old.length, ...shared) };
  return { ...edit, transcript: edit.transcript.flatMap((each) => (each !== source ? each : text ? line : [])) };
}
