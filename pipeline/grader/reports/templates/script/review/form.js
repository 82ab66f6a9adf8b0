// The form for a grade and a comment, which go to one student or to all who made one mistake.
const MOST_EARLIER = 30;
const forms = new Map(); // every form that was opened, so that what was typed in one is not lost
const formKey = (student, exercise, item) => item ?? keyOf(placeOf(student, exercise));

const field = (title, control, style) => element("label", { class: style }, `${title} `, control);
const typedGrade = (grade) => (data.scale.steps.length || !grade ? grade : numbers.format(Number(grade)));

// Return the student and the others of their group, who handed in the same work.
function teamOf(student) {
  const group = review.groups[student];
  return group ? [...review.groups.keys()].filter((each) => review.groups[each] === group) : [student];
}

// Return the comments that were given so far, the commonest first, each with its last grade.
function earlierComments(problem) {
  const found = new Map();
  for (const [key, { mark }] of marks) {
    for (const comment of [mark.comment, ...mark.lines.map((each) => each.comment)].filter(Boolean)) {
      const { count = 0, grade = "" } = found.get(comment) ?? {};
      const isAlike = comment === mark.comment && key.slice(key.indexOf(":") + 1) === problem;
      found.set(comment, { comment, count: count + 1, grade: isAlike ? mark.grade : grade });
    }
  }
  return [...found.values()].sort((a, b) => b.count - a.count);
}

class MarkForm {
  constructor(student, exercise, item) {
    Object.assign(this, { student, exercise, item });
    const { maximum, steps } = data.scale;
    this.grade = steps.length
      ? element("select", { name: "grade" }, ["", ...steps].map((step) => element("option", {}, step)))
      : element("input", { name: "grade", class: "short", inputmode: "decimal", autocomplete: "off" });
    this.comment = element("textarea", { name: "comment", rows: 3, maxlength: 2000 });
    this.scope = element("select", { name: "scope" },
      element("option", { value: exercises[exercise].key }, words.thisExercise), element("option", { value: "" }, words.wholeGrade));
    this.forgives = element("input", { type: "checkbox", name: "forgives" });
    this.earlier = element("ul", { class: "earlier", "aria-label": words.earlier });
    this.remover = button(words.remove, () => this.remove());
    this.remark = element("p", { class: "quiet" });
    this.members = element("ul", {});
    this.boxes = new Map();
    this.filled = { grade: "", comment: "" };
    this.saver = element("button", { class: "main" });
    const members = item?.students ?? teamOf(student);
    this.element = element("form", {},
      element("h2", {}, item ? `${words.queue} ${queue.indexOf(item) + 1}/${queue.length}` : words.marking),
      item && element("p", {}, item.title),
      members.length > 1 && this.drawMembers(members),
      element("div", { class: "row" },
        field(words.gradeField, this.grade), !steps.length && `/ ${numbers.format(maximum)}`,
        exercises.length > 1 && field(words.scope, this.scope)),
      this.remark,
      members.some((each) => students[each].daysLate) && element("p", {}, element("label", {}, this.forgives, ` ${words.forgive}`)),
      field(words.comment, this.comment),
      element("div", { class: "row" }, this.saver, this.remover, button(words.undo, () => undo(showAnew))),
      this.earlier,
      element("div", { class: "row" }, button(`← ${words.previous}`, () => stepInQueue(-1)), button(`${words.next} →`, () => stepInQueue(1))),
      element("p", { class: "quiet" }, words.shortcuts));
    const hasOnlyWhole = !marks.has(keyOf(this.place)) && marks.has(keyOf({ student, problem: "" }));
    if (hasOnlyWhole || item?.is_of_whole_grade) this.scope.value = "";
    this.scope.onchange = () => this.fill();
    this.comment.oninput = () => this.drawEarlier();
    this.element.onsubmit = (event) => { event.preventDefault(); this.submit(); };
    this.element.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || ![this.comment, this.grade].includes(event.target)) return;
      event.preventDefault();
      if (!event.repeat) this.submit();
    };
    this.members.onchange = () => this.count();
    this.chooseAsUsual();
    this.fill();
  }

  get place() {
    return { student: this.student, problem: this.scope.value };
  }

  get chosen() {
    return this.boxes.size ? [...this.boxes.keys()].filter((each) => this.boxes.get(each).checked) : [this.student];
  }

  drawMembers(members) {
    for (const each of members) this.boxes.set(each, element("input", { type: "checkbox", "aria-label": students[each].name }));
    return element("fieldset", {}, element("legend", {}, `${words.appliesTo} (${members.length})`), this.members,
      element("div", { class: "row" },
        button(words.all, () => this.choose(() => true)), button(words.onlyThis, () => this.chooseOnlyShown())));
  }

  choose(isChosen) {
    this.boxes.forEach((box, each) => { box.checked = isChosen(each); });
    this.count();
  }

  chooseOnlyShown() {
    this.choose((each) => teamOf(this.student).includes(each));
  }

  // For a shared mistake, choose all who have no mark yet. Otherwise choose only the one shown.
  chooseAsUsual() {
    const isWaiting = (each) => !isDone(each, this.exercise, this.item);
    if (["failure", "rule"].includes(this.item?.kind) && isWaiting(this.student)) this.choose(isWaiting);
    else this.chooseOnlyShown();
  }

  count() {
    this.saver.textContent = this.boxes.size ? `${words.save} (${this.chosen.length})` : words.save;
  }

  // Show another of the item's students. What was typed for a group, and who is in it, stays.
  show(student) {
    const isMarked = (each) => isDone(each, this.exercise, this.item);
    const wasOnlyShown = this.chosen.join() === teamOf(this.student).join();
    const isAnotherMatter = !this.isTypedIn && (isMarked(this.student) || isMarked(student));
    this.student = student;
    if (isAnotherMatter) this.chooseAsUsual();
    else if (wasOnlyShown) this.chooseOnlyShown();
    if (!this.isTypedIn) this.fill();
  }

  // Show the marks that were saved in another tab. Those who got one are no longer chosen.
  follow() {
    const chosen = this.chosen;
    this.choose((each) => chosen.includes(each) && (teamOf(this.student).includes(each) || !isDone(each, this.exercise, this.item)));
    this.fill();
  }

  get isTypedIn() {
    return this.grade.value !== this.filled.grade || this.comment.value !== this.filled.comment;
  }

  // Show the mark that is saved, in each field that has not been typed in.
  fill() {
    const mark = marks.get(keyOf(this.place))?.mark ?? BLANK_MARK;
    const saved = { grade: typedGrade(mark.grade), comment: mark.comment };
    for (const [name, value] of Object.entries(saved)) if (this[name].value === this.filled[name]) this[name].value = value;
    this.filled = saved;
    this.forgives.checked = !mark.counts_lateness;
    this.refresh();
  }

  refresh() {
    const { student, exercise, item } = this;
    this.remover.hidden = !marks.has(keyOf(this.place));
    this.remark.textContent = isBlank(student, exercise) ? words.needsGrade : words.keepsScore;
    if (students[student].isWholeGiven && this.scope.value) this.remark.textContent = words.wholeIsGiven;
    this.count();
    this.members.replaceChildren(...[...this.boxes].map(([each, box]) => {
      const submission = students[each].submissions[exercise];
      const link = { href: item ? itemHref(item, each) : resultHref(students[each], exercise), "aria-current": each === student && "true" };
      const facts = [scoreOf(submission), submission.suffix, isDone(each, exercise, item) && "✓"].filter(Boolean);
      return element("li", {}, box, element("a", link, students[each].name), element("small", {}, facts.join(" ")));
    }));
    this.drawEarlier();
  }

  // Typing narrows the earlier comments down. Choosing one also offers the grade that went with it.
  drawEarlier() {
    const typed = plain(this.comment.value).split(/\s+/);
    const fitting = earlierComments(this.scope.value).filter(({ comment }) => (
      comment !== this.comment.value && typed.every((word) => plain(comment).includes(word))));
    this.earlier.replaceChildren(...fitting.slice(0, MOST_EARLIER).map(({ comment, grade }) => (
      element("li", {}, button(grade ? `${typedGrade(grade)} · ${comment}` : comment, () => {
        this.comment.value = comment;
        this.grade.value ||= typedGrade(grade);
        this.drawEarlier();
        this.grade.focus();
      }, { title: comment })))));
  }

  async submit() {
    const grade = this.grade.value.trim();
    if (!this.chosen.length) tell(words.noOneChosen, true);
    else if (!grade && !this.comment.value.trim() && isBlank(this.student, this.exercise)) tell(words.needsGrade, true);
    else await this.give(this.chosen, this.scope.value, { grade });
  }

  // Save the comment, and `parts` of a mark, for some students; and go on in the queue.
  async give(chosen, problem, parts) {
    if (this.isSaving) return;
    this.isSaving = true;
    const isOfOtherScope = problem !== this.scope.value && this.comment.value === this.filled.comment;
    const comment = isOfOtherScope ? markAt({ student: this.student, problem }).comment : this.comment.value;
    const own = { comment, counts_lateness: !this.forgives.checked, has_only_lines: false, ...parts };
    const places = chosen.map((student) => ({ student, problem }));
    const isSaved = await save(() => places.map((place) => ({ place, mark: { ...markAt(place), ...own } })));
    this.isSaving = false;
    if (!isSaved) return;
    forms.delete(formKey(this.student, this.exercise, this.item));
    showAnew(this.item && onwardHref(this.item));
  }

  async remove() {
    const places = teamOf(this.student).map((student) => ({ student, problem: this.scope.value }));
    if (await save(() => places.map((place) => ({ place, mark: null })))) showAnew();
  }
}
