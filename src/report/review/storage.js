// Where changes go as they are made. A store has keep(edit), save(edit), whether work is `unsaved`, and its `state` in words.

function download(project, edit) {
  const file = new Blob([editFileText(edit)], { type: "application/json" });
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: `${project.name}.json` });
  link.click();
  notify(`${link.download} is in your downloads. Export it with sav-select --edit FILE -o cut.otio`, 10);
}

/** For a page that was opened from a file: the browser's storage keeps the edit across a reload or a close. */
class BrowserStore {
  #project;
  #key;
  #packList;
  /** What the last saved file holds, packed. */
  #saved;
  unsaved = false;
  state = "";

  constructor(project) {
    this.#project = project;
    this.#key = `sav-draft-${project.id}`;
    // An unchanged item is stored as its index, since all local pages may share a few megabytes.
    const indices = new Map(EDIT_LISTS.flatMap((name) => project.edit[name].map((item, index) => [item, index])));
    this.#packList = memoized((list) => JSON.stringify(list.map((item) => indices.get(item) ?? item)));
    this.#saved = this.#packed(project.edit);
  }

  /** The edit that an earlier visit left, if any. */
  draft() {
    let draft;
    try {
      draft = JSON.parse(localStorage.getItem(this.#key));
    } catch {
      return undefined; // Storage is turned off, which the first change reports.
    }
    if (!draft) return undefined;
    const { edit } = this.#project;
    const unpacked = (name, list) => list.map((item) => (typeof item === "number" ? edit[name][item] : item));
    const lists = JSON.parse(draft.edit);
    this.#saved = draft.saved;
    return { ...edit, ...Object.fromEntries(EDIT_LISTS.map((name, index) => [name, unpacked(name, lists[index])])) };
  }

  keep(edit) {
    const packed = this.#packed(edit);
    const isChanged = edit !== this.#project.edit;
    this.unsaved = packed !== this.#saved;
    this.state = this.unsaved ? "Unsaved changes" : isChanged ? "Saved" : "";
    try {
      if (isChanged) localStorage.setItem(this.#key, JSON.stringify({ edit: packed, saved: this.#saved }));
      else localStorage.removeItem(this.#key);
    } catch {
      notify("This browser cannot keep your changes. Save before you close the page.");
    }
  }

  save(edit) {
    download(this.#project, edit);
    this.#saved = this.#packed(edit);
    this.keep(edit);
  }

  #packed(edit) {
    return `[${EDIT_LISTS.map((name) => this.#packList(edit[name]))}]`;
  }
}

/** A key that is held down makes changes faster than a long edit can be written. */
const MOST_SAVES_AT_ONCE = 2;

/** For a page that the tool serves: each change is written to the edit file. */
class FileStore {
  #project;
  #onChange;
  #edit;
  /** The changes that are not known to be written, as patches, and how many came before them. */
  #pending = [];
  #written = 0;
  #sent = 0;
  #underWay = 0;
  failed = false;

  constructor(project, onChange) {
    this.#project = project;
    this.#onChange = onChange;
    this.#edit = project.edit;
  }

  get unsaved() {
    return this.#pending.length > 0;
  }

  get state() {
    return !this.unsaved ? `Saved to ${this.#project.tool.fileName}` : this.failed ? "Not saved" : "Saving…";
  }

  draft() {}

  keep(edit) {
    this.#pending.push(patchBetween(this.#edit, edit));
    this.#edit = edit;
    // Drawing the change comes first. A hidden page is not drawn.
    if (document.hidden) this.#send();
    else requestAnimationFrame(() => setTimeout(() => this.#send()));
  }

  /** Only needed once the tool cannot write the file. */
  save(edit) {
    if (this.failed) download(this.#project, edit);
  }

  async #send() {
    const made = this.#written + this.#pending.length;
    if (this.#underWay === MOST_SAVES_AT_ONCE || this.#sent === made) return;
    this.#sent = made;
    ++this.#underWay;
    try {
      await askTool("save", { page: this.#project.tool.page, first: this.#written + 1 }, JSON.stringify(this.#pending));
      this.#written += this.#pending.splice(0, made - this.#written).length;
      this.failed = false;
    } catch (error) {
      this.failed = this.unsaved;
      if (this.failed) notify(`Not saved: ${error.message}. “Save edit” downloads your version.`, 60);
    }
    --this.#underWay;
    this.#onChange();
    this.#send();
  }
}
