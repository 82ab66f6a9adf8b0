"use strict";
// Loads the page's data, and draws the elements that every view is made of.
// Students' text reaches the page only as text nodes and attribute values, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const { words, verdicts, exercises, students } = data;
const language = document.documentElement.lang;
const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 2, useGrouping: false });
const TALL = 25; // lines, above which a text scrolls
const DELIMITED = /([\ue000-\ue002])(.*?)\1/s; // as reports/markup.py writes code, gutters and links
const BY_DELIMITER = {
  "\ue000": (text) => element("code", {}, text),
  "\ue001": (text) => element("span", { class: "gutter" }, text),
  "\ue002"(text) {
    const [, student, exercise, name] = text.match(/(\d+) (\d+) (.*)/s);
    return element("a", { href: resultHref(students[student], exercise) }, name);
  },
};

// Copy the grades of some students, which are given by their indexes, into `students`.
function takeGrades(grades) {
  for (const [at, { submissions, ...own }] of Object.entries(grades)) {
    Object.assign(students[at], own);
    submissions.forEach((each, exercise) => Object.assign(students[at].submissions[exercise], each));
  }
}

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) made.setAttribute(name, String(value).replaceAll("\ue000", ""));
  }
  for (const child of children.flat(2)) if (child) made.append(...(typeof child === "string" ? drawText(child) : [child]));
  return made;
}

function button(title, onclick, attributes = {}) {
  return Object.assign(element("button", { type: "button", ...attributes }, title), { onclick });
}

const afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

function drawText(text) {
  const [first, ...rest] = text.split(DELIMITED);
  const nodes = [first];
  for (let at = 0; at < rest.length; at += 3) nodes.push(BY_DELIMITER[rest[at]](rest[at + 1]), rest[at + 2]);
  return nodes;
}

function cellOf(submission, test) {
  const [verdict, explanation, cpu, memory, file, line] = submission.cells[test];
  return { verdict, explanation, cpu, memory, crash: { file, line } };
}

const toneOf = (submission) => (submission.review ? "review" : submission.verdict);
const symbolOf = (verdict) => (verdict === "AC" ? "✓" : verdict);

function titleOf(test) {
  const remarks = [test.hidden && words.hidden, test.doubt && words.doubtful].filter(Boolean);
  return remarks.length ? `${test.name} (${remarks.join(", ")})` : test.name;
}

function scoreOf(submission) {
  if (submission.review) return words.review;
  return submission.score === null ? "–" : numbers.format(submission.score);
}

function drawBlock([kind, title, text, marked, rest]) {
  if (kind === "heading") return element("h3", {}, title);
  if (kind === "aside") return element("p", { class: "quiet" }, text);
  if (kind === "line") return element("p", {}, title && element("b", {}, `${title}: `), text);
  if (kind === "diff") {
    const lines = text.split("\n").map((line) => element("span", { "data-sign": line[0] }, line));
    return element("figure", {}, element("figcaption", {}, title), element("pre", { class: "diff", tabindex: 0 }, lines));
  }
  const tabindex = text.split("\n").length > TALL && 0;
  return element("figure", { class: kind },
    element("figcaption", {}, title),
    element("pre", { tabindex }, text, marked && element("mark", {}, marked), rest));
}

const drawBlocks = (blocks) => blocks.length > 0 && element("div", { class: "blocks" }, blocks.map(drawBlock));
const drawExplanation = (place) => drawBlocks(data.explanations[place].map((each) => data.blocks[each]));
const drawBack = (href) => element("p", { class: "on-screen" }, element("a", { href }, `← ${words.back}`));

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
