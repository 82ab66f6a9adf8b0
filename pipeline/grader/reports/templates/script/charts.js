// The charts above a list of students. Each bar and each count leads to its students.
const MOST_FAILED = 8;
const tenths = new Intl.NumberFormat(language, { maximumFractionDigits: 1, useGrouping: false });
const countedScores = (exercise) => students.map((each) => each.submissions[exercise].counted).filter((each) => each !== null);
const meanOf = (values) => (values.length ? values.reduce((a, b) => a + b) / values.length : null);
const figureOf = (value) => (value === null ? "–" : tenths.format(value));
const shownHref = (exercise, show) => href({ exercise: exercises[exercise]?.key, show });
const drawChart = (title, content) => element("div", { class: "card" }, element("h3", {}, title), content);

function medianOf(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return meanOf(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1));
}

function drawClassCharts(grid) {
  const bars = exercises.map(({ name }, at) => {
    const mean = meanOf(countedScores(at));
    return { label: name, share: (mean ?? 0) / 100, figure: figureOf(mean), link: shownHref(at) };
  });
  return element("div", { class: "cards" },
    drawChart(words.gradeSpread, drawHistogram(grid, -1)), drawChart(words.byExercise, drawRanking(bars)));
}

function drawExerciseCharts(grid, exercise) {
  const scores = countedScores(exercise);
  const figure = (title, content) => element("div", {}, element("dt", {}, title), element("dd", {}, content));
  const count = (title, key) => figure(title, element("a", { href: shownHref(exercise, key) }, `${grid.countOf(key)}`));
  return element("div", { class: "cards" },
    element("dl", { class: "card figures" },
      count(words.handedIn, "handed-in"), count(words.fullMarks, "band:10"), count(words.noGrade, "blank"),
      figure(words.meanScore, figureOf(meanOf(scores))), figure(words.median, figureOf(medianOf(scores))),
      figure(words.tests, `${exercises[exercise].tests.length}`)),
    drawChart(words.scoreSpread, drawHistogram(grid, exercise)),
    drawChart(words.mostFailed, drawMostFailed(grid, exercise)));
}

function countsOf(grid, pattern) {
  return grid.filters.filter(({ key }) => pattern.test(key)).map((each) => ({ ...each, count: students.filter(each.keeps).length }));
}

function drawHistogram(grid, exercise) {
  const bars = countsOf(grid, /^band:|^blank$/).filter(({ key, count }) => count || key !== "blank");
  const tallest = Math.max(1, ...bars.map(({ count }) => count));
  return element("ol", { class: "histogram" }, bars.map(({ key, label, title, count }) => {
    const bar = [
      element("b", {}, count ? `${count}` : ""),
      element("i", { style: `height: ${Math.round((80 * count) / tallest)}px` }),
      element("span", {}, label),
    ];
    return element("li", { "data-key": key }, count ? element("a", { href: shownHref(exercise, key), title }, bar) : bar);
  }));
}

function drawMostFailed(grid, exercise) {
  const tried = students.filter((each) => each.submissions[exercise].tried).length;
  const failed = countsOf(grid, /^failed:/).filter(({ count }) => count).sort((a, b) => b.count - a.count);
  if (!failed.length) return element("p", { class: "quiet" }, tried ? words.noneFailed : words.noneTried);
  return drawRanking(failed.slice(0, MOST_FAILED).map(({ key, label, count }) => (
    { label, share: count / tried, figure: `${count}/${tried}`, link: shownHref(exercise, key) })));
}

function drawRanking(bars) {
  return element("ol", { class: "ranking" }, bars.map(({ label, share, figure, link }) => element("li", {},
    element("a", { href: link },
      element("span", {}, label),
      element("span", {}, element("i", { style: `width: ${Math.round(100 * share)}%` })),
      element("b", {}, figure)))));
}
