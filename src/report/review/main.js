// Puts the page together.

function bindTabs(editor) {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const select = (chosen) => {
    for (const tab of tabs) {
      tab.ariaSelected = tab === chosen;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    editor.redraw();
  };
  for (const tab of tabs) tab.addEventListener("click", () => select(tab));
  select(tabs[editor.project.transcript.length > 0 ? 0 : 1]);
}

const editor = new Editor(new Project(JSON.parse(byId("data").textContent)));
const timeline = new Timeline(editor);
editor.attach(new Monitors(editor), new Inspector(editor), new Transcript(editor), new ShotList(editor), timeline);
bindTabs(editor);
bindCommands(editor, timeline);
if (editor.history.canUndo) notify("Your changes from last time are back. Undo returns to the exported edit.", 8);

// A private window forgets its storage when it closes.
window.addEventListener("beforeunload", (event) => {
  if (editor.history.unsaved) event.preventDefault();
});
