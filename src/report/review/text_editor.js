// What the user can do in the transcript: select, search, delete, restore, swap takes and correct.

class TextEditor {
  #editor;
  /** The words at which the selection began and ends. They outlast changes, which their indices do not. */
  #anchor;
  #focus;
  #query = [];
  #worked = {};

  constructor(editor) {
    this.#editor = editor;
  }

  /** A span of indices into the narration's words, or undefined. */
  get selection() {
    const [anchor, focus] = [this.#anchor, this.#focus].map((word) => this.#indexOf(word));
    return anchor < 0 || focus < 0 ? undefined : { begin: Math.min(anchor, focus), end: Math.max(anchor, focus) + 1 };
  }

  /** The index of the selection's moving end, or -1. */
  get focus() {
    return this.#indexOf(this.#focus);
  }

  /** The spans of words that the search finds, in order. */
  get matches() {
    const { narration } = this.#editor;
    if (this.#worked.narration !== narration || this.#worked.query !== this.#query) {
      this.#worked = { narration, query: this.#query, matches: this.#find(narration.words, this.#query) };
    }
    return this.#worked.matches;
  }

  clear() {
    this.#anchor = this.#focus = undefined;
    this.#editor.redraw();
  }

  /** Selects from one index to another, and goes to the first word if the edit has it. */
  select(anchor, focus = anchor) {
    const { words } = this.#editor.narration;
    [this.#anchor, this.#focus] = [words[anchor], words[focus]];
    this.#editor.clearRange();
    this.#goTo(words[Math.min(anchor, focus)]);
  }

  extendTo(index) {
    if (!this.selection) return this.select(index);
    this.#focus = this.#editor.narration.words[index];
    this.#editor.redraw();
  }

  selectLine(line) {
    const { begin, end } = this.#editor.narration.wordsOf(line);
    this.select(begin, end - 1);
  }

  /** Without a selection, this takes the word at the playhead. */
  stepWord(direction, extend) {
    const { words } = this.#editor.narration;
    if (words.length === 0) return;
    const index = clamp(this.selection ? this.focus + direction : this.#atPlayhead(), 0, words.length - 1);
    if (extend) this.extendTo(index);
    else this.select(index);
  }

  stepLine(direction, extend) {
    const { narration } = this.#editor;
    if (narration.words.length === 0) return;
    if (!this.selection) return this.selectLine(narration.lineOf(this.#atPlayhead()));
    const next = extend ? narration.lineOf(this.focus + direction) : narration.lineOf(this.focus) + direction;
    const line = clamp(next, 0, narration.lines.length - 1);
    const { begin, end } = narration.wordsOf(line);
    if (extend) this.extendTo(direction > 0 ? end - 1 : begin);
    else this.selectLine(line);
  }

  search(text) {
    this.#query = splitWords(plainText(text));
    this.goToMatch(0);
  }

  /** With 0, this stays on a match that begins at the selection. It goes round at the ends. */
  goToMatch(direction) {
    const { matches, selection } = this;
    if (matches.length === 0) return this.#editor.redraw();
    const from = selection?.begin ?? this.#atPlayhead();
    const index = lastAtOrBefore(matches, direction > 0 ? from : from - 1, ({ begin }) => begin) + (direction < 0 ? 0 : 1);
    const { begin, end } = matches.at(index % matches.length);
    this.select(begin, end - 1);
  }

  deleteSelection() {
    const { project, narration, sequence, player } = this.#editor;
    const words = this.selection;
    const [place] = sequence.showings(spanToDelete(project, this.#editor.edit, words));
    const frame = place?.begin ?? player.frame;
    if (this.#editor.change((edit) => deleteWords(project, edit, words), frame)) player.seek(frame);
    // The words stay selected, so that R brings them back.
    if (narration.words[words.begin].source === undefined) this.clear();
  }

  restore(words = this.selection) {
    if (!words) return notify("Select the words to restore first");
    this.#changeAndGoTo(words, (edit) => restoreWords(this.#editor.project, edit, words));
  }

  /** By default, the removed take that is selected, or else one of the selected line. */
  swap(stretch = this.#takeToSwap()) {
    if (!stretch) return notify("No other take of this line was found");
    this.#changeAndGoTo(stretch, (edit) => swapTake(this.#editor.project, edit, stretch));
  }

  /** The selected words, as far as they are in one line of the transcript. */
  get correctable() {
    const { begin, end } = this.selection ?? { begin: 0, end: 0 };
    const spoken = this.#editor.narration.words.slice(begin, end).filter(({ source }) => source);
    return spoken.filter(({ source }) => source === spoken[0].source);
  }

  correct(words, typed) {
    const index = this.#indexOf(words[0]);
    if (!this.#editor.change((edit) => correctWords(this.#editor.project, edit, words, typed))) return;
    this.#anchor = this.#focus = this.#editor.narration.words[index];
  }

  #changeAndGoTo({ begin, end }, make) {
    const { words } = this.#editor.narration;
    const [first, last] = [words[begin], words[end - 1]];
    if (!this.#editor.change(make)) return;
    [this.#anchor, this.#focus] = [first, last];
    this.#goTo(first);
  }

  #takeToSwap() {
    const { narration } = this.#editor;
    if (narration.words.length === 0) return undefined;
    const chosen = this.selection ?? narration.wordsOf(narration.lineOf(this.#atPlayhead()));
    const line = narration.lineOf(chosen.begin);
    const near = [...narration.lines.keys()].filter((other) => Math.abs(other - line) <= TAKE_REACH);
    const takes = near.flatMap((other) => narration.stretchesOf(other)).filter((each) => keptTakeOf(narration, each));
    return takes.find((take) => overlaps(take, chosen)) ?? takes.findLast((take) => overlaps(keptTakeOf(narration, take), chosen));
  }

  /** The last word of the query may be unfinished, and Chinese may begin within a clause. */
  #find(words, query) {
    const matches = [];
    const fits = (text, i) => (query.length === 1 ? text.includes(query[0]) : i + 1 < query.length ? text === query[i] : text.startsWith(query[i]));
    for (let begin = 0; query.length > 0 && begin + query.length <= words.length; ++begin) {
      let count = 0;
      while (count < query.length && words[begin + count].source && fits(plainWord(words[begin + count]), count)) ++count;
      if (count === query.length) matches.push({ begin, end: begin + count });
    }
    return matches;
  }

  #indexOf(word) {
    return word ? this.#editor.narration.words.indexOf(word) : -1;
  }

  /** The word being said. In a pause, the nearer of its neighbours. */
  #atPlayhead() {
    const { narration, player } = this.#editor;
    const index = narration.indexAt(player.shootFrame);
    const [last, next] = [narration.words[index], narration.words[index + 1]];
    return !last || next?.begin - player.shootFrame < player.shootFrame - last.end ? index + 1 : index;
  }

  /** A word that the edit repeats is heard several times: this takes the nearest. */
  #goTo(word) {
    const { player, sequence, narration } = this.#editor;
    const distance = ({ begin }) => Math.abs(begin - player.frame);
    const showings = narration.isKept(word) ? sequence.showings(openingOf(word)) : [];
    const [nearest] = showings.sort((a, b) => distance(a) - distance(b));
    if (nearest) player.seek(nearest.begin);
    this.#editor.redraw();
  }
}
