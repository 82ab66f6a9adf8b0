// Draws an exercise's insights: doubtful answers, shared mistakes, probes, and similar programs.
function drawInsights(exercise) {
  const { doubts, mistakes, exposed, pairs } = exercises[exercise];
  const card = (title, count, ...content) => count > 0 && element("details", { class: "card insight" },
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
  return [
    drawBack(backHref),
    element("h2", { tabindex: -1 }, `${exercises[exercise].heading}: ${mistake.title}`),
    element("p", { class: "on-screen" }, button(words.print, () => print()), isHidden && element("b", {}, ` ${words.isHidden}`)),
    element("div", { class: "card handout" }, drawExample(mistake, exercise)),
  ];
}

function drawNames({ students: places, test }, exercise) {
  const link = (student) => element("a", { href: resultHref(student, exercise, test || undefined) }, student.name);
  return element("p", { class: "tabs" }, places.map((at) => link(students[at])));
}

// Return the two programs of a pair. The second may be earlier work, which has no result to link to.
function sidesOf({ students: places, earlier }, exercise) {
  const sideOf = (student) => ({ name: student.name, files: student.submissions[exercise].files, link: resultHref(student, exercise) });
  return [...places.map((at) => sideOf(students[at])), earlier].filter(Boolean);
}

function drawPairLink(pair, exercise) {
  const [one, other] = sidesOf(pair, exercise);
  const address = { exercise: exercises[exercise].key, student: one.name, with: other.name };
  return element("a", { href: href(address) }, `${one.name} · ${other.name}`);
}

function pairOf(exercise, student, otherName) {
  return exercises[exercise].pairs.find((pair) => students[pair.students[0]] === student && sidesOf(pair, exercise)[1].name === otherName);
}

function drawPair(pair, exercise, backHref) {
  const sides = sidesOf(pair, exercise).map(({ name, files, link }, side) => {
    const isShared = (file, line) => pair.passages[side].some(([name, first, last]) => name === file && first <= line && line <= last);
    return element("div", { class: "card" },
      element("h3", {}, link ? element("a", { href: link }, name) : name),
      files.flatMap(([file, place]) => [
        element("p", { class: "quiet" }, file),
        drawSource(data.sources[place], (line) => isShared(file, line) && "shared"),
      ]));
  });
  const drawTrait = ([kind, text, rarity]) => element("li", {}, `${kind}: `, element("code", {}, text), " ", element("span", { class: "quiet" }, rarity));
  return [
    drawBack(backHref),
    element("h2", { tabindex: -1 }, `${exercises[exercise].name}: ${pair.title}`),
    element("p", { class: "quiet" }, words.caution),
    pair.traits.length > 0 && element("ul", { class: "traits" }, pair.traits.map(drawTrait)),
    element("div", { class: "sides" }, sides),
  ].filter(Boolean);
}
