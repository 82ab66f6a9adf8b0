// Shows any file that a student handed in. The server gives each as plain bytes, and says which
// are a PDF or a picture. All else, HTML and SVG too, is shown as text or not at all.
class HandedIn {
  constructor(student, exercise) {
    Object.assign(this, { student, exercise, files: review.files[student], previews: new Map() });
    const graded = review.graded[student];
    const names = this.files.map(({ name }) => name);
    const unused = names.findIndex((name) => !graded.includes(name));
    this.choice = element("select", { name: "file" }, this.files.map(({ name, size }, at) => element("option", { value: at }, `${name} (${size})`)));
    this.choice.value = [names.indexOf(graded[exercise]), unused, 0].find((at) => at >= 0);
    this.choice.onchange = () => this.show();
    this.view = element("div", {});
    this.mending = new Mending(this);
    this.element = element("div", { class: "card" },
      element("h2", {}, words.handedIn),
      element("div", { class: "row" }, field(words.file, this.choice), button(words.download, () => this.download())),
      this.view, this.mending.element);
    this.show();
  }

  get at() {
    return Number(this.choice.value);
  }

  get path() {
    return `/files/${this.student}/${this.at}`;
  }

  async blobAddress(type) {
    const content = await (await ask(this.path)).arrayBuffer();
    URL.revokeObjectURL(HandedIn.addresses.get(type));
    HandedIn.addresses.set(type, URL.createObjectURL(new Blob([content], { type })));
    return HandedIn.addresses.get(type);
  }

  async show() {
    const { at } = this;
    const { name, isKept } = this.files[at];
    try {
      if (!this.previews.has(at)) this.previews.set(at, isKept ? await askFor(`${this.path}/preview`) : { remark: words.notKept });
      const { type, remark, text } = this.previews.get(at);
      const src = type && at === this.at && await this.blobAddress(type);
      if (at !== this.at) return; // another was chosen meanwhile
      if (type === "application/pdf") this.view.replaceChildren(element("iframe", { src, title: name }));
      else this.view.replaceChildren(type ? element("img", { src, alt: name }) : element("p", {}, remark));
      this.refresh();
      this.mending.edit(at, text);
    } catch (refusal) {
      tell(refusal.message, true);
    }
  }

  // A text is drawn here unless the result above already shows it.
  refresh() {
    const { shown } = this.previews.get(this.at) ?? {};
    const submission = students[this.student].submissions[this.exercise];
    if (shown === undefined) return;
    this.view.replaceChildren();
    if (submission.files.some(([, place]) => data.sources[place].text.trim() === shown.trim())) return;
    const source = drawCommented(this.files[this.at].name, { text: shown, styles: "" }, submission);
    this.view.append(source);
    addLineComments(source, this.student, this.exercise);
  }

  download() {
    const download = this.files[this.at].name.split("/").at(-1);
    this.blobAddress("application/octet-stream").then((address) => element("a", { href: address, download }).click(), ({ message }) => tell(message, true));
  }
}
HandedIn.addresses = new Map(); // the last of each type, so that the others can be freed
