"use strict";
// Students' text reaches the page only as text nodes, never as markup.
const { matrices, details, labels, verdicts } = JSON.parse(document.getElementById("data").textContent);
const language = document.documentElement.lang;
const panel = document.getElementById("detail");
const collator = new Intl.Collator(language, { numeric: true, sensitivity: "base" });
const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 2 });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const verdictAt = (row, test) => details[row.cells[test][0]][0];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function pane(title, ...content) {
  const text = content.some(Boolean) ? content : [labels.empty];
  return element("div", "", element("h3", "", title), element("pre", "", ...text));
}

function marked(title, [before, after]) {
  const differing = after.match(/^([^·→¶\n]+|[·→¶]?)/)[0];
  return pane(title, before, element("mark", "", "▸" + differing), after.slice(differing.length));
}

function show(origin, title, verdict, isForReview, ...content) {
  document.querySelector(".picked")?.classList.remove("picked");
  origin.classList.add("picked");
  const close = element("button", "", labels.close);
  close.onclick = () => { panel.hidden = true; };
  const heading = element("h2", "", title + " ", element("b", verdict, isForReview ? labels.review : verdicts[verdict]));
  panel.replaceChildren(close, heading, ...content.filter(Boolean));
  panel.hidden = false;
  for (const mark of panel.querySelectorAll("mark")) {
    const pane = mark.parentNode;
    pane.scrollLeft = mark.offsetLeft - pane.offsetLeft - pane.clientWidth / 2;
  }
}

function showSubmission(origin, row) {
  const blank = labels[row.review ? "in-review" : "no-score"];
  const facts = [row.score === null ? blank : `${labels.score}: ${numbers.format(row.score)}`];
  facts.push(row.language, row.late && labels.late, row.remark);
  const panes = row.example?.map((text, at) => pane(labels[["input", "expected", "got"][at]], text));
  show(origin, row.name, row.verdict, row.review,
    element("p", "", facts.filter(Boolean).join(" · ")),
    row.groups.length && element("p", "", row.groups.join(" · ")),
    row.choice && element("p", "", `${labels.graded}: ${row.choice}`),
    ...row.advice.map((advice) => element("p", "", `${labels.advice}: ${advice}`)),
    row.compiler && pane(labels.compiler, row.compiler),
    panes && element("p", "", labels.counterexample + ":"),
    panes && element("div", "panes", ...panes));
}

function showTest(origin, row, name, [detail, cpu, memory]) {
  const [verdict, message, expected, got, stderr] = details[detail];
  const usage = cpu === null ? "" : `CPU ${numbers.format(cpu)} ms · ${numbers.format(memory / 1024)} MB`;
  show(origin, `${row.name} · ${labels.test} ${name}`, verdict, row.review,
    element("p", "", message),
    element("div", "panes",
      expected && marked(labels.expected, expected),
      got && (expected ? marked(labels.got, got) : pane(labels.got, got.join(""))),
      stderr && pane(labels.stderr, stderr),
      verdict === "CE" && row.compiler && pane(labels.compiler, row.compiler)),
    element("p", "quiet small-print", element("span", "", expected && labels["whitespace-key"]), element("span", "", usage)));
}

function drawRow(row, tests, untroubled) {
  const name = element("th", "", element("button", "", row.name));
  name.scope = "row";
  const blank = row.review ? labels["review-short"] : "–";
  const score = element("td", "score", row.score === null ? blank : numbers.format(row.score));
  const line = element("tr", "", name, score, element("td", row.verdict, row.verdict));
  tests.forEach((_, test) => {
    const verdict = verdictAt(row, test);
    const cell = element("td", verdict + untroubled[test], verdict === "AC" ? "✓" : verdict);
    cell.dataset.test = test;
    line.append(cell);
  });
  line.onclick = ({ target }) => {
    const { test } = target.dataset;
    if (test === undefined) return showSubmission(name, row);
    target.tabIndex = -1;
    target.focus();
    showTest(target, row, tests[test], row.cells[test]);
  };
  return line;
}

function moveWithArrows(event) {
  const cell = event.target.closest("th, td");
  const vertical = event.key === "ArrowUp" || event.key === "ArrowDown";
  if (!cell || !event.key.startsWith("Arrow")) return;
  const step = event.key === "ArrowUp" || event.key === "ArrowLeft" ? "previousSibling" : "nextSibling";
  let next = (vertical ? cell.parentNode : cell)[step];
  while (next && (!next.offsetParent || !(vertical || next.dataset.test))) next = next[step];
  (vertical ? next?.cells[cell.cellIndex] : next)?.click();
  event.preventDefault();
}

function drawMatrix(section, { tests, rows }) {
  const table = section.querySelector("table");
  const [search, onlyFailed] = section.querySelectorAll("input");
  const choice = section.querySelector("select");
  const untroubled = tests.map((_, test) =>
    rows.some((row) => row.tried && verdictAt(row, test) !== "AC") ? "" : " nobody-failed");
  const lines = new Map(rows.map((row) => [row, drawRow(row, tests, untroubled)]));
  const body = element("tbody", "", ...lines.values());

  function header(title, className, compare) {
    const cell = element("th", className, element("button", "", title));
    cell.scope = "col";
    cell.title = title;
    cell.onclick = () => {
      const sign = cell.ariaSort === "ascending" ? -1 : 1;
      table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
      cell.ariaSort = sign > 0 ? "ascending" : "descending";
      body.replaceChildren(...[...rows].sort((a, b) => sign * compare(a, b)).map((row) => lines.get(row)));
    };
    return cell;
  }
  table.append(element("thead", "", element("tr", "",
    header(labels.name, "", (a, b) => collator.compare(a.name, b.name)),
    header(labels.score, "score", (a, b) => (a.score ?? -1) - (b.score ?? -1)),
    header(labels.verdict, "", (a, b) => collator.compare(a.verdict, b.verdict)),
    ...tests.map((name, test) => header(name, "test" + untroubled[test],
      (a, b) => collator.compare(verdictAt(b, test), verdictAt(a, test)))))), body);
  body.onkeydown = moveWithArrows;

  function filter() {
    const wanted = plain(search.value.trim());
    for (const [row, line] of lines) {
      line.hidden = !plain(row.name).includes(wanted) || (choice.value !== "" && choice.value !== row.verdict);
    }
    const shown = [...lines.values()].filter((line) => !line.hidden).length;
    section.querySelector("output").value = `${shown}/${rows.length} ${labels.shown}`;
    table.classList.toggle("only-failed", onlyFailed.checked);
  }
  search.oninput = choice.onchange = onlyFailed.onchange = filter;
  filter();
}

document.querySelectorAll("section").forEach((section, at) => drawMatrix(section, matrices[at]));
document.onkeydown = ({ key }) => { if (key === "Escape") panel.hidden = true; };
