// The tab of the tests that a probe suggests, each to be accepted or dismissed.
let { suggestions } = review;

function decide(test, decision, group) {
  return inTurn(async () => {
    tell(words.saving);
    const reply = await askFor("/decisions", { problem: exercises[test.exercise].key, name: test.name, decision, group });
    suggestions = reply.suggestions;
    reply.exposed.forEach((exposed, at) => Object.assign(exercises[at], { exposed }));
    drawn.clear();
    isOverviewStale = true;
    route();
    document.querySelector(`#suggested [data-test="${test.exercise}:${test.name}"] button`)?.focus();
    tell(suggestions.areGradesBehind ? words.gradesBehind : words.decisionSaved);
    watchReports();
  });
}

async function gradeAgain({ target }) {
  target.disabled = true;
  tell(words.gradingAgain);
  if (await inTurn(() => askFor("/gradings", {}))) location.reload();
  target.disabled = false;
}

function drawChoices(test) {
  if (test.decision) {
    const said = [words[test.decision], test.group].filter(Boolean).join(": ");
    return [element("b", {}, said), review.mayDecide && button(words.undo, () => decide(test, null))];
  }
  const groups = element("select", {}, test.groups.map((name) => element("option", { value: name }, name)));
  return review.mayDecide && [
    button(words.accept, () => decide(test, "accepted", groups.value), { class: "main" }),
    test.groups.length > 0 && element("label", {}, `${words.intoGroup} `, groups),
    button(words.dismiss, () => decide(test, "dismissed")),
  ];
}

function drawSuggestion(test) {
  return element("div", { class: "card", "data-test": `${test.exercise}:${test.name}` },
    element("h3", {}, `${exercises[test.exercise].name}: ${test.name}`),
    drawBlocks(test.blocks),
    test.students.length > 0 && [element("p", {}, `${words.failIt} (${test.students.length}):`), drawNames(test, test.exercise)],
    element("p", { class: "row on-screen" }, drawChoices(test)));
}

const suggestedList = {
  get title() { return `${words.suggested} (${suggestions.tests.filter(({ decision }) => !decision).length})`; },
  href: "#suggested=", matches: (address) => "suggested" in address, section: element("section", { id: "suggested" }),
  draw(section) {
    const isBehind = suggestions.areGradesBehind;
    const again = element("p", { class: "row on-screen" },
      isBehind && element("b", {}, words.gradesBehind), isBehind && review.mayDecide && button(words.gradeAgain, gradeAgain, { class: "main" }));
    section.replaceChildren(
      drawHeading(words.suggested, review.mayDecide ? words.suggestedHelp : words.onlyTheTeacher),
      ...suggestions.tests.map(drawSuggestion), again);
  },
};
