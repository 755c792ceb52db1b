// Look a word up in the report, from the index that the file carries. It builds on reader.js.
"use strict";

// Each entry is a lemma with one part of speech: its forms, and its meanings, commonest first.
const entries = JSON.parse(document.getElementById("index").textContent);
// How often each spelling that never has a sense is written.
const otherWords = new Map(Object.entries(JSON.parse(document.getElementById("other-words").textContent)));
const answers = document.getElementById("answers");
const query = document.getElementById("query");

function copyOf(templateId, texts) {
  const copy = document.getElementById(templateId).content.cloneNode(true);
  for (const [selector, text] of Object.entries(texts)) {
    copy.querySelector(selector).textContent = text ?? "";
  }
  return copy;
}

function counted(count, noun = "use") {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function senseRow([uses, name, definition, example]) {
  const [left, word, right, source] = example ?? [];
  const row = copyOf("sense-row", {
    ".uses": counted(uses),
    ".definition": definition,
    ".name": name,
    ".left": left,
    ".example b": word,
    ".right": right,
    cite: source,
  });
  row.querySelector(".example").hidden = !example;
  return row;
}

function meaningRows([uses, name, ofMeaning], total) {
  const row = copyOf("meaning-row", {
    ".percent": uses < total / 200 ? "<1%" : `${Math.round((100 * uses) / total)}%`,
    ".uses": counted(uses),
    ".meaning": name,
  });
  row.querySelector("rect").setAttribute("width", `${(100 * uses) / total}%`);
  return [row, ...ofMeaning.map(senseRow)];
}

function usesOf(meanings) {
  return meanings.reduce((sum, [uses]) => sum + uses, 0);
}

function entryTable([lemma, partOfSpeech, , meanings]) {
  const total = usesOf(meanings);
  const table = copyOf("entry", { b: lemma, ".tag": partOfSpeech });
  table.querySelector("tbody").append(...meanings.flatMap(one => meaningRows(one, total)));
  return table;
}

function lookUp() {
  const typed = query.value.trim().toLowerCase().replace(/[\s_]+/g, " ");
  const word = typed.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
  const isMeant = spelling => spelling === word || spelling === typed;
  const matches = entries.filter(([lemma, , forms]) => isMeant(lemma) || forms.some(isMeant));
  matches.sort((first, second) => usesOf(second[3]) - usesOf(first[3]));
  answers.replaceChildren(...matches.map(entryTable));
  if (word && !matches.length) answers.textContent = withoutSense(word);
}

function withoutSense(word) {
  const times = otherWords.get(word);
  if (times) {
    const written = counted(times, "time");
    return `“${word}” is written ${written}, and has no sense of its own. Names, words such as “the”, and parts of a phrase get none.`;
  }
  const known = new Set([...entries.map(([lemma]) => lemma), ...otherWords.keys()]);
  const near = [...known].filter(other => other.startsWith(word) || isOneSlipApart(word, other));
  const hint = near.length ? ` Did you mean ${near.slice(0, 8).join(", ")}?` : "";
  return `No word “${word}” has a sense in these documents.${hint}`;
}

// A slip is a letter that is wrong, missing or extra, or two that are swapped.
function isOneSlipApart(typed, word) {
  let same = 0;
  while (same < typed.length && typed[same] === word[same]) same++;
  const [rest, wanted] = [typed.slice(same), word.slice(same)];
  const swapped = rest.charAt(1) + rest.charAt(0) + rest.slice(2);
  return [rest.slice(1), swapped].includes(wanted) || [rest, rest.slice(1)].includes(wanted.slice(1));
}

// The word that the reader left the text at, to look it up.
let wordLeftAt = null;
const backToText = document.getElementById("back-to-text");

backToText.addEventListener("click", () => {
  backToText.hidden = true;
  wordLeftAt.scrollIntoView({ block: "center" });
  goToWord(wordLeftAt);
});

query.addEventListener("input", lookUp);
document.getElementById("card-look-up").addEventListener("click", () => {
  query.value = senses[selectedWord.dataset.sense]?.lemma ?? selectedWord.textContent;
  wordLeftAt = selectedWord;
  backToText.hidden = false;
  closeCard();
  lookUp();
  query.focus();
});
