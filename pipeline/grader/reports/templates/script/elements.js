"use strict";
// Loads the page's data, and draws the elements that every view is made of.
// Students' text reaches the page only as text nodes and attribute values, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const { words, verdicts, exercises, students } = data;
const language = document.documentElement.lang;
const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 2, useGrouping: false });
const TALL = 25; // lines, above which a text scrolls

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) made.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

function cellOf(submission, test) {
  const [verdict, explanation, cpu, memory, file, line] = submission.cells[test];
  return { verdict, explanation, cpu, memory, crash: { file, line } };
}

const toneOf = (submission) => (submission.review ? "review" : submission.verdict);
const markOf = (verdict) => (verdict === "AC" ? "✓" : verdict);
const titleOf = (test) => (test.hidden ? `${test.name} (${words.hidden})` : test.name);

function scoreOf(submission) {
  if (submission.review) return words.review;
  return submission.score === null ? "–" : numbers.format(submission.score);
}

function drawBlock([kind, title, text, marked, rest]) {
  if (kind === "heading") return element("h3", {}, title);
  if (kind === "aside") return element("p", { class: "quiet" }, text);
  if (kind === "line") return element("p", {}, title && element("b", {}, `${title}: `), text);
  const tabindex = text.split("\n").length > TALL && 0;
  return element("figure", { class: kind },
    element("figcaption", {}, title),
    element("pre", { tabindex }, text, marked && element("mark", {}, marked), rest));
}

function drawExplanation(place) {
  const blocks = data.explanations[place].map((each) => drawBlock(data.blocks[each]));
  return blocks.length ? element("div", { class: "blocks" }, blocks) : null;
}

// `toneOfLine` is given each line's number, and may name a class for it.
function drawSource({ text, styles }, toneOfLine) {
  const characters = Array.from(text.replace(/\n+$/, "")); // lengths are in code points
  const lines = [element("span", {})];
  let at = 0;
  for (const [, length, style] of `${styles}${characters.length}_`.matchAll(/(\d+)(\D)/g)) {
    const pieces = characters.slice(at, (at += Number(length))).join("").split("\n");
    pieces.forEach((piece, index) => {
      if (index) lines.push(element("span", {}));
      if (piece) lines.at(-1).append(style === "_" ? piece : element("span", { class: style }, piece));
    });
  }
  lines.forEach((line, at) => { if (toneOfLine(at + 1)) line.className = toneOfLine(at + 1); });
  return element("pre", { class: "source" }, lines);
}
