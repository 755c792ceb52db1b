// Select a word by mouse, touch or keyboard, and show its sense in the card. The explorer and
// the report share this. Users' text is only ever set as textContent.
"use strict";

const card = document.getElementById("card");
// The page's senses by key, and the sentence that explains each value of decided_by.
const { senses, reasons } = JSON.parse(document.getElementById("glossary").textContent);
let selectedWord = null;

// No choice of a computer's is shown as 100% sure.
function percent(share) {
  return `${Math.min(99, Math.round(100 * share))}%`;
}

function setText(id, text) {
  const element = document.getElementById(id);
  element.textContent = text ?? "";
  element.hidden = !text;
}

function howSure({ confidence, meaningConfidence }) {
  if (!confidence) return "";
  const ofSense = percent(confidence);
  const ofMeaning = percent(meaningConfidence ?? confidence);
  if (ofMeaning === ofSense) return `${ofSense} confident. `;
  return `${ofMeaning} confident of the meaning, and ${ofSense} of this sense of it. `;
}

function fillCard(word) {
  const { sense: key, reason, second, secondConfidence } = word.dataset;
  const sense = senses[key];
  const isSettled = reason === "correction" || reason === "rule";
  const sureness = isSettled ? "" : howSure(word.dataset);
  const runnerUp = senses[second];
  const runnerUpShare = secondConfidence ? ` (${percent(secondConfidence)})` : "";
  setText("card-word", word.textContent);
  setText("card-class", sense && `${sense.lemma} · ${sense.partOfSpeech} · ${sense.supersense}`);
  setText("card-meaning", sense?.meaning);
  const withoutSense = reason ? "No sense in the dictionary fits here." : "It has no sense of its own.";
  setText("card-definition", sense ? sense.definition : withoutSense);
  setText("card-reason", sureness + (reasons[reason] ?? ""));
  setText("card-second", runnerUp && `Next most likely${runnerUpShare}: ${runnerUp.definition}`);
}

// The card follows the selection and nothing else, so it always describes the marked word.
function selectWord(word) {
  if (word === selectedWord) return;
  selectedWord?.classList.remove("selected");
  selectedWord = word;
  word.classList.add("selected");
  // Each text is one tab stop, and the arrow keys move within it.
  for (const stop of word.closest(".words").querySelectorAll('.word[tabindex="0"]')) {
    stop.tabIndex = -1;
  }
  word.tabIndex = 0;
  fillCard(word);
  card.hidden = false;
  card.scrollTop = 0;
  card.dispatchEvent(new CustomEvent("selected"));
}

function closeCard() {
  if (!selectedWord) return;
  // Focus goes back first, while the word is still selected and so cannot reopen the card.
  selectedWord.focus({ preventScroll: true });
  selectedWord.classList.remove("selected");
  selectedWord = null;
  card.hidden = true;
}

function goToWord(word) {
  selectWord(word);
  word.focus({ preventScroll: true });
  word.scrollIntoView({ block: "nearest" });
}

// In running text, the keys pass over words that have no sense unless Shift is held.
function wordForKey({ key, shiftKey, target: word }, all) {
  const words = all.filter(other => shiftKey || other === word || !other.matches(".text .bare"));
  const position = words.indexOf(word);
  if (key === "ArrowRight") return words[position + 1];
  if (key === "ArrowLeft") return words[position - 1];
  if (key === "Home") return words[0];
  if (key === "End") return words.at(-1);
  if (key === "n") return words.slice(position + 1).find(next => next.matches(".unsure"));
}

function hasModifier(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

for (const text of document.querySelectorAll(".words")) {
  const words = [...text.querySelectorAll(".word")];
  if (words.length) (text.querySelector(".word:not(.bare)") ?? words[0]).tabIndex = 0;
  text.addEventListener("click", event => {
    if (event.target.matches(".word")) goToWord(event.target);
  });
  text.addEventListener("focusin", event => {
    // A press of the mouse waits for its click, or the card could open under the pointer.
    if (event.target.matches(".word:focus-visible")) selectWord(event.target);
  });
  text.addEventListener("mouseover", ({ target }) => {
    if (target.matches(".word")) target.title = senses[target.dataset.sense]?.definition ?? "";
  });
  text.addEventListener("keydown", event => {
    if (!event.target.matches(".word") || hasModifier(event)) return;
    const word = event.key === "Enter" ? event.target : wordForKey(event, words);
    if (word) {
      event.preventDefault();
      goToWord(word);
      if (event.key === "Enter") card.focus();
    }
  });
}

document.getElementById("card-close").addEventListener("click", closeCard);
document.addEventListener("keydown", event => {
  if (event.key === "Escape") closeCard();
});
