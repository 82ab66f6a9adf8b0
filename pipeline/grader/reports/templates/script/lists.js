// The two lists of students: the class by exercises, and an exercise by tests.
const isAccepted = (submission) => submission.verdict === "AC";

function nameColumn(exerciseFor) {
  return {
    key: "name", title: words.name, class: "", order: (student) => student.name,
    link: (student) => ({ href: resultHref(student, exerciseFor(student)), content: student.name }),
  };
}

function resultColumn(exercise, key, title, href) {
  const own = (student) => student.submissions[exercise];
  return {
    key, title, href, class: "result", order: (student) => own(student).score,
    link(student) {
      const submission = own(student);
      const code = submission.suffix !== "" && element("small", {}, ` ${submission.suffix}`);
      return { href: resultHref(student, exercise), tone: toneOf(submission), title: submission.sentence, content: [scoreOf(submission), code] };
    },
  };
}

// Return a filter for each tenth of the way to `maximum`, and one for the maximum itself.
function bandFilters(valueOf, maximum) {
  return Array.from({ length: 11 }, (_, band) => {
    const [from, to] = [band, band + 1].map((each) => numbers.format((each * maximum) / 10));
    const keeps = (student) => valueOf(student) !== null && Math.floor((valueOf(student) * 10) / maximum + 1e-9) === band;
    const [label, title] = band < 10 ? [`${from}+`, `≥ ${from}, < ${to}`] : [from, from];
    return { key: `band:${band}`, label, title, keeps, isOfChart: true };
  });
}

function gradeFilters() {
  const { maximum, steps } = data.scale;
  if (!steps.length) return bandFilters((student) => student.grade, maximum);
  return steps.map((title, at) => ({ key: `band:${at}`, label: title, title, keeps: (student) => student.grade === at + 1, isOfChart: true }));
}

const blankFilter = (valueOf) => ({ key: "blank", label: "?", title: words.noGrade, keeps: (student) => valueOf(student) === null });

// `submissionsOf(student)` returns the student's submissions that this list shows.
// The charts count with these same filters, so a bar and its list always agree.
function filtersFor(submissionsOf, more) {
  const withAny = (test) => (student) => submissionsOf(student).some(test);
  const byVerdict = Object.entries(verdicts).map(([code, name]) => ({
    key: code, title: `${code}: ${name}`, keeps: withAny((each) => each.verdict === code && !each.review),
  }));
  const optional = [
    { key: "review", title: words.forReview, keeps: withAny((each) => each.review) },
    { key: "late", title: words.late, keeps: (student) => student.daysLate > 0 },
    ...byVerdict,
  ];
  return [
    { key: "", title: words.everyone, keeps: () => true },
    { key: "not-accepted", title: words.notAccepted, keeps: withAny((each) => !isAccepted(each)) },
    ...optional.filter(({ keeps }) => students.some(keeps)),
    ...more,
  ];
}

function classGrid(title) {
  const needsReview = (student) => student.submissions.some((each) => each.review);
  const wordsColumn = (key, order) => ({ key, title: words[key], class: "words", order, text: (student) => student[key] || "–" });
  const columns = [
    nameColumn((student) => Math.max(0, student.submissions.findIndex((each) => !isAccepted(each)))),
    {
      key: "grade", title: words.grade, class: "number grade", order: (student) => student.grade,
      text: (student) => student.shortGrade || (needsReview(student) ? words.review : "–"),
    },
    ...exercises.map(({ key, name }, at) => resultColumn(at, `exercise:${key}`, name, href({ exercise: key }))),
    wordsColumn("lateness", (student) => student.daysLate),
    wordsColumn("adjustments", (student) => student.adjustments),
  ];
  const filters = filtersFor((student) => student.submissions, [...gradeFilters(), blankFilter((student) => student.grade)]);
  return new Grid({ title, columns, leading: 2, perSheet: 8, filters });
}

function exerciseGrid(exercise) {
  const own = (student) => student.submissions[exercise];
  const tests = exercises[exercise].tests.map((test, at) => {
    const verdictOf = (student) => cellOf(own(student), at).verdict;
    return {
      key: `test:${test.key}`, title: titleOf(test), class: "test",
      isPassedByAll: !students.some((student) => own(student).tried && verdictOf(student) !== "AC"),
      order: (student) => (verdictOf(student) === "AC" ? "ZZ" : verdictOf(student)), // failures first
      link(student) {
        const verdict = verdictOf(student);
        return { href: resultHref(student, exercise, test.key), tone: verdict, title: verdicts[verdict], content: symbolOf(verdict) };
      },
    };
  });
  const columns = [nameColumn(() => exercise), resultColumn(exercise, "score", words.score), ...tests];
  const counted = (student) => own(student).counted;
  const filters = filtersFor((student) => [own(student)], [
    { key: "handed-in", title: words.handedIn, keeps: (student) => own(student).handedIn },
    ...bandFilters(counted, 100),
    blankFilter(counted),
    ...exercises[exercise].tests.map((test, at) => ({
      key: `failed:${test.key}`, label: titleOf(test), title: `${words.failing}: ${titleOf(test)}`, isOfChart: true,
      keeps: (student) => own(student).tried && !["AC", "JE"].includes(cellOf(own(student), at).verdict),
    })),
  ]);
  return new Grid({ title: exercises[exercise].heading, columns, leading: 2, perSheet: 15, filters, hasTests: true });
}
