// Puts the page together.

const tabs = [...document.querySelectorAll("[role=tab]")];

function showPanel(id) {
  for (const tab of tabs) {
    const panel = byId(tab.getAttribute("aria-controls"));
    tab.ariaSelected = panel.id === id;
    panel.hidden = panel.id !== id;
  }
  editor.redraw();
}

const editor = new Editor(new Project(JSON.parse(byId("data").textContent)));
const text = new TextEditor(editor);
const views = {
  monitors: new Monitors(editor),
  cropEditor: new CropEditor(editor),
  inspector: new Inspector(editor),
  transcript: new Transcript(editor, text),
  shots: new ShotList(editor),
  chapters: new ChapterList(editor),
  timeline: new Timeline(editor),
};
editor.attach(...Object.values(views));
for (const tab of tabs) tab.addEventListener("click", () => showPanel(tab.getAttribute("aria-controls")));
showPanel(editor.narration.lines.length > 0 ? "transcript-panel" : "shots");
bindCommands({ editor, text, ...views, ...(editor.project.tool && { exporter: new Exporter(editor), recutter: new Recutter(editor) }) });
if (editor.history.canUndo) notify("Your changes from last time are back. Undo returns to the exported edit.", 8);

// A private window forgets its storage when it closes.
window.addEventListener("beforeunload", (event) => {
  if (editor.store.unsaved) event.preventDefault();
});
