// An edit as the page holds it, to and from the edit file. Neither an edit nor any of its lists is ever changed in place.

/** In the file's order. The cameras come before the last, and the page leaves them alone. */
const EDIT_LISTS = ["shots", "removed", "doubts", "held", "chapters", "transcript"];

/** For each line of a transcript that has no time for each word, the tool's estimates. */
const estimatedWordTimes = new WeakMap();

/** `data` is from review_edit_data(). The edit has the file's lists and `settings`, and the text `before` and `between` them. */
function readEdit({ file: text, wordTimes }) {
  const file = JSON.parse(text);
  for (const [line, times] of Object.entries(wordTimes)) estimatedWordTimes.set(file.transcript[line], times);
  // No user's text can look like a key at this depth, since JSON has no line ends inside a string.
  const start = (key) => text.indexOf(`,\n  "${key}": [`);
  return {
    ...Object.fromEntries(EDIT_LISTS.map((name) => [name, file[name] ?? []])),
    settings: file.settings ?? {},
    before: text.slice(0, start("shots")),
    between: text.slice(start("cameras"), file.transcript ? start("transcript") : text.lastIndexOf("\n}")),
  };
}

function oneLine(value) {
  if (typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `"${key}": ${oneLine(member)}`).join(", ")}}`;
}

const itemText = memoized(oneLine);
const listText = memoized((list) => list.map(itemText).join(",\n    "));

/** Laid out as the tool does it, so that only the changed lines differ. */
function editFileText(edit) {
  const lists = EDIT_LISTS.map((name) => (edit[name].length > 0 ? `,\n  "${name}": [\n    ${listText(edit[name])}\n  ]` : ""));
  const transcript = lists.pop();
  return `${edit.before}${lists.join("")}${edit.between}${transcript}\n}\n`;
}

/** Beyond this, a list is sent whole. */
const MOST_PATCHED_ITEMS = 100;

/** The JSON Patch (RFC 6902) that turns one edit's file into another's. */
function patchBetween(earlier, later) {
  return ["settings", ...EDIT_LISTS].flatMap((name) => {
    const [old, now] = [earlier[name], later[name]];
    if (old === now) return [];
    const whole = { op: "add", path: `/${name}`, value: now };
    // The file leaves an empty list out.
    if (!old.length) return whole;
    const shared = Math.min(old.length, now.length);
    let [head, tail] = [0, 0];
    while (head < shared && old[head] === now[head]) ++head;
    while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) ++tail;
    const [gone, added] = [old, now].map((list) => list.slice(head, list.length - tail));
    if (gone.length + added.length > MOST_PATCHED_ITEMS) return whole;
    return [
      ...gone.map(() => ({ op: "remove", path: `/${name}/${head}` })),
      ...added.map((value, index) => ({ op: "add", path: `/${name}/${head + index}`, value })),
    ];
  });
}
