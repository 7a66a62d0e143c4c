const byId = (id) => document.getElementById(id);
const { plan, page, pages, questions } = JSON.parse(byId("data").textContent);
const STORAGE_KEY = `sav-votes-${plan}-${page}`;
const NAME_KEY = "sav-votes-name";
const ANSWER_OF_KEY = { 1: "first", 2: "second", 0: "unsure" };

let name = "";
/** By question; null until it is answered. */
let answers = questions.map(() => null);
/** One past the last question is the closing screen. */
let current = 0;

const firstOpen = () => (answers.includes(null) ? answers.indexOf(null) : questions.length);

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    byId("notice").textContent = "This browser cannot keep your answers. Save them before you close the page.";
  }
}

/** Each person has their own, since several may share a browser. */
function takeUp(newName) {
  name = newName;
  answers = questions.map(() => null);
  withStorage((storage) => {
    storage.setItem(NAME_KEY, name);
    answers = JSON.parse(storage.getItem(`${STORAGE_KEY}-${name}`)) ?? answers;
  });
  show(firstOpen());
}

function show(index) {
  current = Math.min(Math.max(index, 0), questions.length);
  const question = questions[current];
  const answered = answers.filter(Boolean).length;
  byId("progress").value = answered / questions.length;
  byId("count").textContent = `${answered} of ${questions.length} answered`;
  byId("question").hidden = !question;
  byId("end").hidden = Boolean(question);
  const player = (src) => Object.assign(document.createElement("video"), { src, autoplay: true, loop: true, muted: true, playsInline: true });
  // A browser allows few players at once, and is slow to drop those that have left the page.
  for (const video of byId("clips").children) {
    video.removeAttribute("src");
    video.load();
  }
  byId("clips").replaceChildren(...(question?.clips ?? []).map(player));
  if (!question) return;
  byId("description").textContent = question.description;
  byId("position").textContent = `Question ${current + 1}`;
  byId("back").disabled = current === 0;
  byId("forward").disabled = answers[current] === null;
  for (const button of byId("choices").children) button.ariaPressed = button.dataset.answer === answers[current];
}

function answer(choice) {
  if (current === questions.length) return;
  answers[current] = choice;
  withStorage((storage) => storage.setItem(`${STORAGE_KEY}-${name}`, JSON.stringify(answers)));
  show(current + 1);
}

function step(by) {
  if (current + by >= 0 && current + by <= firstOpen()) show(current + by);
}

function save() {
  const votes = { format: "sav-votes", version: 1, plan, page, name, saved_ms: Date.now(), answers };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(votes)], { type: "application/json" }));
  link.download = `votes-${page}-${name.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  link.click();
  byId("notice").textContent = `${link.download} is in your downloads.`;
}

document.body.className = questions[0].clips.length === 1 ? "one-clip" : "two-clips";
byId("page").textContent = `Page ${page} of ${pages}`;
for (const button of byId("choices").children) button.addEventListener("click", () => answer(button.dataset.answer));
byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));
byId("save").addEventListener("click", save);
byId("help").addEventListener("click", () => byId("instructions").showModal());
byId("instructions").addEventListener("close", () => {
  const typed = byId("name").value.trim();
  if (!typed) byId("instructions").showModal();
  else if (typed !== name) takeUp(typed);
});

document.addEventListener("keydown", (event) => {
  if (byId("instructions").open || !name || event.altKey || event.repeat) return;
  const command = event.ctrlKey || event.metaKey;
  // By the key's place, since some keyboards have other characters on the number row.
  const choice = ANSWER_OF_KEY[/^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1]];
  if (command && event.key === "s") save();
  else if (command) return;
  else if (choice) answer(choice);
  else if (event.key === "ArrowLeft" || event.key === "Backspace") step(-1);
  else if (event.key === "ArrowRight") step(1);
  else return;
  event.preventDefault();
});

withStorage((storage) => (byId("name").value = storage.getItem(NAME_KEY) ?? ""));
if (byId("name").value) takeUp(byId("name").value);
if (!answers.some(Boolean)) byId("instructions").showModal();
