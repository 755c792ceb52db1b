// What needs the server: a word's alternatives, correcting, and learning. It builds on reader.js.
"use strict";

const corpus = document.body.dataset.corpus;

// It carries the page's filter on, as every link does.
function address(path, parameters) {
  const query = new URLSearchParams({ corpus, ...parameters });
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name === "where" || name === "min_confidence") query.append(name, value);
  }
  return `${path}?${query}`;
}

async function ask(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The explorer does not answer. Check that it is still running.");
  });
  if (!response.ok) throw new Error((await response.json()).plain);
  return response;
}

async function post(name, body) {
  const response = await ask(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ corpus, ...body }),
  });
  return response.json();
}

// Runs `work`, and shows any message that it returns, or its error, in a status line.
async function reporting(status, work) {
  status.classList.remove("fault");
  try {
    const message = await work();
    if (message !== undefined) status.textContent = message;
  } catch (error) {
    status.textContent = error.message;
    status.classList.add("fault");
    status.scrollIntoView({ block: "nearest" });
  }
}

function placeOf(element) {
  const { document } = element.closest("[data-document]").dataset;
  return { document, start_char: Number(element.dataset.start) };
}

async function correct(element, { start, word }, sense) {
  // With the word, the server refuses the correction if the text has changed since.
  const correction = { ...placeOf(element), start_char: Number(start), word, sense };
  try {
    await post("correct", { corrections: [correction] });
  } catch (error) {
    throw new Error(`Not saved. ${error.message}`);
  }
}

// A page that Back brings out of the browser's memory would show old choices and old counts.
window.addEventListener("pageshow", event => {
  if (event.persisted) location.reload();
});

// The card

const choices = document.getElementById("card-choices");
const actions = document.getElementById("card-actions");
const cardStatus = document.getElementById("card-status");

// The word that the card's buttons were made for. They act on no other.
let wordOfChoices = null;

async function loadChoices(word) {
  const html = await (await ask(address("/card/choices", placeOf(word)))).text();
  // An answer for a word that is no longer selected is dropped.
  if (word === selectedWord) {
    choices.innerHTML = html; // The server escaped this.
    actions.replaceChildren(...choices.querySelectorAll(".actions"));
    wordOfChoices = word;
  }
}

// An answer can come after another word was selected, and must not seem to be about that word.
function reportingOnCard(word, work) {
  return reporting(cardStatus, async () => {
    const message = await work().catch(error => {
      throw word === selectedWord ? error : new Error(`“${word.textContent}”: ${error.message}`);
    });
    return word === selectedWord ? message : undefined;
  });
}

// `start` is where the corrected words begin, which may be a part of `word` or a phrase around it.
async function refreshWord(word, start) {
  const line = word.closest(".lines tr");
  const place = { ...placeOf(word), ...(line ? {} : { start_char: start }) };
  const fresh = await (await ask(address("/card/word", place))).json();
  if (!line && (fresh.word !== word.textContent || start !== word.dataset.start)) {
    // The text now divides into other words, so the page is drawn again around this one.
    location.replace(address("/document", { document: place.document, at: start }));
    return;
  }
  if (line && fresh.word && fresh.word !== word.textContent) {
    // The example's bold text is more or less than the words that now have the sense.
    location.reload();
    return;
  }
  Object.assign(senses, fresh.senses);
  for (const [name, value] of Object.entries(fresh.attributes)) {
    // The word keeps its place, and the text's tab stop stays where reader.js put it.
    if (name === "tabindex" || name === "data-start") continue;
    if (value === null) word.removeAttribute(name);
    else word.setAttribute(name, value);
  }
  if (line) line.querySelector(".sense").textContent = senses[word.dataset.sense]?.meaning ?? "no sense";
  if (word === selectedWord) {
    word.classList.add("selected");
    word.focus({ preventScroll: true });
    fillCard(word);
    await loadChoices(word);
  }
}

let choicesTimer;
card.addEventListener("selected", () => {
  const word = selectedWord;
  choices.replaceChildren();
  actions.replaceChildren();
  cardStatus.textContent = "";
  // The pause spares the server while an arrow key is held down.
  clearTimeout(choicesTimer);
  choicesTimer = setTimeout(() => reportingOnCard(word, () => loadChoices(word)), 80);
});

card.addEventListener("click", event => {
  const button = event.target.closest("button[data-choice]");
  const word = wordOfChoices;
  if (!button) return;
  const sense = button.dataset.choice;
  reportingOnCard(word, async () => {
    await correct(word, button.dataset, sense);
    await refreshWord(word, button.dataset.start);
    return sense === "undo" ? "The correction is undone." : "Saved.";
  });
});

// The questions of a review or an audit

for (const question of document.querySelectorAll(".question")) {
  question.addEventListener("click", event => {
    const button = event.target.closest("button[data-choice]");
    if (!button) return;
    const isUndo = button.dataset.choice === "undo";
    reporting(question.querySelector("[role=status]"), async () => {
      await correct(question, question.dataset, button.dataset.choice);
      question.classList.toggle("answered", !isUndo);
      question.querySelector("[data-choice=undo]").hidden = isUndo;
      for (const other of question.querySelectorAll("[aria-pressed]")) {
        other.setAttribute("aria-pressed", other === button);
      }
      const left = document.querySelectorAll(".question:not(.answered)").length;
      document.querySelector("#countdown b").textContent = left;
      // Only the keyboard moves on by itself. A page must not scroll under a finger.
      const isKeyboard = event.detail === 0;
      if (isUndo) question.focus();
      else if (!left) document.querySelector("#queue-end :is(button, a)").focus();
      else if (isKeyboard) question.nextElementSibling?.focus();
      return isUndo ? "" : "Saved.";
    });
  });
}

// Buttons that change something and then show the result: Learn, Undo, and drawing a sample.
for (const button of document.querySelectorAll("button[data-post]")) {
  button.addEventListener("click", async () => {
    const status = button.nextElementSibling;
    button.disabled = true;
    status.textContent = button.dataset.waiting;
    await reporting(status, async () => {
      await post(button.dataset.post, JSON.parse(button.dataset.body));
      if (button.dataset.next) location.assign(button.dataset.next);
      else location.reload();
    });
    button.disabled = false;
  });
}

// A key presses the button that shows it, in the focused question or else in the card.
document.addEventListener("keydown", event => {
  if (hasModifier(event) || event.repeat || event.target.matches("input, select")) return;
  const isOnWord = event.target === selectedWord || card.contains(event.target);
  const scope = event.target.closest(".question") ?? (isOnWord ? card : null);
  const buttons = [...(scope?.querySelectorAll("button[data-key]:not([hidden])") ?? [])];
  buttons.find(button => button.dataset.key === event.key)?.click();
});

// A link can name a word, as those from concordance lines do.
const linkedWord = document.querySelector(".word[data-linked]");
if (linkedWord) {
  linkedWord.scrollIntoView({ block: "center" });
  goToWord(linkedWord);
}
