// The chart: a lane for each subject and predicate, in which every item is a button.

const [GAP, SHORTEST, TAIL, DOT, LONGEST_LABEL] = [6, 10, 14, 7, 420]; // in pixels
const [FEW_LANES, TRACKS_IN_ALL, FEWEST_TRACKS] = [20, 48, 3];
const LOOKS = [
  ["held", "It was true"],
  ["held pale", "It began or ended in here"],
  ["held unstarted", "No start was told"],
  ["held open", "It still holds"],
  ["held follows", "It took another's place"],
  ["held doubtful", "Doubtful"],
  ["disputed", "Two claims clash"],
  ["event", "An event"],
  ["undated", "An event, on the day told"],
  ["plan", "A plan or a wish"],
  ["void", "Corrected or denied"],
];
const ruler = document.createElement("canvas").getContext("2d");

const currentView = () => state.detour ?? state.view ?? data.view;
const inView = (item, [first, last]) => item.start < last && (item.end ?? Infinity) >= first;
const isOn = (item, day) => (isState(item) ? holds(item, day) : dayOf(item.start) <= day && day <= dayOf(item.end));
const labelOf = (item) => `${item.value}${item.doubtful ? " (?)" : ""}`;

function spanOf(items) {
  let [first, last] = [Infinity, -Infinity];
  for (const { start, end } of items) [first, last] = [Math.min(first, start), Math.max(last, end ?? start)];
  const margin = Math.max((last - first) * 0.04, 2 * DAY);
  return [first - margin, last + 3 * margin];
}

function drawChart({ matching, isReplaced }) {
  const view = currentView();
  const width = byId("scale").clientWidth;
  const x = (moment) => clamp(((moment - view[0]) / (view[1] - view[0])) * width, 0, width);
  const visible = matching.filter((item) => inView(item, view));
  const [lanes, more] = some("lanes", grouped(visible, laneKey), FEW_LANES, "lane");
  const tracks = Math.max(FEWEST_TRACKS, Math.floor(TRACKS_IN_ALL / lanes.length));
  const frame = { x, width, view, tracks, isReplaced };
  ruler.font = getComputedStyle(byId("lanes")).font;

  const at = (moment) => ({ left: `${x(moment)}px` });
  const ticks = ticksIn(view, width / 84);
  const noon = (chosenDay() + 0.5) * DAY;
  const cursor = () => view[0] <= noon && noon <= view[1] && h("i", { class: "cursor", style: at(noon) });
  const labelled = ticks.filter(([moment]) => x(moment) < width - 56);
  fill(
    byId("scale"),
    labelled.map(([moment, text]) => h("span", { style: at(moment) }, text)),
    cursor(),
  );
  fill(
    byId("lanes"),
    h(
      "div",
      { class: "grid" },
      ticks.map(([moment]) => h("i", { style: at(moment) })),
      cursor(),
    ),
    grouped(lanes, ([item]) => item.subjectId).map((own) =>
      h(
        "div",
        {},
        h("h2", {}, own[0][0].subject),
        own.map((lane) => drawLane(lane, frame)),
      ),
    ),
    more,
  );
  const outside = matching.length - visible.length;
  const dates = `from ${SHORT_DATE(view[0])} to ${SHORT_DATE(view[1])}`;
  const first = more ? ` The first ${number(lanes.length)} lanes are shown.` : "";
  return `${counted(visible.length, "item")} ${dates}${outside ? `, and ${number(outside)} outside these dates` : ""}${knownBy()}.${first}`;
}

// Each item takes the first track with room. Those that find none are ticks until the lane is opened.
function drawLane(items, frame) {
  const key = `lane ${laneKey(items[0])}`;
  const most = state.opened[key] ?? frame.tracks * (isEvent(items[0]) ? 2 : 1);
  // Where some may find no room, the chosen day's go first, or else the value that a history ends with.
  const isWanted = (item) => (state.day === null ? Boolean(item.was) && item.end === undefined : isOn(item, state.day));
  const ranked = items.length > most + 1 ? items.toSorted((one, other) => isWanted(other) - isWanted(one)) : items;
  const boxes = ranked.map((item) => measure(item, frame));
  const tracks = [];
  for (const box of boxes) {
    const isFree = (others) => others.every((other) => other.right <= box.left + 0.5 || box.right <= other.left + 0.5);
    box.track = tracks.findIndex(isFree);
    if (box.track < 0) box.track = tracks.push([]) - 1;
    if (box.track > most) tracks.pop();
    else tracks[box.track].push(box);
  }
  if (boxes.some((box) => box.track > most)) tracks.pop(); // the last track goes to the ticks
  const [placed, crowded] = [tracks.flat(), boxes.filter((box) => box.track >= tracks.length)];
  placed.sort((one, other) => one.item.start - other.item.start);
  const ticks = [...new Set(crowded.map((box) => Math.round(box.x0)))].map((left) =>
    h("i", { style: { left: `${left}px` } }),
  );
  return h(
    "div",
    { class: "lane" },
    h("h3", {}, items[0].predicate),
    h(
      "ul",
      { style: { "--tracks": tracks.length } },
      placed.map((box) => h("li", {}, drawMark(box, frame))),
    ),
    crowded.length && [moreButton(key, crowded.length, 2 * most + 10, "item"), h("div", { class: "ticks" }, ticks)],
  );
}

// The shape lies from x0 to x1, and takes from `left` to `right` with its label.
function measure(item, { x, width, view, isReplaced }) {
  item.width ??= Math.ceil(ruler.measureText(labelOf(item)).width) + 2 + (item.was ? 16 : 0);
  const bar = isState(item);
  const x0 = clamp(x(item.start), bar ? 0 : DOT, width - SHORTEST);
  const end = isReplaced(item) ? item.end : (item.fades ?? item.end ?? Infinity);
  const x1 = Math.max(x(end), x0 + (bar ? SHORTEST : DOT));
  const unstarted = bar && !item.began && !item.was && item.start > view[0];
  const from = Math.max(0, x0 - (bar ? TAIL * unstarted : DOT));

  // The label goes where it first fits, else where there is most room. A successor needs the right.
  const after = bar ? x1 + GAP : x0 + DOT + GAP;
  const sides = [{ at: after, room: width - after }, { room: from - GAP }];
  const inside = { at: x0 + GAP, room: bar ? x1 - x0 - 2 * GAP - 2 : 0 };
  const places = [inside, ...(isReplaced(item) ? sides.reverse() : sides)];
  const whole = Math.min(item.width, LONGEST_LABEL);
  const place = places.find(({ room }) => room >= whole) ?? places.sort((one, other) => other.room - one.room)[0];
  const text = Math.min(whole, place.room);
  const label = place.at ?? from - GAP - text;
  const apart = place === inside ? 0 : 3 * GAP; // so that it is nearer to its own shape than to the next
  const [left, right] = [label < from ? label - apart : from, Math.max(x1, label + text + (label > from ? apart : 0))];
  return { item, x0, x1, label, text, unstarted, left: Math.max(left, 0), right: Math.min(right, width) };
}

function drawMark({ item, x0, x1, label, text, unstarted, left, right, track }, { x }) {
  const [sureFrom, sureTo] = item.sure ?? [item.start, item.end];
  const sure = [x(sureFrom), x(sureTo ?? Infinity)].map((at) => clamp(at, x0, x1) - x0);
  const isShort = x1 - x0 <= SHORTEST;
  const pixels = {
    left,
    width: right - left,
    "--x": x0 - left,
    "--length": x1 - x0,
    "--label": label - left,
    "--text": text,
  };
  [pixels["--sure-from"], pixels["--sure-to"]] = isShort ? [0, SHORTEST] : [sure[0], Math.max(sure[1], sure[0] + 3)];
  const style = {
    ...Object.fromEntries(Object.entries(pixels).map(([name, n]) => [name, `${n}px`])),
    "--track": track,
  };
  const looks = classes(
    "mark",
    item.look,
    unstarted && "unstarted",
    item.end === undefined && "open",
    item.was && "follows",
    item.doubtful && "doubtful",
    state.day !== null && !isOn(item, state.day) && "faded",
    stepOf(item) && "lit",
  );
  return pinButton(
    "chart",
    item,
    { class: looks, style, "aria-label": described(item) },
    h("i", {}),
    h("span", {}, labelOf(item)),
  );
}

function drawKey() {
  const sample = (looks) => h("span", { class: `mark ${looks}`, "aria-hidden": "true" }, h("i", {}), h("span", {}));
  fill(
    byId("looks"),
    LOOKS.map(([looks, meaning]) => h("li", {}, sample(looks), meaning)),
  );
}

const SHORT_DATE = dateFormat({ dateStyle: "medium" });
const TICK_DAY = dateFormat({ day: "numeric", month: "short" });
const TICK_MONTH = dateFormat({ month: "short", year: "numeric" });

// At most `room` round dates, each with its label.
function ticksIn([first, last], room) {
  const least = (last - first) / DAY / room;
  const multiples = (step, low, high) =>
    Array.from({ length: (high - low) / step + 2 }, (_, n) => (Math.floor(low / step) + n) * step);
  const monthOf = (moment) => new Date(moment).getUTCFullYear() * 12 + new Date(moment).getUTCMonth();
  const days = [1, 2, 7, 14].find((step) => step >= least);
  const months =
    [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24_000].find((step) => step * 30 >= least) ?? 60_000;
  const ticks = days
    ? multiples(days, dayOf(first), dayOf(last)).map((day) => [day * DAY, TICK_DAY(day * DAY)])
    : multiples(months, monthOf(first), monthOf(last)).map((month) => {
        const moment = new Date(0).setUTCFullYear(0, month);
        return [moment, month % 12 ? TICK_MONTH(moment) : `${month / 12}`];
      });
  return ticks.filter(([moment]) => first <= moment && moment <= last);
}

// A view of this length that starts as near to `first` as the items and the day allow.
function bounded(first, length, day = chosenDay()) {
  const [low, high] = spanOf([...data.items, { start: day * DAY }]);
  const limits = [Math.min(low, data.view[0]), Math.max(high, data.view[1])];
  length = Math.min(length, limits[1] - limits[0]);
  first = clamp(first, limits[0], limits[1] - length);
  return { view: [first, first + length], detour: null };
}

function revealing(day) {
  const [first, last] = currentView();
  return first <= day * DAY && (day + 1) * DAY - 1 <= last
    ? {}
    : bounded((day + 0.5) * DAY - (last - first) / 2, last - first, day);
}

function pan(share) {
  const [first, last] = currentView();
  update(bounded(first + share * (last - first), last - first));
}

// `anchor` is the share of the width at which the date stays put: by default, the chosen day's.
function zoom(factor, anchor) {
  const [first, last] = currentView();
  const ofDay = ((chosenDay() + 0.5) * DAY - first) / (last - first);
  anchor ??= ofDay >= 0 && ofDay <= 1 ? ofDay : 0.5;
  const length = Math.max((last - first) * factor, 3 * DAY);
  update(bounded(first + (last - first - length) * anchor, length));
}

function shareAt(clientX) {
  const { left, width } = byId("scale").getBoundingClientRect();
  return (clientX - left) / width;
}

function goToLane(step) {
  const lanes = [...byId("lanes").querySelectorAll(".lane")];
  const next = lanes.indexOf(document.activeElement.closest(".lane")) + step;
  lanes[next]?.querySelector("button").focus();
}

function listenToChart() {
  const moves = {
    earlier: () => pan(-0.3),
    later: () => pan(0.3),
    "zoom-in": () => zoom(0.5),
    "zoom-out": () => zoom(2),
  };
  for (const [id, move] of Object.entries(moves)) byId(id).onclick = move;
  byId("everything").onclick = () => update(bounded(-Infinity, Infinity));
  const keys = {
    ArrowLeft: moves.earlier,
    ArrowRight: moves.later,
    "+": moves["zoom-in"],
    "=": moves["zoom-in"],
    "-": moves["zoom-out"],
  };
  Object.assign(keys, { ArrowUp: () => goToLane(-1), ArrowDown: () => goToLane(1) });
  byId("chart").onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  };
  byId("scale").onclick = ({ clientX }) => {
    const [first, last] = currentView();
    update({ day: dayOf(first + shareAt(clientX) * (last - first)) });
  };
  const lanes = byId("lanes");
  lanes.ondblclick = (event) => event.target.closest("button") || zoom(0.5, shareAt(event.clientX));
  lanes.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(clamp(event.deltaY, -50, 50) / 150), shareAt(event.clientX));
  };

  const grips = new Map(); // where each finger, or the mouse, last was
  lanes.onpointerdown = (event) => {
    if (event.isPrimary) grips.clear();
    grips.set(event.pointerId, event.clientX);
  };
  lanes.onpointerup = lanes.onpointercancel = (event) => grips.delete(event.pointerId);
  lanes.onpointermove = ({ pointerId, clientX, buttons }) => {
    const before = grips.get(pointerId);
    if (before === undefined || !buttons || Math.abs(clientX - before) < GAP) return;
    lanes.setPointerCapture(pointerId); // so that a drag is no click, and outlives a redraw
    grips.set(pointerId, clientX);
    const other = [...grips].find(([id]) => id !== pointerId)?.[1];
    if (other === undefined) pan(shareAt(before) - shareAt(clientX));
    else zoom((Math.abs(before - other) + 20) / (Math.abs(clientX - other) + 20), shareAt(other));
  };
}
