// The filters, the two clocks and the tabs, and drawing all of the page from its state.

const VIEWS = { chart: drawChart, truths: drawTruths, changes: drawChanges, graph: drawGraph, table: drawTable };
// In a script that has no spaces, each letter counts as a word.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{Extended_Pictographic}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}])+/gu;
let entities; // by id, each with a label that no other has
let lastScene, saving;

const wordsIn = (text) => folded(text).match(WORD) ?? [];
const withKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);
const currentTab = () => (state.tab === "truths" && WIDE.matches ? "chart" : state.tab);
const entityCalled = (text, wanted = folded(text)) => [...entities.values()].find(({ key }) => key === wanted);

function listEntities() {
  const mentions = grouped([...data.items, ...path].flatMap(entitiesOf), ([id]) => id).sort(
    (one, other) => other.length - one.length,
  );
  const namesakes = grouped(
    mentions.map(([first]) => first),
    ([, name]) => folded(name),
  );
  const all = namesakes.flatMap((own) =>
    own.map(([id, name], n) => ({ id, name, label: n ? `${name} (${n + 1})` : name })),
  );
  entities = new Map(all.map((entity) => [entity.id, { ...entity, key: folded(entity.label) }]));
  fill(
    byId("entities"),
    all.map(({ label }) => h("option", { value: label })),
  );
}

// Whole words match. The last may be unfinished, so it matches as a beginning if it is no word.
function withWords(items, text) {
  const wanted = wordsIn(text);
  if (!wanted.length) return items;
  const own = (item) =>
    (item.words ??= wordsIn([sentence(item), ...(item.quotes ?? []).map(([words]) => words)].join(" ")));
  const last = wanted.pop();
  const candidates = items.filter((item) => wanted.every((word) => own(item).includes(word)));
  const whole = candidates.filter((item) => own(item).includes(last));
  return whole.length ? whole : candidates.filter((item) => own(item).some((word) => word.startsWith(last)));
}

// The items that the clocks and filters leave. Panning and sliding reuse the last result.
function scene({ known: day, words, entity: name }) {
  const causes = [data, entities, day, words, name];
  if (lastScene?.causes.every((cause, n) => cause === causes[n])) return lastScene;
  const by = day ?? Number.MAX_VALUE;
  const known = data.items.filter(({ since = -Infinity, until = Infinity }) => since <= by && by < until);
  const worded = withWords(known, words);
  const typed = folded(name);
  const entity = typed && entityCalled(typed);
  const meant = new Set(
    entity
      ? [entity.id]
      : [...entities.values()].filter(({ key }) => typed && key.startsWith(typed)).map(({ id }) => id),
  );
  const matching = typed ? worded.filter((item) => entitiesOf(item).some(([id]) => meant.has(id))) : worded;
  if (entity) matching.sort((one, other) => meant.has(other.subjectId) - meant.has(one.subjectId));
  return (lastScene = { causes, known, worded, entity, matching, isReplaced: replacedAmong(known) });
}

// `source` is the field being typed in, which must be left as it is.
function render(source) {
  const [focus, tab, shown] = [document.activeElement, currentTab(), scene(state)];
  const home = focus.closest(".view");
  const isEmpty = !data.items.length && !path.length;
  const open = isEmpty ? [] : [...new Set([tab, WIDE.matches && !IS_GRAPH ? "truths" : tab])];
  for (const name in VIEWS) byId(name).hidden = !open.includes(name);
  byId("bar").hidden = byId("filters").hidden = isEmpty;
  const [summary] = open.map((name) => VIEWS[name](shown));
  const sentences = [
    isEmpty ? data.empty : isFiltered() && !shown.matching.length ? `Nothing matches the filter${knownBy()}.` : summary,
    data.omitted &&
      `${counted(data.omitted, "item")} did not fit in this page; narrow it to an entity or to some dates.`,
  ];
  const text = sentences.filter(Boolean).join(" ");
  if (byId("summary").textContent !== text) byId("summary").textContent = text; // it is read aloud
  byId("summary").className = tab === "truths" && !isEmpty ? "unseen" : "quiet";
  if (!isEmpty) showControls(source);
  drawDetails(shown);
  if (!focus.isConnected && home) (withKey(focus.dataset.key) ?? home).focus({ preventScroll: true });
}

function showControls(source) {
  const set = (id, values) => byId(id) === source || Object.assign(byId(id), values);
  set("entity", { value: state.entity });
  set("words", { value: state.words });
  byId("bar").hidden = IS_GRAPH;
  if (IS_GRAPH) return;
  for (const button of byId("tabs").children) button.ariaCurrent = button.value === currentTab();

  const [first, last] = currentTab() === "chart" ? currentView() : data.view;
  set("day", { valueAsNumber: chosenDay() * DAY });
  set("day-slider", { min: Math.ceil(first / DAY), max: dayOf(last + 1) - 1, value: chosenDay() });
  byId("day-slider").ariaValueText = spelt(byId("day-slider").valueAsNumber);

  // Each step of this slider is a day on which something was said.
  const stops = data.stops ?? [];
  byId("known-clock").hidden = stops.length < 2;
  if (stops.length < 2) return;
  const known = state.known ?? stops.at(-1);
  set("known", { valueAsNumber: known * DAY });
  set("known-slider", { min: 0, max: stops.length - 1, value: stops.findLastIndex((day) => day <= known) });
  byId("known-slider").ariaValueText = state.known === null ? "all that is known" : spelt(known);
}

// A `step` is a change that the browser's Back takes back.
function update(change, { source, step } = {}) {
  const isStep = step && window === top; // a notebook's frame keeps out of its host's history
  if (isStep) history.replaceState(state, "");
  state = { ...state, ...change };
  if (isStep) history.pushState(state, "");
  clearTimeout(saving);
  saving = setTimeout(() => history.replaceState(state, ""), 150); // browsers ration these calls
  render(source);
}

// A filter leaves the view alone, unless none of its matches is in it.
function filtering(change) {
  const { matching, known } = scene({ ...state, ...change });
  const isLost =
    !IS_GRAPH &&
    matching !== known &&
    matching.length &&
    !matching.some((item) => inView(item, state.view ?? data.view));
  return { ...change, detour: isLost ? spanOf(matching) : null };
}

function centreOn(id) {
  const change = { entity: entities.get(id).label, words: "", tab: "graph", pinned: null };
  update(filtering(change), { step: true });
  byId("graph").focus();
}

// Where the page holds only a spread of the days, it goes by the last one that it has.
function knownOn(day) {
  if (day === null || day >= data.stops.at(-1)) return null;
  return data.spread ? (data.stops.findLast((stop) => stop <= day) ?? data.stops[0]) : day;
}

function start() {
  const typedDay = ({ valueAsNumber, validity }) =>
    validity.valid && !Number.isNaN(valueAsNumber) ? dayOf(valueAsNumber) : null;
  const changes = {
    entity: ({ value }) => filtering({ entity: value }),
    words: ({ value }) => filtering({ words: value }),
    day: (field) => ({ day: typedDay(field), ...(typedDay(field) !== null && revealing(typedDay(field))) }),
    known: (field) => ({ known: knownOn(typedDay(field)) }),
    "day-slider": ({ valueAsNumber: day }) => ({ day, ...revealing(day) }),
    "known-slider": ({ valueAsNumber }) => ({ known: knownOn(data.stops[valueAsNumber]) }),
  };
  for (const [id, change] of Object.entries(changes))
    byId(id).oninput = ({ target }) => update(change(target), { source: target });
  byId("day").onblur = byId("known").onblur = () => showControls();
  for (const button of byId("tabs").children) {
    // Where that list is always in sight, its tab is the keyboard's way past the chart.
    button.onclick = () =>
      button.value === "truths" && WIDE.matches
        ? byId("truths").focus()
        : update({ tab: button.value }, { step: true });
  }
  byId("reset").onclick = () => update({ ...FRESH, tab: state.tab }, { step: true });
  onpopstate = (event) => update(event.state ?? FRESH);
  new ResizeObserver(() =>
    document.documentElement.style.setProperty("--bar", `${byId("bar").offsetHeight}px`),
  ).observe(byId("bar"));
  onresize = () => render(document.activeElement);
  listenToChart();
  listenToDetails();
  drawKey();
  listEntities();
  render();
}
