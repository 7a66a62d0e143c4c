// Small tools that every other file uses.

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const percent = (share) => `${Math.round(100 * share)}%`;
const capitalised = (text) => text.replace(/^./u, (letter) => letter.toUpperCase());
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Remembers the result for each object that `work` is given first. Its other arguments must follow from that one. */
function memoized(work) {
  const results = new WeakMap();
  return (key, ...rest) => results.get(key) ?? results.set(key, work(key, ...rest)).get(key);
}

/** Strings among `children` become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** The user's own words, which may run from right to left. */
function userText(tag, className, text) {
  return Object.assign(element(tag, className, text), { dir: "auto" });
}

function actionButton(className, label, title, action) {
  const made = Object.assign(element("button", className, label), { title });
  made.addEventListener("click", action);
  return made;
}

/** Leaves the page alone when nothing changes, so that it may be called on every frame. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** The index of the last of the ordered `items` whose key is at most `value`, or -1. */
function lastAtOrBefore(items, value, key = (item) => item) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Scrolls `list` if the row is not wholly in sight. */
function revealRow(list, top, height) {
  if (top >= list.scrollTop && top + height <= list.scrollTop + list.clientHeight) return;
  list.scrollTop = top - list.clientHeight / 3;
}

/** Calls `commit` once, when the field loses the keyboard. Enter leaves it, and Escape puts its text back first. */
function commitOnLeaving(field, commit) {
  const earlier = field.value;
  field.onkeydown = (event) => {
    if (event.key === "Escape") field.value = earlier;
    if (event.key === "Enter" && !event.isComposing) field.blur();
  };
  field.addEventListener("blur", () => commit(field.value), { once: true });
}

let noticeTimer;

/** Shows a message over the programme monitor. */
function notify(message, seconds = 4) {
  byId("notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), 1000 * seconds);
}
