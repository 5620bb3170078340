// The timeline's controls: the filters, zoom and the date slider.

const DAY = 86_400_000;
const LANES_AT_ONCE = 20;
const TRACKS_IN_ALL = 60;
const FEWEST_TRACKS = 4;
const MOST_LANES_LISTED = 100;
const MOST_VALUES_LISTED = 10;
const MOST_ENTITIES = 500;
const NARROWEST = 800;

const { left: GUTTER, right: MARGIN } = DATA.spec.padding;
const LIMITS = [Math.min(DATA.view[0], DATA.whole[0]), Math.max(DATA.view[1], DATA.whole[1])];
const fresh = () => ({ view: DATA.view, day: null, lanes: LANES_AT_ONCE, extraTracks: new Map() });
let state = fresh();
let matching = [];
let chart;

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const countMarks = (lanes) => lanes.reduce((sum, lane) => sum + lane.marks.length, 0);
const dayOf = (moment) => Math.floor(moment / DAY);
const endOf = (day) => (day + 1) * DAY - 0.5; // a day stands for its last moment, as in as_of
const holds = (mark, at) => mark.bar && mark.start <= at && (mark.end === null || at < mark.end);
const plotWidth = () => Math.max(byId("chart").clientWidth, NARROWEST) - GUTTER - MARGIN;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function applyFilters() {
  const entity = byId("entity").value;
  const words = folded(byId("text").value).split(/\s+/).filter(Boolean);
  const matches = (mark) =>
    (!entity || mark.entities.includes(entity)) &&
    words.every((word) => (mark.words ??= folded(`${mark.tip[0]} ${mark.tip[2]}`)).includes(word));
  matching = DATA.lanes
    .map((lane, rank) => ({ ...lane, rank, marks: lane.marks.filter(matches) }))
    .filter((lane) => lane.marks.length);
  const anyInView = matching.some((lane) => lane.marks.some((mark) => inView(mark, state.view)));
  if (matching.length && !anyInView) state.view = LIMITS;
}

async function draw() {
  const visible = matching
    .map((lane) => ({ ...lane, marks: lane.marks.filter((mark) => inView(mark, state.view)) }))
    .filter((lane) => lane.marks.length);
  const shown = visible.slice(0, state.lanes);
  const tracks = Math.max(FEWEST_TRACKS, Math.floor(TRACKS_IN_ALL / shown.length));
  const width = plotWidth();
  const layout = layOut(shown, state.view, width, (lane) => tracks * lane.share + (state.extraTracks.get(lane.rank) ?? 0));
  describe(visible, shown);
  showDay(width);
  chart.width(width).height(layout.height).signal("period", state.view);
  chart.signal("day", state.day === null ? null : endOf(state.day));
  for (const name of ["lanes", "marks", "ticks"]) chart.data(name, layout[name]);
  await chart.runAsync();
}

// Changes that arrive while the chart is drawing are drawn together afterwards.
let drawing = false;
let stale = false;
async function redraw() {
  stale = true;
  if (drawing) return;
  drawing = true;
  delete document.body.dataset.ready;
  while (stale) {
    await new Promise((resolve) => setTimeout(resolve));
    stale = false;
    await draw();
  }
  drawing = false;
  ready();
}

function describe(visible, shown) {
  const outside = countMarks(matching) - countMarks(visible);
  const hidden = visible.length - shown.length;
  const sentences = [
    matching.length ? `${counted(countMarks(shown), "item")} in ${counted(shown.length, "lane")}.` : "Nothing matches.",
    hidden && `Left out: ${counted(hidden, "lesser lane")}.`,
    outside && `Outside these dates: ${counted(outside, "item")}.`,
    DATA.omitted && `Too many for one file: ${counted(DATA.omitted, "item")}; write it with --entity or --since.`,
  ];
  byId("summary").textContent = sentences.filter(Boolean).join(" ");
  byId("more").hidden = !hidden;
}

function showDay(width) {
  const [min, max] = state.view.map(dayOf);
  const day = state.day ?? Math.max(min, Math.min(dayOf(DATA.lastSaid), max));
  const thumb = 16;
  Object.assign(byId("slider"), { min, max, value: day });
  Object.assign(byId("slider").style, { marginLeft: `${GUTTER - thumb / 2}px`, width: `${width + thumb}px` });
  if (document.activeElement !== byId("date")) byId("date").valueAsNumber = day * DAY;
  const spelt = new Date(day * DAY).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  byId("true-on").textContent = `True on ${spelt}`;
  byId("truths").replaceChildren(...truths(endOf(day)));
}

function truths(moment) {
  const lanes = grouped(matching, (lane) => lane.subject_id)
    .flat()
    .map((lane) => ({ ...lane, marks: lane.marks.filter((mark) => holds(mark, moment)) }))
    .filter((lane) => lane.marks.length);
  if (!lanes.length) return [element("p", "Nothing is known to have been true then.", "quiet")];
  const subjects = grouped(lanes.slice(0, MOST_LANES_LISTED), (lane) => lane.subject_id);
  const listed = subjects.flatMap((group) => [element("h3", group[0].subject), ...group.map(truthsOfLane)]);
  const rest = countMarks(lanes.slice(MOST_LANES_LISTED));
  return rest ? [...listed, element("p", `And ${counted(rest, "more fact")}: filter to see them.`, "quiet")] : listed;
}

function truthsOfLane({ title, marks }) {
  const line = element("p", "");
  line.append(element("span", `${title} `, "quiet"));
  marks.slice(0, MOST_VALUES_LISTED).forEach((mark, n) => {
    const value = element("span", mark.look === "disputed" ? `${mark.label} (disputed)` : mark.label);
    value.onpointermove = (event) => showTooltip(event, mark.tip);
    value.onpointerleave = (event) => showTooltip(event, null);
    line.append(n ? " · " : "", value);
  });
  const rest = marks.length - MOST_VALUES_LISTED;
  if (rest > 0) line.append(element("span", ` and ${rest} more`, "quiet"));
  return line;
}

function setView(first, length) {
  length = Math.min(length, LIMITS[1] - LIMITS[0]);
  first = Math.max(LIMITS[0], Math.min(first, LIMITS[1] - length));
  state.view = [first, first + length];
  redraw();
}

// `anchor` is the share of the width at which the date stays put.
function zoom(factor, anchor = 0.5) {
  const [first, last] = state.view;
  const length = Math.max((last - first) * factor, 2 * DAY);
  setView(first + (last - first - length) * anchor, length);
}

function anchorOf(event) {
  const x = event.clientX - byId("chart").querySelector("svg").getBoundingClientRect().left - GUTTER;
  return Math.max(0, Math.min(x / plotWidth(), 1));
}

function setDay(day) {
  state.day = Number.isNaN(day) ? null : day;
  redraw();
}

function refilter() {
  applyFilters();
  redraw();
}

function listEntities() {
  const mentions = DATA.lanes.flatMap((lane) => lane.marks.flatMap((mark) => mark.entities));
  const groups = grouped(mentions, (name) => name).sort((a, b) => b.length - a.length || a[0].localeCompare(b[0]));
  const option = ({ 0: name, length }) => new Option(`${name.slice(0, 60)} (${length})`, name);
  byId("entity").append(...groups.slice(0, MOST_ENTITIES).map(option));
}

function listenForPanning() {
  let grip = null;
  byId("chart").addEventListener("pointerdown", (event) => (grip = { x: event.clientX, view: state.view }));
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (grip = null));
  addEventListener("pointermove", (event) => {
    if (!grip || !event.buttons || Math.abs(event.clientX - grip.x) < 3) return;
    const [first, last] = grip.view;
    setView(first - ((event.clientX - grip.x) / plotWidth()) * (last - first), last - first);
  });
}

function listen() {
  byId("entity").onchange = byId("text").oninput = refilter;
  byId("slider").oninput = (event) => setDay(event.target.valueAsNumber);
  byId("date").onchange = (event) => setDay(dayOf(event.target.valueAsNumber));
  byId("zoom-in").onclick = () => zoom(0.5);
  byId("zoom-out").onclick = () => zoom(2);
  byId("everything").onclick = () => setView(LIMITS[0], Infinity);
  byId("more").onclick = () => {
    state.lanes += LANES_AT_ONCE;
    redraw();
  };
  byId("reset").onclick = () => {
    state = fresh();
    byId("entity").value = byId("text").value = "";
    refilter();
  };
  byId("chart").ondblclick = (event) => zoom(0.5, anchorOf(event));
  byId("chart").onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(Math.max(-50, Math.min(event.deltaY, 50)) / 150), anchorOf(event));
  };
  chart.addEventListener("click", (event, item) => {
    if (!item?.datum?.more) return;
    const { rank } = item.datum;
    state.extraTracks.set(rank, (state.extraTracks.get(rank) ?? 0) + 20);
    showTooltip(event, null);
    redraw();
  });
  addEventListener("resize", redraw);
  listenForPanning();
}

mount(DATA.spec).then((view) => {
  chart = view;
  listEntities();
  listen();
  refilter();
});
