// Edits a copy of a student's files, runs it on this exercise, and takes its score less a deduction.
const drafts = new Map(); // the edits for each result, by file; they last while the page is open
let lastDeduction = "";

const mostDeducted = data.scale.steps.length ? 100 : data.scale.maximum; // steps cannot be subtracted

// Return the grade, as it would be typed, for a score out of 100; or null for a bad deduction.
// It is computed here to follow each keystroke. A test holds it to the server's `Scale.grade_for`.
function gradeFor(score, deduction) {
  const { maximum, steps } = data.scale;
  const less = Number(deduction.replace(",", "."));
  if (!(less >= 0 && less <= mostDeducted)) return null;
  const grade = steps.length ? ((score - less) * (steps.length - 1)) / 100 : (score * maximum) / 100 - less;
  const exact = Math.max(0, Number(grade.toFixed(9))); // so that a half is rounded up
  return steps.length ? steps[Math.round(exact)] : numbers.format(exact);
}

class Mending {
  constructor(handedIn) {
    const { student, exercise } = handedIn;
    const key = keyOf(placeOf(student, exercise));
    if (!drafts.has(key)) drafts.set(key, {});
    Object.assign(this, { student, exercise, edits: drafts.get(key) });
    this.editor = element("textarea", { name: "copy", spellcheck: "false", wrap: "off", "aria-label": words.mend });
    this.runner = button(words.run, () => this.run());
    this.position = element("span", { class: "quiet" });
    this.outcome = element("div", { "aria-live": "polite" });
    this.element = element("details", { hidden: true, open: Mending.isOpen },
      element("summary", {}, words.mend), element("p", { class: "quiet" }, words.mendHelp),
      this.editor, element("div", { class: "row" }, this.runner, this.position), this.outcome);
    this.element.ontoggle = () => { Mending.isOpen = this.element.open; };
    this.editor.oninput = () => {
      if (this.editor.value === this.original) delete this.edits[this.file];
      else this.edits[this.file] = this.editor.value;
      this.outcome.querySelector("form")?.remove(); // that score is of another text
    };
    this.editor.onkeyup = this.editor.onclick = () => {
      this.position.textContent = `${words.line} ${this.editor.value.slice(0, this.editor.selectionStart).split("\n").length}`;
    };
    this.editor.onkeydown = ({ key, ctrlKey, metaKey }) => { if (key === "Enter" && (ctrlKey || metaKey)) this.run(); };
  }

  edit(file, text) {
    this.element.hidden = text === undefined;
    this.editor.value = text ?? "";
    Object.assign(this, { file, original: this.editor.value });
    this.editor.value = this.edits[file] ?? this.original;
    this.editor.rows = Math.min(24, this.original.split("\n").length + 1);
    this.outcome.replaceChildren();
  }

  begin() {
    this.element.open = true;
    this.editor.focus();
    this.element.scrollIntoView({ block: "center" });
  }

  async run() {
    if (this.runner.disabled) return;
    const { student, exercise, file } = this;
    const sent = JSON.stringify([file, this.edits]);
    this.runner.disabled = true;
    this.outcome.replaceChildren(words.running);
    try {
      const { blocks, mend } = await askFor("/run", { student, exercise, file, edits: this.edits });
      const isCurrent = sent === JSON.stringify([this.file, this.edits]);
      const taking = mend && isCurrent && this.drawTaking(mend);
      this.outcome.replaceChildren(...[drawBlocks(blocks.slice(0, 1)), taking, drawBlocks(blocks.slice(1))].filter(Boolean));
      if (taking && mend.score === 100) taking.elements.deduction.select();
    } catch (refusal) {
      this.outcome.replaceChildren(element("p", { class: "finding urgent" }, refusal.message));
    }
    this.runner.disabled = false;
  }

  drawTaking(mend) {
    const deduction = element("input", { name: "deduction", class: "short", inputmode: "decimal", value: mend.diff && lastDeduction });
    const taker = element("button", { class: "main" });
    const form = element("form", { class: "row" }, field(words.deduction, deduction), `/ ${numbers.format(mostDeducted)}`, taker,
      students[this.student].isWholeGiven && exercises.length > 1 && words.wholeIsGiven);
    const grade = () => gradeFor(mend.score, deduction.value);
    deduction.oninput = () => {
      taker.disabled = grade() === null;
      taker.textContent = `${words.take}: ${grade() ?? "–"} (${students[this.student].name})`;
    };
    deduction.oninput();
    form.onsubmit = (event) => {
      event.preventDefault();
      if (mend.diff) lastDeduction = deduction.value;
      shown.form.give(teamOf(this.student), exercises[this.exercise].key, { grade: grade(), mend });
    };
    return form;
  }
}
Mending.isOpen = false;
