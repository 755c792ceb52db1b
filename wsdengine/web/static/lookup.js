// Look a word up in the report, from the index that the file carries. It builds on reader.js.
"use strict";

// Each entry is a lemma with one part of speech: its forms, and its meanings, commonest first.
const entries = JSON.parse(document.getElementById("index").textContent);
const answers = document.getElementById("answers");
const query = document.getElementById("query");

function copyOf(templateId, texts) {
  const copy = document.getElementById(templateId).content.cloneNode(true);
  for (const [selector, text] of Object.entries(texts)) {
    copy.querySelector(selector).textContent = text ?? "";
  }
  return copy;
}

function counted(uses) {
  return `${uses.toLocaleString("en")} ${uses === 1 ? "use" : "uses"}`;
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

function entryTable([lemma, partOfSpeech, , meanings]) {
  const total = meanings.reduce((sum, [uses]) => sum + uses, 0);
  const table = copyOf("entry", { b: lemma, ".tag": partOfSpeech });
  table.querySelector("tbody").append(...meanings.flatMap(one => meaningRows(one, total)));
  return table;
}

function lookUp() {
  const word = query.value.trim().toLowerCase().replace(/[\s_]+/g, " ");
  const matches = entries.filter(([lemma, , forms]) => lemma === word || forms.includes(word));
  answers.replaceChildren(...matches.map(entryTable));
  if (word && !matches.length) {
    const near = new Set(entries.map(([lemma]) => lemma).filter(lemma => lemma.startsWith(word)));
    const hint = near.size ? ` Words that begin so: ${[...near].slice(0, 8).join(", ")}.` : "";
    answers.textContent = `No word “${word}” has a sense in these documents.${hint}`;
  }
}

query.addEventListener("input", lookUp);
document.getElementById("card-look-up").addEventListener("click", () => {
  query.value = senses[selectedWord.dataset.sense]?.lemma ?? selectedWord.textContent;
  closeCard();
  lookUp();
  query.focus();
});
