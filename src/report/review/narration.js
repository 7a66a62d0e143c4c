// The transcript's lines, word by word, with what the edit file notes about each word.

/** Most of what is removed without words is a breath or a short pause, which would crowd the transcript. */
const LISTED_SILENCE_SECONDS = 2;

/**
 * Lines in order of time, each with `begin` and `end` on the shoot's clock, and `words`. A word has its `text`, the
 * `gap` of spaces before it, the `frame` of its middle, and the `removal` and the `doubt` that hold it, if any.
 * `timedWords` has [text, frame] for the words of each line of the file's transcript.
 */
function readLines(file, timedWords, fps) {
  const { transcript = [], removed = [], doubts = [] } = file;
  const unheard = new Set([...removed, ...doubts]);
  const makeWord = (gap, text, frame) => {
    const [removal, doubt] = [removed, doubts].map((ranges) => ranges.find((range) => holds(range, frame)));
    unheard.delete(removal);
    unheard.delete(doubt);
    return { gap, text, frame, removal, doubt };
  };
  const lines = transcript.map((line, index) => {
    let read = 0;
    const words = timedWords[index].map(([text, frame]) => {
      const gap = line.text.slice(read, line.text.indexOf(text, read));
      read += gap.length + text.length;
      return makeWord(gap, text, frame);
    });
    const begin = Math.round(line.begin_s * fps);
    return { begin, end: Math.max(Math.round(line.end_s * fps), begin + 1), words };
  });
  // A range that holds no word of the transcript is a line of its own.
  for (const range of [...unheard]) {
    const { begin, end, text } = range;
    const seconds = (end - begin) / fps;
    if (!text && seconds < LISTED_SILENCE_SECONDS && !doubts.includes(range)) continue;
    const word = makeWord("", text || `(${seconds.toFixed(1)} s)`, Math.floor((begin + end - 1) / 2));
    lines.push({ begin, end, words: [word] });
  }
  return lines.filter((line) => line.words.length > 0).sort((a, b) => a.begin - b.begin);
}
