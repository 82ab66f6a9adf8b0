// The form for a grade and a comment, which go to one student or to all who made one mistake.
const MOST_EARLIER = 30;

const field = (title, control, style) => element("label", { class: style }, `${title} `, control);
const typedGrade = (grade) => (data.scale.steps.length || !grade ? grade : numbers.format(Number(grade)));

function button(title, onclick, attributes = {}) {
  return Object.assign(element("button", { type: "button", ...attributes }, title), { onclick });
}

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
    const members = item?.students ?? teamOf(student);
    this.element = element("form", {},
      element("h2", {}, item ? `${words.queue} ${queue.indexOf(item) + 1}/${queue.length}` : words.marking),
      item && element("p", {}, item.title),
      members.length > 1 && this.drawMembers(members),
      element("div", { class: "row" },
        field(words.grade, this.grade), !steps.length && `/ ${numbers.format(maximum)}`,
        exercises.length > 1 && field(words.scope, this.scope)),
      this.remark,
      members.some((each) => students[each].daysLate) && element("p", {}, element("label", {}, this.forgives, ` ${words.forgive}`)),
      field(words.comment, this.comment),
      element("div", { class: "row" }, element("button", { class: "main" }, words.save), this.remover, button(words.undo, () => undo(showAnew))),
      this.earlier,
      element("div", { class: "row" }, button(`← ${words.previous}`, () => stepInQueue(-1)), button(`${words.next} →`, () => stepInQueue(1))),
      element("p", { class: "quiet" }, words.shortcuts));
    const hasOnlyWhole = !marks.has(keyOf(this.place)) && marks.has(keyOf({ student, problem: "" }));
    if (hasOnlyWhole || item?.is_of_whole_grade) this.scope.value = "";
    this.scope.onchange = () => this.refresh();
    this.comment.oninput = () => this.drawEarlier();
    this.element.onsubmit = (event) => { event.preventDefault(); this.submit(); };
    this.element.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || ![this.comment, this.grade].includes(event.target)) return;
      event.preventDefault();
      if (!event.repeat) this.submit();
    };
    this.fill();
  }

  get place() {
    return { student: this.student, problem: this.scope.value };
  }

  get chosen() {
    return this.boxes.size ? [...this.boxes.keys()].filter((each) => this.boxes.get(each).checked) : [this.student];
  }

  // All who wait are chosen where they share a mistake. A blank is each author's own.
  drawMembers(members) {
    const { student, exercise, item } = this;
    const isShared = ["failure", "rule"].includes(item?.kind) && !isDone(student, exercise);
    const own = teamOf(student);
    for (const each of members) {
      const checked = own.includes(each) || (isShared && !isDone(each, exercise));
      this.boxes.set(each, element("input", { type: "checkbox", checked, "aria-label": students[each].name }));
    }
    const choose = (isChosen) => () => this.boxes.forEach((box, each) => { box.checked = isChosen(each); });
    return element("fieldset", {}, element("legend", {}, `${words.appliesTo} (${members.length})`), this.members,
      element("div", { class: "row" }, button(words.all, choose(() => true)), button(words.onlyThis, choose((each) => own.includes(each)))));
  }

  // Show another of the item's students, and keep what was typed and chosen.
  show(student) {
    const wasAlone = this.chosen.length === teamOf(this.student).length && this.chosen.includes(this.student);
    this.student = student;
    if (wasAlone) this.boxes.forEach((box, each) => { box.checked = teamOf(student).includes(each); });
    if (!this.isTypedIn) this.fill();
  }

  get isTypedIn() {
    return this.grade.value !== this.filled.grade || this.comment.value !== this.filled.comment;
  }

  fill() {
    const held = marks.get(keyOf(this.place));
    const mark = held?.mark ?? BLANK_MARK;
    this.filled = { grade: typedGrade(mark.grade), comment: mark.comment };
    [this.grade.value, this.comment.value] = [this.filled.grade, this.filled.comment];
    this.forgives.checked = !mark.counts_lateness;
    this.refresh();
  }

  refresh() {
    const { student, exercise, item } = this;
    this.remover.hidden = !marks.has(keyOf(this.place));
    this.remark.textContent = isBlank(student, exercise) ? words.needsGrade : words.keepsScore;
    this.members.replaceChildren(...[...this.boxes].map(([each, box]) => {
      const submission = students[each].submissions[exercise];
      const link = { href: item ? itemHref(item, each) : resultHref(students[each], exercise), "aria-current": each === student && "true" };
      const facts = [scoreOf(submission), submission.mark, isDone(each, exercise) && "✓"].filter(Boolean);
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
    const own = { comment: this.comment.value, counts_lateness: !this.forgives.checked, ...parts };
    const places = chosen.map((student) => ({ student, problem }));
    const isSaved = await save(() => places.map((place) => ({ place, mark: { ...markAt(place), ...own } })));
    this.isSaving = false;
    if (isSaved) showAnew(this.item && onwardHref(this.item));
  }

  async remove() {
    const places = this.chosen.map((student) => ({ student, problem: this.scope.value }));
    if (await save(() => places.map((place) => ({ place, mark: null })))) showAnew();
  }
}
