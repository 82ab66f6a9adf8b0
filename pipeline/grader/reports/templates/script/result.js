// One student's result on one exercise: a test with its input and outputs, and the source.
const EXAMPLE = ""; // in place of a test's name, for the counterexample

function drawResult(student, exercise, wantedTest, backHref) {
  const submission = student.submissions[exercise];
  const { heading, tests } = exercises[exercise];
  const shown = testToShow(submission, tests, wantedTest);
  const at = tests.findIndex(({ key }) => key === shown);
  const cell = at < 0 ? null : cellOf(submission, at);
  const summary = [`${words.grade}: ${student.longGrade}`, student.lateness, student.adjustments];
  const closing = drawExplanation(submission.closing);
  return [
    drawBack(backHref),
    element("h2", { tabindex: -1 }, student.name),
    element("p", {}, summary.filter(Boolean).join(" · ")),
    element("details", { class: "working" }, element("summary", {}, words.sum),
      element("dl", { class: "sum" }, student.sum.map(([title, steps]) => [element("dt", {}, title), element("dd", {}, steps)]))),
    exercises.length > 1 && drawExerciseTabs(student, exercise),
    element("div", { class: "card" },
      element("h3", {}, `${heading} `, element("span", { class: `badge ${toneOf(submission)}` }, submission.verdictName)),
      element("p", {}, submission.score !== null && element("b", {}, `${scoreOf(submission)} / 100 · `), `${submission.sentence}.`),
      drawBlocks(submission.mend),
      drawExplanation(submission.facts),
      submission.tried && drawTestStrip(student, exercise, shown),
      cell && drawTest(tests[at], cell),
      !cell && shown === EXAMPLE && [element("h3", {}, words.example), drawExplanation(submission.example)]),
    (closing || submission.files.length > 0) && element("div", { class: "card" },
      submission.files.flatMap(([file, place]) => [
        element("h3", {}, `${words.source}: ${file}`),
        drawCommented(file, data.sources[place], submission, cell?.crash),
      ]),
      closing),
  ].filter(Boolean);
}

// Draw a source with the teacher's comments below their lines.
function drawCommented(file, source, { comments }, crash) {
  const drawn = drawSource(source, (line) => crash?.file === file && crash.line === line && "crashed");
  const lines = [...drawn.children];
  drawn.dataset.file = file;
  for (const { line, comment } of comments.filter((each) => each.file === file)) {
    (lines[line - 1] ?? lines.at(-1)).append(element("q", { class: "comment" }, comment));
  }
  return drawn;
}

// Return the test that the address names; else the failure in the student's feedback; else any.
function testToShow(submission, tests, wanted) {
  if (tests.some(({ key }) => key === wanted) || (wanted === EXAMPLE && submission.example !== null)) return wanted;
  if (!submission.tried && submission.verdict !== "JE") return undefined;
  const failed = tests.find((_, at) => cellOf(submission, at).verdict !== "AC");
  return submission.smallest ?? (failed ?? tests[0])?.key;
}

function drawExerciseTabs(student, current) {
  return element("nav", { class: "tabs", "aria-label": words.exercises }, exercises.map(({ name }, at) => {
    const submission = student.submissions[at];
    const attributes = { href: resultHref(student, at), class: toneOf(submission), "aria-current": at === current && "page" };
    return element("a", attributes, `${name}: ${submission.counted === null ? scoreOf(submission) : numbers.format(submission.counted)}`);
  }));
}

function drawTestStrip(student, exercise, shown) {
  const submission = student.submissions[exercise];
  const link = (key, tone, text) => element("a", {
    href: href({ ...currentAddress(), test: key }), class: tone, tabindex: key === shown ? 0 : -1, "aria-current": key === shown && "page",
  }, text);
  const links = exercises[exercise].tests.map((test, at) => {
    const { verdict } = cellOf(submission, at);
    return link(test.key, verdict, `${titleOf(test)} ${symbolOf(verdict)}`);
  });
  if (submission.example !== null) links.unshift(link(EXAMPLE, "WA", words.smallInput));
  const strip = element("nav", { class: "tabs strip", "aria-label": words.tests }, links);
  strip.onkeydown = (event) => {
    const next = { ArrowLeft: event.target.previousSibling, ArrowRight: event.target.nextSibling }[event.key];
    if (next && !event.altKey && !event.metaKey) location.replace(next.href);
  };
  return strip;
}

function drawTest(test, { verdict, explanation, cpu, memory }) {
  return [
    element("h3", {}, `${words.test} ${titleOf(test)} `,
      element("span", { class: `badge ${verdict}` }, verdict === "NO" ? verdict : verdicts[verdict]),
      cpu !== null && element("span", { class: "quiet" }, ` CPU ${numbers.format(cpu)} ms · ${numbers.format(memory / 1024)} MB`)),
    test.doubt && element("p", { class: "finding urgent" }, element("b", {}, `${words.checkTheKey}: `), test.doubt),
    drawExplanation(explanation),
  ];
}
