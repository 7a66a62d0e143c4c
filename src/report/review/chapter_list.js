// The chapters, which can be added, renamed, moved and removed.

/** As finished_chapters() in src/timeline/shot_clock.cpp: each chapter that is shown, with its `frame` in the video. */
function finishedChapters({ chapters, shots }) {
  const placed = chapters.flatMap((chapter, index) => {
    const span = { begin: chapter.begin, end: chapters[index + 1]?.begin ?? Infinity };
    const shown = sequenceOf(shots).showings(span).find(({ begin, end }) => begin < end);
    return shown ? { chapter, frame: shown.begin } : [];
  });
  placed.sort((a, b) => a.frame - b.frame);
  if (placed.length > 0) placed[0].frame = 0;
  return placed;
}

/** How many words of the sentence at the playhead name a new chapter. */
const TITLE_WORDS = 6;

class ChapterList {
  #editor;
  #list = byId("chapter-rows");
  #stale = true;
  /** The chapter whose title is to get the keyboard. */
  #toName;

  constructor(editor) {
    this.#editor = editor;
  }

  arrange() {
    this.#stale = true;
  }

  draw() {
    if (!this.#stale || byId("chapters").hidden) return;
    this.#stale = false;
    const { edit } = this.#editor;
    const frames = new Map(finishedChapters(edit).map(({ chapter, frame }) => [chapter, frame]));
    // The rows stay, so that a change does not take the keyboard from the control that Tab has just reached.
    while (this.#list.children.length > edit.chapters.length) this.#list.lastChild.remove();
    while (this.#list.children.length < edit.chapters.length) this.#list.append(this.#makeRow(this.#list.children.length));
    edit.chapters.forEach((chapter, index) => {
      const [time, title] = this.#list.children[index].children;
      time.frame = frames.get(chapter);
      time.disabled = !frames.has(chapter);
      setText(time, time.disabled ? "left out" : this.#editor.project.timecode.format(time.frame));
      if (title !== document.activeElement) title.value = chapter.title;
      if (chapter !== this.#toName) return;
      this.#toName = undefined;
      title.focus();
      title.select();
    });
  }

  /** At the playhead. The first chapter always begins the video, so one that comes later brings another with it. */
  add() {
    const { narration, player, sequence, edit } = this.#editor;
    const begin = player.shootFrame;
    const words = narration.spokenIn({ begin, end: begin + 10 * this.#editor.project.fps }).filter((word) => narration.isKept(word));
    const sentence = words.filter(({ source }) => source === words[0].source).slice(0, TITLE_WORDS);
    const title = joinWords(sentence.map(({ text }) => text)).replace(/[,.;:]$/, "");
    const chapter = { begin, title: capitalised(title) || "Chapter" };
    const opening = edit.chapters.length === 0 && player.frame > 0 ? [{ begin: sequence.shown[0].begin, title: "Introduction" }] : [];
    player.play(0);
    if (this.#change((chapters) => [...opening, ...chapters, chapter])) this.#toName = chapter;
  }

  #change(make) {
    return this.#editor.change((edit) => {
      const chapters = make(edit.chapters).toSorted(byBegin);
      if (chapters.some(({ begin }, i) => begin === chapters[i + 1]?.begin)) throw new Refusal("A chapter already begins here");
      return { ...edit, chapters };
    });
  }

  #makeRow(index) {
    const { player } = this.#editor;
    const update = (members) => this.#change((chapters) => chapters.with(index, { ...chapters[index], ...members }));
    const title = Object.assign(userText("input", "", ""), { ariaLabel: "Title" });
    title.addEventListener("focus", () =>
      commitOnLeaving(title, (typed) => {
        const earlier = this.#editor.edit.chapters[index].title;
        title.value = typed.trim() || earlier;
        if (title.value !== earlier) update({ title: title.value });
      }),
    );
    const time = actionButton("timecode", "", "Go to this chapter", () => player.seek(time.frame));
    const move = actionButton("", "⇥", "Begin it at the playhead", () => update({ begin: player.shootFrame }));
    const remove = actionButton("", "✕", "Remove this chapter", () => this.#change((chapters) => chapters.toSpliced(index, 1)));
    return element("div", "row chapter", time, title, move, remove);
  }
}
