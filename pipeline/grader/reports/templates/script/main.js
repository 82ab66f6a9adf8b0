// Shows the view that the address names, and takes the focus there.
// A list has: title, href, matches(address), section, and draw(), which fills the section and
// returns its grid, if it has one. It is drawn when it is first wanted.
const resultSection = document.getElementById("result");
const pageTitle = document.title;
const lists = [
  ...exercises.map(exerciseList),
  { title: words.class, href: "#", matches: () => true, section: element("section", { id: "class" }), draw: drawClass },
];
const tabOrder = [lists.at(-1), ...lists.slice(0, -1)];
const drawn = new Map(); // the grid of each list that is drawn
let lastList = null; // { at, hash }: where the result was opened from; Back finds it in history.state

function exerciseList({ key, name, heading, comparison }, exercise) {
  return {
    title: name, href: href({ exercise: key }), matches: (address) => address.exercise === key,
    section: element("section", { class: "exercise" }),
    draw(section) {
      const grid = exerciseGrid(exercise);
      section.replaceChildren(drawHeading(heading, comparison), drawExerciseCharts(grid, exercise), ...drawInsights(exercise), grid.element);
      return grid;
    },
  };
}

function drawClass(section) {
  const grid = classGrid(words.class);
  section.replaceChildren(drawOverview(data.overview), drawClassCharts(grid), grid.element);
  return grid;
}

function drawOverview({ opening, findings }) {
  return element("div", { id: "overview" }, drawHeading(words.class, opening), findings.map(({ heading, lines, isOpen, isUrgent }) => (
    element("details", { class: isUrgent ? "finding urgent" : "finding", open: isOpen },
      element("summary", {}, heading),
      element("ul", {}, lines.map((line) => element("li", {}, line)))))));
}

function drawHeading(title, remark) {
  return element("h2", { tabindex: -1 }, `${title} `, element("span", { class: "quiet" }, remark));
}

// Return the parts of the view of one result, pair or mistake; or nothing, if a list is wanted.
function drawDetail(address, student, exercise) {
  const mistake = exercises[exercise].mistakes[address.mistake - 1];
  if (mistake) return drawHandout(mistake, exercise, backHref());
  const pair = student && pairOf(exercise, student, address.with);
  if (pair) return drawPair(pair, exercise, backHref());
  return student && drawResult(student, exercise, address.test, backHref());
}

function route(event) {
  const address = currentAddress();
  const exercise = exercises.findIndex(({ key }) => key === address.exercise);
  const student = exercise >= 0 && students.find(({ name }) => name === address.student);
  const left = document.querySelector("main > section:not([hidden])");
  const wasInStrip = Boolean(document.activeElement?.closest(".strip"));
  const wasInChart = Boolean(document.activeElement?.closest(".cards"));
  if (event && left !== resultSection) {
    lastList = { at: lists.findIndex(({ section }) => section === left), hash: new URL(event.oldURL).hash || "#" };
  }
  if (student) history.replaceState((lastList = history.state ?? lastList), "");

  const detail = exercise >= 0 && drawDetail(address, student, exercise);
  const list = detail ? null : lists.find((each) => each.matches(address));
  const section = list?.section ?? resultSection;
  const isNew = list && !drawn.has(list);
  if (detail) section.replaceChildren(...detail);
  else if (isNew) drawn.set(list, list.draw(section));
  drawn.get(list)?.apply(address);
  if (event && isNew) drawn.get(list)?.showTopFirst();
  for (const each of document.querySelectorAll("main > section")) each.hidden = each !== section;
  drawTabs(list);
  document.title = [student?.name, exercises[exercise]?.name, pageTitle].filter(Boolean).join(" · ");

  const shownTest = section.querySelector(".strip [aria-current]");
  if (shownTest) shownTest.parentNode.scrollTop = shownTest.offsetTop - shownTest.offsetHeight;

  const isBack = left === resultSection && list === lists[lastList?.at];
  const isNarrowed = wasInChart && left === section;
  if (event && shownTest && wasInStrip) shownTest.focus();
  else if (event && drawn.get(list) && (isBack || isNarrowed)) drawn.get(list).focus();
  else if (event && (left !== section || detail)) {
    section.querySelector("h2").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  dispatchEvent(new CustomEvent("routed", { detail: { student: !address.with && student, exercise } }));
}

function drawTabs(current) {
  const views = document.getElementById("views");
  if (!views.children.length) views.append(...tabOrder.map((list) => element("a", { href: list.href })));
  tabOrder.forEach((list, at) => {
    views.children[at].textContent = list.title;
    views.children[at].ariaCurrent = list === current ? "page" : null;
  });
}

function backHref() {
  return lastList?.hash ?? href({ exercise: currentAddress().exercise });
}

function preparePaper() {
  for (const [list, grid] of drawn) if (!list.section.hidden) grid?.drawSheets();
  for (const finding of document.querySelectorAll("details")) finding.open = true;
}

function goBack({ key, target }) {
  if (key === "Escape" && !resultSection.hidden && !target.closest("textarea")) location.hash = backHref();
}

function start() {
  takeGrades(data.grades);
  resultSection.before(...tabOrder.map(({ section }) => section));
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  addEventListener("keydown", goBack);
  addEventListener("beforeprint", preparePaper);
  matchMedia("print").onchange = ({ matches }) => { if (matches) preparePaper(); };
  route();
}
