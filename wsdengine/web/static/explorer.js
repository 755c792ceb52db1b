// What needs the server: a word's alternatives, correcting, and learning. It builds on reader.js.
"use strict";

const corpus = document.body.dataset.corpus;

function address(path, parameters) {
  return `${path}?${new URLSearchParams({ corpus, ...parameters })}`;
}

async function ask(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The explorer does not answer. Start `wsdengine serve` again.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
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
  }
}

function placeOf(element) {
  const { document } = element.closest("[data-document]").dataset;
  return { document, start_char: Number(element.dataset.start) };
}

function correct(element, word, sense) {
  // With the word, the server refuses the correction if the text has changed since.
  return post("correct", { corrections: [{ ...placeOf(element), word, sense }] });
}

// The card

const choices = document.getElementById("card-choices");
const cardStatus = document.getElementById("card-status");

// The word that the card's buttons were made for. They act on no other.
let wordOfChoices = null;

async function loadChoices(word) {
  const html = await (await ask(address("/card/choices", placeOf(word)))).text();
  // An answer for a word that is no longer selected is dropped.
  if (word === selectedWord) {
    choices.innerHTML = html; // The server escaped this.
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

async function refreshWord(word) {
  const place = placeOf(word);
  const url = address("/card/word", place);
  const fresh = await (await ask(url)).json();
  Object.assign(senses, fresh.senses);
  for (const [name, value] of Object.entries(fresh.attributes)) {
    if (name === "tabindex") continue; // The text's tab stop stays where reader.js put it.
    if (value === null) word.removeAttribute(name);
    else word.setAttribute(name, value);
  }
  const label = word.closest(".lines tr")?.querySelector(".sense");
  if (label) label.textContent = senses[word.dataset.sense]?.synset ?? "no sense";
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
  cardStatus.textContent = "";
  // The pause spares the server while an arrow key is held down.
  clearTimeout(choicesTimer);
  choicesTimer = setTimeout(() => reportingOnCard(word, () => loadChoices(word)), 80);
});

choices.addEventListener("click", event => {
  const sense = event.target.closest("button[data-choice]")?.dataset.choice;
  const word = wordOfChoices;
  if (!sense) return;
  reportingOnCard(word, async () => {
    await correct(word, word.dataset.word ?? word.textContent, sense);
    await refreshWord(word);
    return sense === "undo" ? "The correction is undone." : "Saved.";
  });
});

// The review queue

for (const question of document.querySelectorAll(".question")) {
  question.addEventListener("click", event => {
    const button = event.target.closest("button[data-choice]");
    if (!button) return;
    const isUndo = button.dataset.choice === "undo";
    reporting(question.querySelector("[role=status]"), async () => {
      await correct(question, question.dataset.word, button.dataset.choice);
      question.classList.toggle("answered", !isUndo);
      question.querySelector("[data-choice=undo]").hidden = isUndo;
      for (const other of question.querySelectorAll("[aria-pressed]")) {
        other.setAttribute("aria-pressed", other === button);
      }
      // Only the keyboard moves on by itself. A page must not scroll under a finger.
      const isKeyboard = event.detail === 0;
      if (isUndo) question.focus();
      else if (isKeyboard) question.nextElementSibling?.focus();
      return isUndo ? "" : "Saved.";
    });
  });
}

document.getElementById("learn")?.addEventListener("click", async ({ target }) => {
  const status = document.getElementById("learn-status");
  target.disabled = true;
  status.textContent = "Learning…";
  await reporting(status, async () => {
    const learned = await post("learn", {});
    const changed = learned.rows_changed.toLocaleString("en");
    return `Learned. Words that changed their sense: ${changed}. Reload for a fresh queue.`;
  });
  target.disabled = false;
});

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
