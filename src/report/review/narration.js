// An edit's transcript, word by word, with what the edit does with each word.

/** As split_words() in src/narration/words.cpp: Chinese and Japanese are divided after their marks. */
const WORD = /[^\p{White_Space}。！？，、；：]*[。！？，、；：]|\P{White_Space}+/gu;
const splitWords = (text) => text.match(WORD) ?? [];
const spaceAfter = (text) => (/[。！？，、；：]$/.test(text) ? "" : " ");
const joinWords = (texts) => texts.map((text, i) => (i > 0 ? spaceAfter(texts[i - 1]) : "") + text).join("");

/** For comparing: without case, accents or punctuation. */
const plainText = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{P}]/gu, "");
const plainWord = memoized((word) => plainText(word.text));

/** A removed silence of this length has a line of its own, and a pause under the second is not worth showing. */
const OWN_LINE_SECONDS = 2;
const BREATH_SECONDS = 0.5;

/** The frames from a word's beginning to its middle. */
const openingOf = ({ begin, frame }) => ({ begin: Math.min(Math.round(begin), frame), end: frame + 1 });

const wordTimesOf = (line) => estimatedWordTimes.get(line) ?? line.word_times ?? [];

/**
 * `lines` are in order of time, each with `begin` and `words`, and `words` has all of them. A word has its `text`, its
 * `begin` and `end` on the shoot's clock with a fraction, the `frame` of its middle, and the line of the transcript that
 * is its `source`. A removal or a doubt that holds no word counts as a word without a source.
 */
class Narration {
  #spoken;
  #notes;
  #lineStarts = [];

  /** `spoken` is from spokenWords(). */
  constructor(edit, spoken, fps) {
    this.edit = edit;
    this.#spoken = spoken.byFrame;
    this.#notes = { removed: [...edit.removed].sort(byBegin), doubts: [...edit.doubts].sort(byBegin) };
    this.lines = [...spoken.lines];
    const apart = [];
    for (const range of [...edit.removed, ...edit.doubts]) {
      const seconds = (range.end - range.begin) / fps;
      if (this.spokenIn(range).length > 0 || (range.reason === "pause" && seconds < BREATH_SECONDS)) continue;
      const word = wordOfRange(range, seconds);
      const index = lastAtOrBefore(this.lines, range.begin, ({ begin }) => begin);
      if (index < 0 || range.text || seconds >= OWN_LINE_SECONDS) {
        apart.push({ begin: range.begin, words: [word] });
      } else {
        const { begin, words } = this.lines[index];
        this.lines[index] = { begin, words: words.toSpliced(lastAtOrBefore(words, word.frame, ({ frame }) => frame) + 1, 0, word) };
      }
    }
    this.lines = this.lines.concat(apart).sort(byBegin);
    this.words = [];
    for (const { words } of this.lines) {
      this.#lineStarts.push(this.words.length);
      for (const word of words) this.words.push(word);
    }
  }

  /** The index of the line that has the word at `index`. */
  lineOf(index) {
    return lastAtOrBefore(this.#lineStarts, index);
  }

  /** The indices of the line's words, as a span. */
  wordsOf(line) {
    const begin = this.#lineStarts[line];
    return { begin, end: begin + this.lines[line].words.length };
  }

  /** The index of the last word that has begun by the end of a frame of the shoot, or -1. After a removal, the next. */
  indexAt(frame) {
    const index = lastAtOrBefore(this.words, frame + 0.999, ({ begin }) => begin);
    const [last, next] = [this.words[index], this.words[index + 1]];
    return last && next && !this.isKept(last) && this.isKept(next) ? index + 1 : index;
  }

  spokenIn({ begin, end }) {
    const after = (frame) => lastAtOrBefore(this.#spoken, frame - 1, (word) => word.frame) + 1;
    return this.#spoken.slice(after(begin), after(end));
  }

  /** As in the captions, a word is kept if its middle is. */
  isKept(word) {
    return spanAt(sequenceOf(this.edit.shots).shown, word.frame) !== undefined;
  }

  removalOf(word) {
    return spanAt(this.#notes.removed, word.frame);
  }

  /** The line's words in spans of indices, each `kept` or not, and removed or doubted for one `reason`. */
  stretchesOf(line) {
    const stretches = [];
    for (let { begin: index, end } = this.wordsOf(line); index < end; ++index) {
      const word = this.words[index];
      const kept = this.isKept(word);
      const reason = (kept ? spanAt(this.#notes.doubts, word.frame) : this.removalOf(word))?.reason;
      const last = stretches.at(-1);
      if (last?.kept === kept && last.reason === reason) last.end = index + 1;
      else stretches.push({ begin: index, end: index + 1, kept, reason });
    }
    return stretches;
  }
}

const wordOfRange = memoized(({ begin, end, text }, seconds) => ({
  text: text || `(${seconds.toFixed(1)} s)`,
  begin,
  end,
  frame: Math.floor((begin + end - 1) / 2),
}));

const spokenLine = memoized((source, fps) => {
  const times = wordTimesOf(source);
  const words = splitWords(source.text).map((text, index) => {
    const [begin, end] = times[index];
    // The tool counts whole microseconds, and rounds the frames' times to them.
    const middle = Math.floor((Math.round(1e6 * begin) + Math.round(1e6 * end)) / 2) + 0.499;
    return { text, begin: begin * fps, end: end * fps, frame: Math.floor((middle / 1e6) * fps), source, index };
  });
  return { begin: Math.floor(words[0]?.begin), words };
});

const spokenWords = memoized((transcript, fps) => {
  const lines = transcript.map((line) => spokenLine(line, fps)).filter(({ words }) => words.length > 0).sort(byBegin);
  return { lines, byFrame: lines.flatMap(({ words }) => words).sort((a, b) => a.frame - b.frame) };
});

/** Only the latest is remembered, since the history has many edits and each narration lists every word. */
let latestNarration;

function narrationOf(edit, { fps }) {
  if (latestNarration?.edit !== edit) latestNarration = new Narration(edit, spokenWords(edit.transcript, fps), fps);
  return latestNarration;
}
