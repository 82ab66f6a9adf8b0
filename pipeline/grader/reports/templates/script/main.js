// Shows the view that the address names, and takes the focus there.
const listSections = [document.getElementById("class"), ...document.querySelectorAll(".exercise")];
const resultSection = document.getElementById("result");
const tabs = [...document.getElementById("views").children];
const pageTitle = document.title;
const grids = new Map(); // by section; each is drawn when it is first wanted
let lastList = null; // { at, hash }: where the result was opened from; Back finds it in history.state

function showList(section, exercise, address) {
  if (!grids.has(section)) {
    grids.set(section, exercise < 0 ? classGrid(tabs[0].textContent) : exerciseGrid(exercise));
    if (exercise >= 0) section.append(...drawRevealed(exercise));
    section.append(grids.get(section).element);
  }
  grids.get(section).apply(address);
}

function route(event) {
  const address = currentAddress();
  const exercise = exercises.findIndex(({ key }) => key === address.exercise);
  const student = exercise >= 0 && students.find(({ name }) => name === address.student);
  const section = student ? resultSection : listSections[exercise + 1];
  const left = document.querySelector("main > section:not([hidden])");
  const wasInStrip = Boolean(document.activeElement?.closest(".strip"));
  if (event && left !== resultSection) lastList = { at: listSections.indexOf(left), hash: new URL(event.oldURL).hash || "#" };
  if (student) history.replaceState((lastList = history.state ?? lastList), "");

  const pair = student && pairOf(exercise, student, address.with);
  if (pair) section.replaceChildren(...drawPair(pair, exercise, backHref()));
  else if (student) section.replaceChildren(...drawResult(student, exercise, address.test, backHref()));
  else showList(section, exercise, address);
  for (const each of [...listSections, resultSection]) each.hidden = each !== section;
  tabs.forEach((tab, at) => (listSections[at] === section ? tab.setAttribute("aria-current", "page") : tab.removeAttribute("aria-current")));
  document.title = [student?.name, exercises[exercise]?.name, pageTitle].filter(Boolean).join(" · ");

  const shownTest = section.querySelector(".strip [aria-current]");
  if (shownTest) shownTest.parentNode.scrollTop = shownTest.offsetTop - shownTest.offsetHeight;

  if (!event) return;
  if (shownTest && wasInStrip) shownTest.focus();
  else if (left === resultSection && section === listSections[lastList?.at]) grids.get(section).focus();
  else if (left !== section || student) {
    section.querySelector("h2").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function backHref() {
  return lastList?.hash ?? href({ exercise: currentAddress().exercise });
}

function preparePaper() {
  for (const [section, grid] of grids) if (!section.hidden) grid.drawSheets();
  for (const finding of document.querySelectorAll("details")) finding.open = true;
}

exercises.forEach(({ key }, at) => { tabs[at + 1].href = href({ exercise: key }); });
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", ({ key }) => { if (key === "Escape" && !resultSection.hidden) location.hash = backHref(); });
addEventListener("beforeprint", preparePaper);
matchMedia("print").onchange = ({ matches }) => { if (matches) preparePaper(); };
route();
