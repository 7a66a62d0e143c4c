// One table of commands, from which come the keys, the buttons' actions and tips, and the list of keys.

const ON_A_MAC = navigator.platform.startsWith("Mac");
const KEY_LABELS = {
  ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Ctrl: ON_A_MAC ? "⌘" : "Ctrl",
};

/** By group and name: what it does, its keys and its action. One without an action is only listed. */
function makeCommands({ editor, text, transcript, chapters, cropEditor, timeline, exporter, recutter }) {
  const { player, project } = editor;
  const inPanel = (id, action) => () => {
    showPanel(id);
    action();
  };
  const inText = (action) => inPanel("transcript-panel", action);
  const remove = () => (text.selection ? text.deleteSelection() : editor.range ? editor.removeRange() : editor.removeCut());
  const step = (frames) => () => editor.stopAt(player.frame + frames);
  return {
    Cut: {
      angle: ["Change the shot's angle; while playing, cut to it", ["1 … 9", "0"]],
      moreAngles: ["The same for angles 11 to 20", ["Shift+1 … 0"]],
      keep: ["Keep the shot as it is, and clear its doubt", ["Enter"], () => editor.keepShot()],
      addCut: ["Add a cut at the playhead", ["C"], () => editor.addCut()],
      removeCut: ["Remove the nearest cut, if nothing is selected", ["Delete"], () => editor.removeCut()],
      nudgeBack: ["Move the nearest cut a frame earlier", [","], () => editor.nudgeCut(-1)],
      nudgeOn: ["Move the nearest cut a frame later", ["."], () => editor.nudgeCut(1)],
      shoveBack: ["Move it ten frames earlier", ["<"], () => editor.nudgeCut(-10)],
      shoveOn: ["Move it ten frames later", [">"], () => editor.nudgeCut(10)],
      markIn: ["Set the in point; Delete removes the range", ["I"], () => editor.mark("in")],
      markOut: ["Set the out point", ["O"], () => editor.mark("out")],
      crop: ["Move or resize the shot's crop", ["F"], () => cropEditor.toggle()],
      speed: ["Set the shot's speed", ["S"], () => byId("shot-speed").focus()],
      addChapter: ["Add a chapter at the playhead", ["M"], inPanel("chapters", () => chapters.add())],
    },
    Pointer: {
      words: ["Select words; a whole line", ["Drag", "Double-click"]],
      restoreByClick: ["Restore", ["Click the reason"]],
      click: ["Choose an angle", ["Click its picture"]],
      lane: ["Choose an angle in the timeline", ["Double-click its lane"]],
      drag: ["Move a cut", ["Drag it"]],
      scroll: ["Scroll the timeline", ["Wheel", "Drag the bottom strip"]],
      pinch: ["Zoom the timeline", ["Ctrl+wheel", "Pinch"]],
    },
    Text: {
      nextLine: ["Select the next line", ["Ctrl+ArrowDown"], inText(() => text.stepLine(1))],
      previousLine: ["Select the previous line", ["Ctrl+ArrowUp"], inText(() => text.stepLine(-1))],
      nextWord: ["Select the next word", ["Ctrl+ArrowRight"], inText(() => text.stepWord(1))],
      previousWord: ["Select the previous word", ["Ctrl+ArrowLeft"], inText(() => text.stepWord(-1))],
      linesOn: ["Select a line more", ["Ctrl+Shift+ArrowDown"], inText(() => text.stepLine(1, true))],
      linesBack: ["The same, backwards", ["Ctrl+Shift+ArrowUp"], inText(() => text.stepLine(-1, true))],
      wordsOn: ["Select a word more", ["Ctrl+Shift+ArrowRight"], inText(() => text.stepWord(1, true))],
      wordsBack: ["The same, backwards", ["Ctrl+Shift+ArrowLeft"], inText(() => text.stepWord(-1, true))],
      remove: ["Delete what is selected", ["Delete", "Backspace"], remove],
      restore: ["Restore the selected words", ["R"], inText(() => text.restore())],
      swap: ["Swap in another take of the line", ["T"], inText(() => text.swap())],
      correct: ["Correct the selected words", ["E", "F2"], inText(() => transcript.beginCorrection())],
      search: ["Search; Enter goes to the next", ["Ctrl+F", "/"], inText(() => byId("search").focus() ?? byId("search").select())],
    },
    Edit: {
      undo: ["Undo", ["Ctrl+Z"], () => editor.stepHistory(-1)],
      redo: ["Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], () => editor.stepHistory(1)],
      deselect: ["Clear the selection and the range", ["Escape"], () => editor.clearRange()],
      save: ["Save the edit file", ["Ctrl+S"], () => editor.save()],
      ...(project.tool && {
        export: ["Export", ["Ctrl+E"], () => exporter.open()],
        recut: ["Cut again with other settings", ["Shift+C"], () => recutter.open()],
      }),
    },
    Play: {
      play: ["Play or pause", ["Space"], () => player.play(player.speed === 0 ? 1 : 0)],
      reverse: ["Play backwards; again for faster", ["J"], () => editor.shuttle(-1)],
      pause: ["Pause", ["K"], () => player.play(0)],
      shuttle: ["Play forwards; again for faster", ["L"], () => editor.shuttle(1)],
      back: ["Back a frame", ["ArrowLeft"], step(-1)],
      forward: ["On a frame", ["ArrowRight"], step(1)],
      backSecond: ["Back a second", ["Shift+ArrowLeft"], step(-project.timecode.base)],
      forwardSecond: ["On a second", ["Shift+ArrowRight"], step(project.timecode.base)],
      previousCut: ["Previous cut", ["ArrowUp"], () => editor.goToCut(-1)],
      nextCut: ["Next cut", ["ArrowDown"], () => editor.goToCut(1)],
      nextDoubt: ["Next doubtful shot", ["D"], () => editor.goToDoubt(1)],
      previousDoubt: ["Previous doubtful shot", ["Shift+D"], () => editor.goToDoubt(-1)],
    },
    View: {
      start: ["Go to the start", ["Home"], () => player.seek(0)],
      end: ["Go to the end", ["End"], () => editor.stopAt(Infinity)],
      zoomIn: ["Zoom in", ["+", "="], () => timeline.zoom(2)],
      zoomOut: ["Zoom out", ["-"], () => timeline.zoom(0.5)],
      zoomFit: ["Fit the whole edit", ["Shift+Z"], () => timeline.zoom(0)],
      keys: ["List the keys", ["?"], () => byId("keys").showModal()],
    },
  };
}

/** As the table writes it. Shift is named only where it does not already decide the character. */
function keyName(event) {
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const shift = event.shiftKey && /^[A-Z]/.test(key);
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shift ? "Shift+" : ""}${key}`;
}

/** By the key's place, since some keyboards have other characters on the number row. */
function angleOfKey(event) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  // Without Num Lock, the number pad has the arrows.
  if (digit === undefined || event.ctrlKey || event.metaKey || /^[A-Z]../.test(event.key)) return -1;
  return ((Number(digit) + 9) % 10) + (event.shiftKey && event.key !== digit ? 10 : 0);
}

function listKeys(groups) {
  for (const [title, commands] of Object.entries(groups)) {
    const rows = Object.values(commands).map(([what, keys]) =>
      element("div", "key-row", element("span", "", what), ...keys.map((key) => element("kbd", "", keyLabel(key)))),
    );
    byId("key-groups").append(element("section", "", element("h3", "", title), ...rows));
  }
}

const keyLabel = (key) => key.replace(/Arrow\w+|Ctrl/g, (name) => KEY_LABELS[name]);

function bindCommands(parts) {
  const { editor, text, cropEditor } = parts;
  const groups = makeCommands(parts);
  // Delete must never take words that the user has since moved away from.
  const leavingText = (action) => () => {
    text.clear();
    action();
  };
  const commands = {};
  for (const [group, members] of Object.entries(groups)) {
    for (const [name, [what, keys, action]] of Object.entries(members)) {
      const keepsSelection = group === "Text" || ["play", "undo", "redo", "save", "keys"].includes(name);
      commands[name] = [what, keys, keepsSelection || !action ? action : leavingText(action)];
    }
  }
  // Of two commands with one key, the later has it.
  const actions = new Map(Object.values(commands).flatMap(([, keys, action]) => keys.map((key) => [key, action])));
  listKeys(groups);
  for (const id of ["tracks", "angles", "shots"]) byId(id).addEventListener("pointerdown", () => text.clear());

  for (const button of document.querySelectorAll("[data-command]")) {
    button.hidden = !(button.dataset.command in commands);
    if (button.hidden) continue;
    const [what, [key], action] = commands[button.dataset.command];
    button.title = `${what} (${keyLabel(key)})`;
    button.addEventListener("click", action);
  }
  // A button that took the focus from a click would take Space and Enter with it.
  document.addEventListener("mousedown", (event) => {
    if (!event.target.closest("button") || event.target.closest("dialog")) return;
    event.preventDefault();
    document.activeElement.blur();
  });

  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.altKey || editor.dragging) return;
    if (event.target.matches("input")) return event.key === "Escape" && event.target.blur();
    if (event.target.matches("button") && (event.key === " " || event.key === "Enter")) return;
    const camera = editor.project.cameras[angleOfKey(event)];
    const framing = editor.isFraming && cropEditor.keys.get(keyName(event));
    const action = framing || (camera ? leavingText(() => editor.chooseAngle(camera)) : actions.get(keyName(event)));
    if (!action) return;
    event.preventDefault();
    action();
  });
}
