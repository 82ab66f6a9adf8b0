// Adds the queue to the report's views, and the form and the files to each result.
const markingPanel = element("div", { id: "marking", class: "card", hidden: true });
const workPanel = element("div", { id: "work", hidden: true });
const earlierList = element("datalist", { id: "earlier-comments" });
const SHORTCUTS = {
  KeyJ: () => stepInQueue(1),
  KeyK: () => stepInQueue(-1),
  KeyG: () => shown.form?.grade.focus(),
  KeyM: () => shown.handedIn?.mending.begin(),
  KeyU: () => undo(showAnew),
};
const shown = { form: null, handedIn: null }; // they stay, with what was typed, while their result is redrawn

function addMarking({ detail }) {
  const [student, { exercise }] = [students.indexOf(detail.student), detail];
  markingPanel.hidden = workPanel.hidden = student < 0;
  if (student < 0) return;
  const item = itemAt(student, exercise);
  const { handedIn } = shown;
  const key = formKey(student, exercise, item);
  const kept = forms.get(key);
  const form = kept && (kept === shown.form || kept.isTypedIn) ? kept : new MarkForm(student, exercise, item);
  if (form.student !== student) form.show(student);
  form.refresh();
  forms.set(key, form);
  if (form !== shown.form) markingPanel.replaceChildren((shown.form = form).element);
  if (item && [document.body, resultSection.querySelector("h2")].includes(document.activeElement)) {
    shown.form.grade.focus({ preventScroll: true });
  }
  if (handedIn?.student === student && handedIn.exercise === exercise) {
    handedIn.refresh();
  } else {
    shown.handedIn = review.files[student].length ? new HandedIn(student, exercise) : null;
    workPanel.replaceChildren(shown.handedIn?.element ?? "");
  }
  for (const source of resultSection.querySelectorAll(".source[data-file]")) addLineComments(source, student, exercise);
  earlierList.replaceChildren(...earlierComments("").map(({ comment }) => element("option", { value: comment })));
}

// Draw the view again with a fresh form, or go to another.
function showAnew(hash) {
  shown.form = null;
  markingPanel.replaceChildren();
  if (hash && hash !== location.hash) location.hash = hash;
  else route();
}

function takeShortcut(event) {
  if (!event.altKey || event.ctrlKey || event.metaKey || !SHORTCUTS[event.code]) return;
  event.preventDefault();
  SHORTCUTS[event.code]();
}

Object.assign(words, review.words);
takeState({ ...review.state, grades: data.grades });
const ownLists = suggestions.tests.length ? [queueList, suggestedList] : [queueList];
lists.unshift(...ownLists);
tabOrder.unshift(...ownLists);
resultSection.before(markingPanel);
resultSection.after(workPanel, earlierList);
if (!location.hash) history.replaceState(null, "", queueList.href);
addEventListener("routed", addMarking);
addEventListener("routed", renewOverview);
addEventListener("conflict", () => { shown.form?.follow(); route(); });
addEventListener("keydown", takeShortcut);
start();
