// One table of commands, from which come the keys, the buttons' actions and tips, and the list of keys.

const ON_A_MAC = navigator.platform.startsWith("Mac");
const KEY_LABELS = {
  ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Ctrl: ON_A_MAC ? "⌘" : "Ctrl",
};

/** By group and name: what it does, its keys and its action. One without an action is only listed. */
function makeCommands(editor, timeline) {
  const { player, project } = editor;
  const step = (frames) => () => editor.stopAt(player.frame + frames);
  return {
    Cut: {
      angle: ["Change the shot's angle; while playing, cut to it", ["1 … 9", "0"]],
      moreAngles: ["The same for angles 11 to 20", ["Shift+1 … 0"]],
      keep: ["Keep the shot as it is, and clear its doubt", ["Enter"], () => editor.keepShot()],
      addCut: ["Add a cut at the playhead", ["C"], () => editor.addCut()],
      removeCut: ["Remove the nearest cut", ["Delete", "Backspace"], () => editor.removeCut()],
      nudgeBack: ["Move the nearest cut a frame earlier", [","], () => editor.nudgeCut(-1)],
      nudgeOn: ["Move the nearest cut a frame later", ["."], () => editor.nudgeCut(1)],
      shoveBack: ["Move it ten frames earlier", ["<"], () => editor.nudgeCut(-10)],
      shoveOn: ["Move it ten frames later", [">"], () => editor.nudgeCut(10)],
      undo: ["Undo", ["Ctrl+Z"], () => editor.stepHistory(-1)],
      redo: ["Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], () => editor.stepHistory(1)],
      save: ["Save the edit file", ["Ctrl+S"], () => editor.save()],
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
    Pointer: {
      click: ["Choose an angle", ["Click its picture"]],
      lane: ["Choose an angle in the timeline", ["Double-click its lane"]],
      drag: ["Move a cut", ["Drag it"]],
      scroll: ["Scroll the timeline", ["Wheel", "Drag the bottom strip"]],
      pinch: ["Zoom the timeline", ["Ctrl+wheel", "Pinch"]],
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

function bindCommands(editor, timeline) {
  const groups = makeCommands(editor, timeline);
  const commands = Object.assign({}, ...Object.values(groups));
  const actions = new Map(Object.values(commands).flatMap(([, keys, action]) => keys.map((key) => [key, action])));
  listKeys(groups);

  for (const button of document.querySelectorAll("[data-command]")) {
    const [what, [key], action] = commands[button.dataset.command];
    button.title = `${what} (${keyLabel(key)})`;
    button.addEventListener("click", action);
  }
  // A button that took the focus from a click would take Space and Enter with it.
  document.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

  document.addEventListener("keydown", (event) => {
    const pressesButton = event.target.matches("button") && (event.key === " " || event.key === "Enter");
    if (byId("keys").open || event.altKey || pressesButton || editor.dragging) return;
    const camera = editor.project.cameras[angleOfKey(event)];
    const action = camera ? () => editor.chooseAngle(camera) : actions.get(keyName(event));
    if (!action) return;
    event.preventDefault();
    action();
  });
}
