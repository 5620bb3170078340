// What only a served page does: ask, and put the memory right. The browser holds the key.

const ADDRESS = location.origin + location.pathname + location.search;
const EDITS = `graphmem edits ${data.service.user}`;
const edits = JSON.parse(sessionStorage.getItem(EDITS)) ?? []; // this tab's own, which Undo takes back
const answerBox = h("div", { id: "answer", role: "status" });
const editBox = h("div", { id: "edits", class: "row" });
let isBusy = false;

async function fetched(options) {
  const response = await fetch(ADDRESS, options).catch(() =>
    Promise.reject(new Error("the service cannot be reached")),
  );
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  throw Object.assign(new Error(failure?.error?.message ?? `the service answered ${response.status}`), {
    status: response.status,
  });
}

async function call(name, given) {
  const headers = { "Content-Type": "application/json", "Graphmem-Call": name };
  return (
    await fetched({ method: "POST", headers, body: JSON.stringify({ user_id: data.service.user, ...given }) })
  ).json();
}

// A form that sends one request at a time, and shows what went wrong with it.
function form(attributes, work, ...children) {
  const problem = h("p", { class: "problem", role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    const fields = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    document.body.classList.toggle("busy", (isBusy = true));
    fill(problem);
    try {
      await work(Object.fromEntries(fields.filter(([, value]) => value)));
    } catch (error) {
      fill(problem, `That did not work: ${error.message}`);
    }
    document.body.classList.toggle("busy", (isBusy = false));
  }
  return h("form", { ...attributes, onsubmit, autocomplete: "off" }, children, problem);
}

async function ask({ question = "" }) {
  const [known, asKnown] = [state.known, knownBy()];
  fill(answerBox, quiet("Asking…"));
  const given = { question, known_at: known === null ? null : new Date(known * DAY).toISOString().slice(0, 10) };
  const answer = await call("ask", given).finally(forgetAnswer);
  function dismiss() {
    forgetAnswer();
    byId("question").focus();
  }
  fill(
    answerBox,
    h(
      "div",
      { class: "top" },
      h(
        "p",
        {},
        h("b", {}, answer.text),
        " ",
        answer.known && quiet(`Confidence ${Math.round(100 * answer.confidence)}%${asKnown}.`),
      ),
      h("button", { "aria-label": "Dismiss the answer", onclick: dismiss }, "×"),
    ),
    answer.quotes.length &&
      h("details", {}, h("summary", {}, counted(answer.quotes.length, "quote")), quoteList(answer.quotes)),
  );
  path = answer.path;
  if (!path.length) return;
  data = { view: spanOf(path), day: dayOf(path[0].start), ...data }; // an empty page has neither
  listEntities();
  update({ tab: "graph", entity: "", words: "", detour: null, ...dayOfPath() }, { step: true });
}

// The graph is drawn for a day on which all of the path held, if there is one.
function dayOfPath() {
  const days = [chosenDay(), Math.max(...path.map((item) => dayOf(item.start)))];
  const day = days.find((each) => path.every((item) => holds(item, each)));
  return day === undefined || day === chosenDay() ? {} : { day };
}

function forgetAnswer() {
  path = [];
  fill(answerBox);
  render();
}

async function edit(name, given, what) {
  edits.push({ id: (await call(name, given)).edit, what });
  await refresh();
}

async function undo() {
  const { id, what } = edits.at(-1);
  // One that was undone elsewhere is refused, and must not block those before it.
  const done = await call("undo", { edit_id: id }).then(
    () => "Undone",
    (error) => (error.status === 422 ? "No longer in force" : Promise.reject(error)),
  );
  edits.pop();
  await refresh(`${done}: ${what}`);
}

async function refresh(note) {
  sessionStorage.setItem(EDITS, JSON.stringify(edits));
  try {
    data = dataIn(new DOMParser().parseFromString(await (await fetched()).text(), "text/html"));
  } catch (error) {
    note = `The change was made, but this page is out of date: ${error.message}.`;
  }
  listEntities();
  update({ pinned: null, known: null, entity: entityCalled(state.entity) ? state.entity : "" });
  forgetAnswer();
  showEdits(note);
  editBox.firstChild.focus({ preventScroll: true });
}

function showEdits(note) {
  const last = edits.at(-1)?.what;
  const text = [note, last && (note ? `Before that: ${last}` : last)].filter(Boolean).join(" ");
  const hide = h("button", { "aria-label": "Hide", onclick: () => fill(editBox) }, "×");
  fill(editBox, text && [h("p", { tabindex: "-1" }, text), last && form({}, undo, h("button", {}, "Undo")), hide]);
}

function formsFor(item) {
  if (state.known !== null) return h("p", { class: "quiet" }, "To edit, move “Known by” to its end.");
  const field = (label, name, attributes) => h("label", {}, label, h("input", { name, ...attributes }));
  const action = (name, work, ...children) =>
    h(
      "details",
      { name: "edit" },
      h("summary", {}, name),
      form({}, work, children, h("button", { class: "main" }, name)),
    );
  const about = `“${sentence(item)}”`;
  const idOf = (text = "") => entityCalled(text)?.id ?? text;
  const date = { placeholder: "2024, 2024-03 or 2024-03-31" };
  return [
    isState(item) &&
      action(
        "Correct",
        (fields) => edit("correct", { fact_id: item.id, ...fields }, `Corrected ${about}.`),
        h("p", { class: "quiet" }, "What you leave empty stays as it is."),
        field("Right value", "object", { list: "entities" }),
        field("Began", "valid_from", date),
        field("Ended", "valid_to", date),
      ),
    item.status !== "corrected" &&
      action(
        "Retract",
        () => edit("retract", { fact_id: item.id }, `Retracted ${about}.`),
        h("p", { class: "quiet" }, "This says that it was never true, and erases nothing."),
      ),
    action(
      "Merge",
      ({ name, into }) => edit("merge", { name: idOf(name), into: idOf(into) }, `Merged “${name}” into “${into}”.`),
      field("This entity", "name", { list: "entities", required: true, value: entities.get(item.subjectId).label }),
      field("Is the same as", "into", { list: "entities", required: true }),
    ),
  ];
}

const question = h("input", {
  id: "question",
  name: "question",
  required: true,
  placeholder: "Ask a question",
  "aria-label": "Question",
  enterkeyhint: "send",
});
document.querySelector("h1").append(" ", quiet(`${data.service.user}${data.service.writes ? "" : " (read-only)"}`));
document
  .querySelector("header")
  .append(form({ id: "ask" }, ask, question, h("button", { class: "main" }, "Ask")), answerBox);
if (data.service.writes) {
  editForms = formsFor;
  document.querySelector("main").append(editBox);
  showEdits();
}
