// The marks that the server holds, and the requests that change them.
// A place is { student, problem }: an index, and an exercise's key or "" for the whole grade.
const { review } = data;
const token = new URLSearchParams(location.search).get("token");
const marks = new Map(); // { mark, version, isOutdated }, by the key of its place
const seen = new Set(); // the keys of all that anyone has marked or adjusted
const undos = []; // for each save, the changes that take it back
const keyOf = ({ student, problem }) => `${student}:${problem}`;
const placeOf = (student, exercise) => ({ student, problem: exercises[exercise].key });
const BLANK_MARK = { grade: "", comment: "", counts_lateness: true, lines: [], has_only_lines: true, mend: null };
let isWatchingReports = false;
let isOverviewStale = false;
let lastSave = Promise.resolve();

class Refusal extends Error {}

function takeState(state) {
  const isAmong = (key) => key.split(":")[0] in state.grades;
  for (const held of [marks, seen]) for (const key of held.keys()) if (isAmong(key)) held.delete(key);
  for (const [key, held] of Object.entries(state.marks)) marks.set(key, held);
  for (const key of state.seen) seen.add(key);
  takeGrades(state.grades);
  drawn.clear();
  isOverviewStale = true;
}

// Fetch the class's findings again after a mark, but only once their view is shown.
async function renewOverview() {
  if (!isOverviewStale || document.getElementById("class").hidden) return;
  isOverviewStale = false;
  await afterPaint();
  data.overview = await askFor("/overview").catch(() => data.overview);
  const old = document.getElementById("overview");
  const hadFocus = old.contains(document.activeElement);
  old.replaceWith(drawOverview(data.overview));
  if (hadFocus) document.querySelector("#overview h2").focus({ preventScroll: true });
}

// Return the saved mark to add to, or a blank one if that was made on earlier work.
function markAt(place) {
  const held = marks.get(keyOf(place));
  return held && !held.isOutdated ? { ...held.mark, work: null } : BLANK_MARK;
}

async function ask(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const query = new URLSearchParams({ token, grading: review.state.grading });
  const response = await fetch(`${path}?${query}`, options).catch(() => { throw new Refusal(words.unreachable); });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.status === 403 ? words.unreachable : response.statusText }));
  throw Object.assign(new Refusal(error), { isConflict: response.status === 409 });
}

const askFor = async (path, body) => (await ask(path, body)).json();

function tell(text, isFailure) {
  const said = document.getElementById("said");
  said.replaceChildren(...(text ? drawText(text) : []));
  said.className = isFailure ? "failed" : "";
}

// Save `{ place, mark }` for each of `wanted()`. Resolve to whether the server has them on disk.
// Saves go in turn, so that each builds on the one before.
function save(wanted) {
  return inTurn(async () => {
    const changes = wanted().map(({ place, mark }) => ({ ...place, mark, version: marks.get(keyOf(place))?.version ?? "" }));
    const before = changes.map((each) => marks.get(keyOf(each))?.mark ?? null);
    const hash = location.hash;
    await send(changes, words.saved);
    undos.push({ hash, changes: changes.map((each, at) => ({ ...each, mark: before[at], version: marks.get(keyOf(each))?.version ?? "" })) });
  });
}

// Take the last save back, and call `show` with the address at which it was made.
function undo(show) {
  return inTurn(async () => {
    if (!undos.length) throw new Refusal(words.nothingToUndo);
    const { hash, changes } = undos.at(-1);
    await send(changes, words.undone).catch((refusal) => {
      if (refusal.isConflict) undos.pop(); // it can never be taken back now
      throw refusal;
    });
    undos.pop();
    show(hash);
  });
}

async function send(changes, success) {
  tell(words.saving);
  takeState(await askFor("/marks", { changes }));
  const names = changes.map(({ student }) => students[student].name);
  tell(`${success} ${names.slice(0, 5).join(", ")}${names.length > 5 ? `, … (${names.length})` : ""}.`);
  watchReports();
}

function inTurn(work) {
  lastSave = lastSave.then(work).then(() => true, async (refusal) => {
    if (refusal.isConflict) await askFor("/state").then(takeState, () => {});
    tell(refusal.message, true);
    if (refusal.isConflict) dispatchEvent(new Event("conflict"));
    return false;
  });
  return lastSave;
}

async function watchReports() {
  const shown = document.getElementById("reports");
  if (isWatchingReports) return;
  isWatchingReports = true;
  shown.textContent = words.writingReports;
  let state = { areBehind: true };
  while (state?.areBehind) {
    await new Promise((resolve) => setTimeout(resolve, 300));
    state = await askFor("/reports").catch(() => null);
  }
  isWatchingReports = false;
  shown.className = state?.fault ? "failed" : "quiet";
  if (state?.fault) shown.textContent = `${words.reportsFailed}: ${state.fault}`;
  else shown.textContent = state ? words.reportsWritten : "";
}
