// Comments on the lines of a source. Clicking a line, or typing its number, starts one.
function addLineComments(source, student, exercise) {
  const { file } = source.dataset;
  const lines = [...source.children];
  const change = async (changed) => {
    const places = teamOf(student).map((each) => placeOf(each, exercise));
    const wanted = () => places.map((place) => ({ place, mark: { ...markAt(place), lines: changed(markAt(place).lines) } }));
    if (places.some((place) => marks.get(keyOf(place))?.isOutdated)) return tell(words.markNewWork, true);
    const isSaved = await save(wanted);
    if (isSaved) route();
    const fields = [...document.querySelectorAll("form[data-file]")].find((each) => each.dataset.file === file)?.elements;
    if (fields && !isSaved) [fields.line.value, fields.text.value] = [number.value, text.value];
    return fields?.line.focus({ preventScroll: true });
  };

  const number = element("input", { name: "line", type: "number", class: "short", min: 1, max: lines.length, required: true });
  const text = element("input", { name: "text", list: "earlier-comments", required: true, maxlength: 2000, autocomplete: "off" });
  const form = element("form", { class: "row", "data-file": file },
    field(words.line, number), field(words.lineComment, text, "wide"), element("button", {}, words.add));
  form.onsubmit = (event) => {
    event.preventDefault();
    change((own) => [...own, { file, line: Number(number.value), comment: text.value }]);
  };
  source.onclick = ({ target }) => {
    const line = lines.find((each) => each.contains(target));
    if (!line || target.closest(".comment") || !getSelection().isCollapsed) return;
    number.value = lines.indexOf(line) + 1;
    text.focus();
  };
  source.after(form);

  for (const own of markAt(placeOf(student, exercise)).lines.filter((each) => each.file === file)) {
    const isSame = (each) => each.file === file && each.line === own.line && each.comment === own.comment;
    const shown = [...(lines[own.line - 1]?.querySelectorAll(".comment") ?? [])].find((each) => each.textContent === own.comment);
    shown?.append(button(words.remove, () => change((all) => all.filter((each) => !isSame(each)))));
  }
}
