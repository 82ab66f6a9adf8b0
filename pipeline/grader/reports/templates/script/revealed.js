// Draws an exercise's insights: doubtful answers, shared mistakes, probes, and similar programs.
function drawRevealed(exercise) {
  const { doubts, mistakes, exposed, pairs } = exercises[exercise];
  const card = (title, count, ...content) => count > 0 && element("details", { class: "card revealed" },
    element("summary", {}, `${title} (${count})`), ...content);
  const cases = (found) => found.map((each) => drawCase(each, exercise));
  return [
    card(words.doubts, doubts.length, cases(doubts)),
    card(words.mistakes, mistakes.length, cases(mistakes)),
    card(words.exposed, exposed[0]?.students.length, exposed.flatMap((each) => [
      element("p", {}, `${each.title}.`), drawNames(each, exercise),
    ])),
    card(words.alike, pairs.length, element("p", { class: "quiet" }, words.caution),
      element("ol", {}, pairs.map((pair) => element("li", {}, drawPairLink(pair, exercise), ` ${pair.title}`)))),
  ].filter(Boolean);
}

// The example comes without a name or a source, so that it can be shown to the class.
function drawCase(found, exercise) {
  const { key, mistakes } = exercises[exercise];
  const mistake = mistakes.indexOf(found) + 1;
  return element("details", {},
    element("summary", {}, found.title),
    drawExample(found, exercise),
    mistake && element("p", {}, element("a", { href: href({ exercise: key, mistake }) }, words.forTheClass)),
    drawNames(found, exercise));
}

function drawExample(found, exercise) {
  const test = exercises[exercise].tests.find(({ key }) => key === found.test);
  return [test && element("h3", {}, `${words.test} ${titleOf(test)}`), drawExplanation(found.example)];
}

function drawHandout(mistake, exercise, backHref) {
  const isHidden = exercises[exercise].tests.some(({ key, hidden }) => key === mistake.test && hidden);
  const printer = element("button", {}, words.print);
  printer.onclick = () => print();
  return [
    drawBack(backHref),
    element("h2", { tabindex: -1 }, `${exercises[exercise].heading}: ${mistake.title}`),
    element("p", { class: "on-screen" }, printer, isHidden && element("b", {}, ` ${words.isHidden}`)),
    element("div", { class: "card handout" }, drawExample(mistake, exercise)),
  ];
}

function drawNames({ students: places, test }, exercise) {
  const link = (student) => element("a", { href: resultHref(student, exercise, test || undefined) }, student.name);
  return element("p", { class: "tabs" }, places.map((at) => link(students[at])));
}

function drawPairLink(pair, exercise) {
  const [one, other] = pair.students.map((at) => students[at]);
  const address = { exercise: exercises[exercise].key, student: one.name, with: other.name };
  return element("a", { href: href(address) }, `${one.name} · ${other.name}`);
}

function pairOf(exercise, student, otherName) {
  return exercises[exercise].pairs.find(({ students: [one, other] }) => students[one] === student && students[other].name === otherName);
}

function drawPair(pair, exercise, backHref) {
  const sides = pair.students.map((at, side) => {
    const student = students[at];
    const isShared = (file, line) => pair.passages[side].some(([name, first, last]) => name === file && first <= line && line <= last);
    return element("div", { class: "card" },
      element("h3", {}, element("a", { href: resultHref(student, exercise) }, student.name)),
      student.submissions[exercise].files.flatMap(([file, place]) => [
        element("p", { class: "quiet" }, file),
        drawSource(data.sources[place], (line) => isShared(file, line) && "shared"),
      ]));
  });
  return [
    drawBack(backHref),
    element("h2", { tabindex: -1 }, `${exercises[exercise].name}: ${pair.title}`),
    element("p", { class: "quiet" }, words.caution),
    element("div", { class: "sides" }, sides),
  ];
}
