// What the views share. People's words only ever become text nodes, never markup.
// A moment is milliseconds on the speaker's wall clock, and a day is a count of days since 1970.

const DAY = 86_400_000;
const WIDE = matchMedia("(min-width: 1000px)"); // there is room for the side panel
const byId = (id) => document.getElementById(id);
const dataIn = (page) => JSON.parse(page.getElementById("data").textContent);

let data = dataIn(document);
const IS_GRAPH = data.title === "Graph"; // it holds the facts of one day, and has one view
let path = data.path ?? []; // the facts that an answer went through

// Every control and view is drawn from this alone, so that none can disagree with another.
const FRESH = {
  tab: IS_GRAPH ? "graph" : "chart",
  entity: "", // as typed
  words: "",
  day: null,
  known: null,
  view: null, // the chart's first and last moment, once it has been moved
  detour: null, // stands in for the view while a filter's matches lie outside it
  pinned: null,
  opened: {}, // how many to show, for each list that has been opened further
};
let state = history.state ?? FRESH;

const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const dayOf = (moment) => Math.floor(moment / DAY);
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
const dateFormat = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options }).format;
const longDate = dateFormat({ dateStyle: "long" });
const spelt = (day) => longDate(day * DAY);

const isEvent = (item) => !item.objectId;
const isState = (item) => item.look === "held" || item.look === "disputed";
const chosenDay = () => state.day ?? state.known ?? data.day;
const knownBy = () => (state.known === null ? "" : `, as known by ${spelt(state.known)}`);
const isFiltered = () => Boolean(state.entity.trim() || state.words.trim());
const stepOf = (item) => path.findIndex((step) => step.id === item.id) + 1;
const quotesOf = (item) => (item.quotes ?? []).filter(([, , day]) => day <= (state.known ?? Infinity));
const sentence = (item) => `${item.subject}${isEvent(item) ? "" : ` ${item.predicate}`}: ${item.value}`;
const caveats = (item) => [item.status, item.doubtful && "doubtful"].filter(Boolean);
const described = (item) =>
  [sentence(item), item.was && `in place of ${item.was[1]}`, item.when, ...caveats(item)].filter(Boolean).join(", ");

// A day stands for its last moment, as it does in `as_of`.
function holds(item, day) {
  return IS_GRAPH || (isState(item) && dayOf(item.start) <= day && day < dayOf(item.end ?? Infinity));
}

function entitiesOf(item) {
  return [[item.subjectId, item.subject], ...(isEvent(item) ? (item.others ?? []) : [[item.objectId, item.value]])];
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

const laneKey = (item) => (item.lane ??= `${item.subjectId} ${isEvent(item)} ${item.predicate}`);

// Tells of a fact whether another took its place at the moment that it ended.
function replacedAmong(items) {
  const key = (subject, item, object, moment) => `${subject} ${item.predicate} ${object} ${moment}`;
  const vacated = new Set();
  for (const item of items.filter((each) => each.was)) {
    vacated.add(key(item.subjectId, item, item.was[0], item.start));
    vacated.add(key(item.was[0], item, item.objectId, item.start));
  }
  return (item) => vacated.has(key(item.subjectId, item, item.objectId, item.end));
}

// An element. A name that starts with "on" takes a handler, and `style` takes an object.
function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") for (const entry of Object.entries(value)) element.style.setProperty(...entry);
    else if (name.startsWith("on")) element[name] = value;
    else if (value) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

const classes = (...names) => names.filter(Boolean).join(" ");
const quiet = (text) => h("span", { class: "quiet" }, text);
const badges = (item) => caveats(item).map((word) => [" ", h("span", { class: `badge ${word}` }, word)]);

// `data-key` is how the focus finds a button again after it has been drawn anew.
function pinButton(place, item, attributes, ...children) {
  const [quote] = quotesOf(item);
  const own = { "data-key": `${place} ${item.id}`, "data-item": item.id, "aria-haspopup": "dialog" };
  const title = quote && `“${quote[0]}” (${quote[1]}, ${spelt(quote[2])})`;
  const looks = classes(attributes.class ?? "link", item.id === state.pinned && "pinned");
  return h(
    "button",
    { ...attributes, ...own, title, class: looks, onclick: () => pin(item, own["data-key"]) },
    children,
  );
}

// The first few of a list, and a button for the rest.
function some(key, list, few, noun) {
  const shown = state.opened[key] ?? few;
  return [list.slice(0, shown), moreButton(key, list.length - shown, shown + Math.max(shown, 10), noun)];
}

function moreButton(key, rest, next, noun) {
  const keyed = () => [...document.querySelectorAll("[data-key]")];
  function onclick() {
    const before = new Set(keyed().map((each) => each.dataset.key));
    update({ opened: { ...state.opened, [key]: next } });
    keyed()
      .find((each) => !before.has(each.dataset.key))
      ?.focus();
  }
  return (
    rest > 0 && h("button", { class: "link more", "data-key": key, onclick }, `+ ${counted(rest, `more ${noun}`)}`)
  );
}
