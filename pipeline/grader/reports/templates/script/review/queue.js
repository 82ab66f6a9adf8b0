// The queue of what needs a person, and the way from one of its items to the next.
const { queue } = review;

// Return whether the tests gave no score, and no one has given a grade.
function isBlank(student, exercise) {
  const hasNoScore = queue.some((item) => item.kind === "blank" && item.exercise === exercise && item.students.includes(student));
  return hasNoScore && !students[student].submissions[exercise].isSettled;
}

function isDone(student, exercise, item) {
  const { score, isSettled } = students[student].submissions[exercise];
  if (item?.is_of_whole_grade) return seen.has(keyOf({ student, problem: "" }));
  return isSettled || (score !== null && seen.has(keyOf(placeOf(student, exercise))));
}

const waitingIn = (item) => item.students.filter((student) => !isDone(student, item.exercise, item));
const openItems = () => queue.filter((item) => waitingIn(item).length);

// Return the item that the address names, if its result is the one that is shown.
function itemAt(student, exercise) {
  const item = queue[currentAddress().item - 1];
  return item?.exercise === exercise && item.students.includes(student) ? item : undefined;
}

function itemHref(item, student = waitingIn(item)[0] ?? item.students[0]) {
  return href({ exercise: exercises[item.exercise].key, student: students[student].name, item: queue.indexOf(item) + 1 });
}

// Return where marking goes on: in this item, in the next that is open, or else at the queue.
function onwardHref(item) {
  const at = queue.indexOf(item);
  const next = [...queue.slice(at), ...queue.slice(0, at)].find((each) => waitingIn(each).length);
  return next ? itemHref(next) : queueList.href;
}

function stepInQueue(step) {
  const number = Number(currentAddress().item);
  const item = number ? queue[number - 1 + step] : openItems()[0];
  location.hash = item ? itemHref(item) : queueList.href;
}

function drawItem(item) {
  const [waiting, all] = [waitingIn(item).length, item.students.length];
  const names = item.students.slice(0, 3).map((each) => students[each].name).join(", ") + (all > 3 ? ", …" : "");
  return element("li", {}, element("a", { href: itemHref(item), class: !waiting && "done" },
    element("b", {}, waiting ? `${waiting}/${all}` : `✓ ${words.done}`),
    element("span", {}, exercises[item.exercise].name),
    element("span", {}, item.title, " ", element("span", { class: "quiet" }, names))));
}

function moveInQueue(event) {
  const links = [...event.currentTarget.querySelectorAll(".queue a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  links[Math.max(0, links.indexOf(event.target) + step)]?.focus();
}

const queueList = {
  get title() { return `${words.queue} (${openItems().length})`; },
  href: "#queue=", matches: (address) => "queue" in address, section: element("section", { id: "queue" }),
  draw(section) {
    const open = openItems().length;
    const kinds = review.kinds.map(([kind, title]) => {
      const items = queue.filter((item) => item.kind === kind);
      return items.length > 0 && element("div", { class: "card" }, element("h3", {}, title), element("ol", { class: "queue" }, items.map(drawItem)));
    });
    section.onkeydown = moveInQueue;
    section.replaceChildren(
      drawHeading(words.queue, open ? `${words.remaining}: ${open}/${queue.length}` : words.allDone),
      ...kinds.filter(Boolean), element("p", { class: "quiet on-screen" }, words.shortcuts));
  },
};
