// A table of students that is filtered, sorted, walked with the arrow keys, and printed whole.
// A column has: key, title, class, order(student), and either text(student) or link(student).
const collator = new Intl.Collator(language, { numeric: true, sensitivity: "base" });
// D'Ávila is found with any of the marks that serve as an apostrophe, or with none.
const plain = (text) => text.normalize("NFD").replace(/[\p{M}'`´‘’ʼ′]/gu, "").toLowerCase();
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LEAPS = { Home: [0, -Infinity], End: [0, Infinity], PageUp: [-15, 0], PageDown: [15, 0] };

function fitsSearch(student, search) {
  const name = plain(`${student.name} ${student.id}`);
  return plain(search).split(/[\s,]+/).every((word) => name.includes(word));
}

// Make `stop` the group's only tab stop (a roving tabindex); the arrow keys reach the others.
function rove(group, stop) {
  group.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  stop?.setAttribute("tabindex", 0);
}

class Grid {
  constructor({ title, columns, leading, perSheet, filters, hasTests }) {
    Object.assign(this, { columns, leading, perSheet, filters });
    this.rows = new Map(students.map((student) => [student, this.drawRow(student)]));
    this.head = element("tr", {}, columns.map((column) => this.drawHeader(column)));
    this.body = element("tbody", {});
    this.table = element("table", { role: "grid", "aria-label": title }, element("thead", {}, this.head), this.body);
    this.table.onkeydown = (event) => this.move(event);
    this.table.addEventListener("focusin", ({ target }) => rove(this.table, target));
    this.table.onclick = ({ target }) => target.closest("a")?.focus({ preventScroll: true }); // Safari does not focus a clicked link
    this.scroller = element("div", { class: "grid" }, this.table);
    this.sheets = element("div", { class: "sheets" });
    this.element = element("div", {}, this.drawControls(hasTests), this.scroller, this.sheets,
      element("p", { class: "quiet on-screen" }, words.keys));
  }

  drawRow(student) {
    return element("tr", {}, this.columns.map((column, at) => {
      const [tag, scope] = at ? ["td"] : ["th", "row"];
      if (!column.link) return element(tag, { class: column.class, tabindex: -1 }, column.text(student));
      const { tone = "", content, ...attributes } = column.link(student);
      return element(tag, { scope, class: `${column.class} ${tone}` }, element("a", { ...attributes, tabindex: -1 }, content));
    }));
  }

  // Clicking a header sorts by it. A header that links to a view gets a small sort button instead.
  drawHeader({ key, title, href, class: style }) {
    const label = `${words.sortBy} ${title}`;
    const sorter = element("button", { tabindex: -1, class: href && "sorter", "aria-label": label }, !href && title);
    sorter.onclick = () => this.amend({ sort: currentAddress().sort === `+${key}` ? `-${key}` : `+${key}` });
    return element("th", { scope: "col", class: style }, href && element("a", { href, tabindex: -1 }, title), sorter);
  }

  drawControls(hasTests) {
    this.search = element("input", { type: "search", placeholder: words.search, "aria-label": words.search });
    this.choice = element("select", { "aria-label": words.show },
      this.filters.map(({ key, title, isOfChart }) => element("option", { value: key, hidden: isOfChart }, title)));
    this.onlyFailed = element("input", { type: "checkbox" });
    this.count = element("output", { class: "quiet" });
    const controls = element("div", { class: "controls" }, this.search, this.choice,
      hasTests && element("label", {}, this.onlyFailed, ` ${words.failedOnly}`), this.count);
    controls.oninput = controls.onchange = () =>
      this.amend({ search: this.search.value, show: this.choice.value, failed: this.onlyFailed.checked && "1" });
    return controls;
  }

  amend(changes) {
    amendAddress(changes);
    this.apply(currentAddress());
  }

  countOf(key) {
    return students.filter(this.filters.find((each) => each.key === key).keeps).length;
  }

  apply({ search = "", show, sort = "", failed }) {
    const filter = this.filters.find(({ key }) => key === show) ?? this.filters[0];
    const shown = students.filter((student) => fitsSearch(student, search) && filter.keeps(student));
    const sorted = this.columns.find(({ key }) => key === sort.slice(1));
    const sign = sort[0] === "-" ? -1 : 1;
    if (sorted) shown.sort((a, b) => sign * compare(sorted.order(a), sorted.order(b)));
    this.columns.forEach((column, at) => {
      const header = this.head.cells[at];
      header.removeAttribute("aria-sort");
      if (column === sorted) header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const hidden = Boolean(failed && column.isPassedByAll);
      if (header.hidden !== hidden) for (const row of [this.head, ...this.rows.values()]) row.cells[at].hidden = hidden;
    });
    const rows = shown.map((student) => this.rows.get(student));
    const isDrawn = rows.length === this.body.rows.length && rows.every((row, at) => row === this.body.rows[at]);
    if (!isDrawn) this.replaceRows(rows); // a needless redraw would swallow a click that is under way
    if (this.search.value !== search) this.search.value = search;
    this.choice.value = filter.key;
    this.onlyFailed.checked = Boolean(failed);
    this.count.value = `${shown.length}/${students.length} ${words.shown}`;
    if (!this.stop || this.stop.closest("td[hidden], th[hidden]")) rove(this.table, this.stops(rows[0] ?? this.head)[0]);
  }

  // Laying out a long table takes a tenth of a second, so what lies out of sight waits for a frame.
  async showTopFirst() {
    this.body.classList.add("top-only");
    await afterPaint();
    this.body.classList.remove("top-only");
  }

  replaceRows(rows) {
    rove(this.body, null);
    this.body.replaceChildren(...rows);
  }

  get stop() {
    return this.table.querySelector('[tabindex="0"]');
  }

  stops(row) {
    return [...row.querySelectorAll("[tabindex]")].filter((each) => !each.closest("th, td").hidden);
  }

  move(event) {
    const step = STEPS[event.key] ?? LEAPS[event.key];
    if (!step || event.altKey || event.metaKey) return; // Alt+arrow is the browser's Back or Forward
    event.preventDefault();
    const within = (items, at) => items[Math.max(0, Math.min(items.length - 1, at))];
    const cell = event.target.closest("th, td");
    const [down, right] = step;
    if (down) {
      const next = within(this.table.rows, cell.parentNode.rowIndex + down).cells[cell.cellIndex];
      this.focus(next.querySelector("[tabindex]") ?? next);
    } else {
      const stops = this.stops(cell.parentNode);
      this.focus(within(stops, stops.indexOf(event.target) + right));
    }
  }

  // The headers stay in place, so what is in focus must be scrolled out from under them.
  focus(stop = this.stop) {
    this.scroller.style.scrollPadding = `${this.head.offsetHeight}px 0 0 ${this.head.cells[0].offsetWidth}px`;
    stop.focus({ preventScroll: true });
    stop.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Split the table for printing: each part has the leading columns and some of the others.
  drawSheets() {
    const others = [...this.head.cells].slice(this.leading).filter((cell) => !cell.hidden);
    const count = Math.ceil(others.length / this.perSheet) || 1;
    const size = Math.ceil(others.length / count);
    this.sheets.replaceChildren(...Array.from({ length: count }, (_, sheet) => {
      const kept = new Set(others.slice(sheet * size, (sheet + 1) * size).map((cell) => cell.cellIndex));
      const copyOf = (row) => element("tr", {},
        [...row.cells].filter((_, at) => at < this.leading || kept.has(at)).map((cell) => cell.cloneNode(true)));
      const head = copyOf(this.head);
      // Chromium leaves a button out of the header that it repeats on each page.
      for (const button of head.querySelectorAll("button")) button.replaceWith(element("span", {}, button.textContent));
      return element("table", {}, element("thead", {}, head), element("tbody", {}, [...this.body.rows].map(copyOf)));
    }));
  }
}

function compare(a, b) {
  return typeof a === "string" ? collator.compare(a, b) : (a ?? -1) - (b ?? -1);
}
