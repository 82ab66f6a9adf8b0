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
      const code = submission.mark !== "" && element("small", {}, ` ${submission.mark}`);
      return { href: resultHref(student, exercise), tone: toneOf(submission), title: submission.sentence, content: [scoreOf(submission), code] };
    },
  };
}

// `submissionsOf(student)` returns the student's submissions that this list shows.
function filtersFor(submissionsOf) {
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
  return new Grid({ title, columns, leading: 2, perSheet: 8, filters: filtersFor((student) => student.submissions) });
}

function exerciseGrid(exercise) {
  const own = (student) => student.submissions[exercise];
  const tests = exercises[exercise].tests.map((test, at) => {
    const verdictOf = (student) => cellOf(own(student), at).verdict;
    return {
      key: `test:${test.key}`, title: titleOf(test), class: "test",
      isUntroubled: !students.some((student) => own(student).tried && verdictOf(student) !== "AC"),
      order: (student) => (verdictOf(student) === "AC" ? "ZZ" : verdictOf(student)), // failures first
      link(student) {
        const verdict = verdictOf(student);
        return { href: resultHref(student, exercise, test.key), tone: verdict, title: verdicts[verdict], content: markOf(verdict) };
      },
    };
  });
  const columns = [nameColumn(() => exercise), resultColumn(exercise, "score", words.score), ...tests];
  const filters = filtersFor((student) => [own(student)]);
  return new Grid({ title: exercises[exercise].heading, columns, leading: 2, perSheet: 15, filters, hasTests: true });
}
