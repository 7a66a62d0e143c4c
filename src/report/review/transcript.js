// Shows the narration, which follows the playhead. What is left out is struck through. Only the words near sight exist.

/** The list is made of blocks, each with the lines that begin in this much of the shoot. */
const BLOCK_SECONDS = 30;

class Transcript {
  #editor;
  #text;
  #list = byId("transcript");
  /** By number: its `node`, its span of `lines`, and whether it `isFilled`. */
  #blocks = new Map();
  #sight;
  /** What the marks on the words were worked out for. */
  #marked = "";
  /** The line at the playhead and the selection's end, when they were last brought into sight. */
  #followed = {};
  #isDragging = false;

  constructor(editor, text) {
    this.#editor = editor;
    this.#text = text;
    this.#sight = new IntersectionObserver((entries) => this.#see(entries), { root: this.#list, rootMargin: "300px" });
    this.#list.addEventListener("mousedown", (event) => this.#press(event));
    this.#list.addEventListener("mousemove", (event) => this.#drag(event));
    document.addEventListener("mouseup", () => (this.#isDragging = false));
    const search = byId("search");
    search.addEventListener("input", () => text.search(search.value));
    search.addEventListener("keydown", (event) => event.key === "Enter" && text.goToMatch(event.shiftKey ? -1 : 1));
  }

  arrange() {
    const { lines } = this.#editor.narration;
    const spans = new Map();
    lines.forEach((line, index) => {
      const number = this.#numberOf(line);
      spans.set(number, { begin: spans.get(number)?.begin ?? index, end: index + 1 });
    });
    let previous = byId("no-transcript");
    previous.hidden = lines.length > 0;
    for (const [number, span] of spans) {
      if (!this.#blocks.has(number)) this.#addBlock(number, lines.slice(span.begin, span.end), previous);
      previous = this.#blocks.get(number).node;
    }
    for (const [number, block] of this.#blocks) {
      block.lines = spans.get(number) ?? { begin: 0, end: 0 };
      if (block.isFilled) this.#fill(block);
    }
  }

  draw() {
    if (byId("transcript-panel").hidden) {
      this.#followed = {};
      return;
    }
    const { narration, player } = this.#editor;
    const { selection, focus, matches } = this.#text;
    const heard = narration.indexAt(player.shootFrame);
    const line = narration.lineOf(heard);
    if (focus >= 0 && narration.words[focus] !== this.#followed.word && !this.#isDragging) this.#reveal(focus);
    else if (heard >= 0 && line !== this.#followed.line && (focus < 0 || player.speed !== 0)) this.#reveal(heard);
    this.#followed = { line, word: narration.words[focus] };

    const found = matches.findIndex(({ begin }) => begin === selection?.begin) + 1;
    setText(byId("search-count"), !byId("search").value ? "" : found ? `${found} of ${matches.length}` : `${matches.length} found`);
    for (const button of byId("text-tools").children) button.disabled = !selection;
    const wanted = `${heard} ${selection?.begin} ${selection?.end} ${byId("search").value}`;
    if (wanted === this.#marked) return;
    this.#marked = wanted;
    for (const row of this.#list.querySelectorAll(".line")) row.classList.toggle("current", row.line === line);
    for (const node of this.#list.querySelectorAll(".word")) {
      node.classList.toggle("heard", node.index === heard);
      node.classList.toggle("selected", selection !== undefined && holds(selection, node.index));
      node.classList.toggle("found", spanAt(matches, node.index) !== undefined);
    }
  }

  /** Opens a field over the selected words. */
  beginCorrection() {
    const words = this.#text.correctable;
    if (words.length === 0) return notify("Select the word to correct first");
    this.#editor.player.play(0);
    const node = this.#reveal(this.#text.selection.begin);
    const field = Object.assign(byId("correction"), { hidden: false, value: joinWords(words.map(({ text }) => text)) });
    field.style.top = `${node.offsetTop + node.offsetHeight + 2}px`;
    field.focus();
    field.select();
    commitOnLeaving(field, (typed) => {
      field.hidden = true;
      this.#text.correct(words, typed);
    });
  }

  #numberOf(line) {
    return Math.floor(line.begin / this.#editor.project.fps / BLOCK_SECONDS);
  }

  #addBlock(number, lines, previous) {
    const node = Object.assign(element("div", "block"), { number });
    // A guess, until it has been seen.
    node.style.height = `${lines.reduce((sum, { words }) => sum + 20 + 3 * words.length, 0)}px`;
    previous.after(node);
    this.#blocks.set(number, { node, isFilled: false });
    this.#sight.observe(node);
  }

  #see(entries) {
    for (const { target, isIntersecting, boundingClientRect } of entries) {
      const block = this.#blocks.get(target.number);
      if (isIntersecting && !block.isFilled) this.#fill(block);
      // A hidden panel has no heights to keep.
      if (isIntersecting || !block.isFilled || boundingClientRect.height === 0) continue;
      target.style.height = `${boundingClientRect.height}px`;
      target.replaceChildren();
      block.isFilled = false;
    }
    this.#editor.redraw();
  }

  /** A row that looks the same stays, which spares the browser its layout. */
  #fill(block) {
    const { node, lines } = block;
    while (node.children.length > lines.end - lines.begin) node.lastChild.remove();
    for (let line = lines.begin; line < lines.end; ++line) {
      const time = Object.assign(element("span", "timecode"), { title: "Select this line" });
      this.#fillRow(node.children[line - lines.begin] ?? node.appendChild(element("div", "row line", time, userText("p", "", ""))), line);
    }
    node.style.height = "";
    block.isFilled = true;
    this.#marked = "";
  }

  #fillRow(row, line) {
    const { project, narration, sequence } = this.#editor;
    const stretches = narration.stretchesOf(line).map((each) => ({ ...each, isTake: keptTakeOf(narration, each) !== undefined }));
    const first = narration.words[stretches.find(({ kept }) => kept)?.begin];
    const [shown] = first ? sequence.showings(openingOf(first)) : [];
    setText(row.firstChild, shown ? project.timecode.format(shown.begin) : "left out");
    row.classList.toggle("left-out", !shown);
    row.line = line;

    const { begin, end } = narration.wordsOf(line);
    const texts = narration.words.slice(begin, end).map(({ text }, i) => text + (begin + i + 1 < end ? spaceAfter(text) : ""));
    row.stretches = stretches;
    const look = JSON.stringify([texts, stretches.map((each) => [each.end - begin, each.kept, each.reason, each.isTake])]);
    if (row.look !== look) {
      row.look = look;
      const nodes = stretches.flatMap((stretch, number) => {
        const words = texts.slice(stretch.begin - begin, stretch.end - begin).map((text) => element("span", "word", text));
        return [element(!stretch.kept ? "del" : stretch.reason ? "mark" : "span", "", ...words), ...this.#tagsOf(row, number)];
      });
      row.lastChild.replaceChildren(...nodes);
    }
    row.querySelectorAll(".word").forEach((word, offset) => (word.index = begin + offset));
  }

  #tagsOf(row, number) {
    const stretch = row.stretches[number];
    if (stretch.kept) return stretch.reason ? [userText("small", "tag", stretch.reason)] : [];
    // The keys reach these through the selection, so Tab need not visit each.
    const button = (className, ...rest) => Object.assign(actionButton(`tag ${className}`, ...rest), { dir: "auto", tabIndex: -1 });
    const tags = [button("restore", stretch.reason || "left out", "Restore", () => this.#text.restore(row.stretches[number]))];
    if (stretch.isTake) {
      tags.push(button("swap", "Use this take", "Play this in the place of the take that is kept", () => this.#text.swap(row.stretches[number])));
    }
    return tags;
  }

  /** Scrolls to a word, and gives its node. */
  #reveal(index) {
    const { narration } = this.#editor;
    const block = this.#blocks.get(this.#numberOf(narration.lines[narration.lineOf(index)]));
    if (!block.isFilled) this.#fill(block);
    const node = [...block.node.querySelectorAll(".word")].find((word) => word.index === index);
    revealRow(this.#list, node.offsetTop - 24, node.offsetHeight + 72);
    return node;
  }

  #press(event) {
    const row = event.target.closest(".line");
    if (!row || event.button !== 0 || event.target.matches("button")) return;
    const { index } = event.target;
    if (event.shiftKey) this.#text.extendTo(index ?? this.#editor.narration.wordsOf(row.line).end - 1);
    else if (index === undefined || event.detail > 1) this.#text.selectLine(row.line);
    else this.#text.select(index);
    this.#isDragging = event.detail === 1;
  }

  #drag({ target, buttons }) {
    if (this.#isDragging && buttons === 1 && target.index !== undefined) this.#text.extendTo(target.index);
  }
}
