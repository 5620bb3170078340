// The views that are lists: what was true on the day, what changed, and the table.

function drawTruths({ matching, known }) {
  const day = chosenDay();
  const [facts, all] = [matching, known].map((items) => items.filter((item) => holds(item, day)));
  const [subjects, more] = some(
    "subjects",
    grouped(facts, (item) => item.subjectId),
    12,
    "subject",
  );
  const count = isFiltered()
    ? `${number(facts.length)} of ${counted(all.length, "fact")} true on this day, with the filter`
    : counted(all.length, "fact");
  const summary = `${all.length ? count : "Nothing is known to have been true then"}${knownBy()}.`;
  fill(
    byId("truths"),
    h("h2", { id: "true-on" }, `True on ${spelt(day)}`),
    h("p", { class: "quiet" }, summary),
    subjects.map((own) => {
      const [lanes, rest] = some(`truths ${own[0].subjectId}`, grouped(own, laneKey), 12, "predicate");
      return [h("h3", {}, own[0].subject), h("dl", {}, lanes.map(truthsOfLane)), rest];
    }),
    more,
  );
  return `True on ${spelt(day)}: ${summary}`;
}

function truthsOfLane(items) {
  const [shown, more] = some(`truths ${laneKey(items[0])}`, items, 5, "value");
  const values = shown.map((item) => h("div", {}, pinButton("truths", item, {}, item.value), badges(item)));
  return [h("dt", {}, items[0].predicate), h("dd", {}, values, more)];
}

// As in `changes`, a fact with no told start has not begun: it was only first spoken of.
function changesIn(items, isReplaced) {
  const by = (moment) => `by ${longDate(moment)}`;
  return items.flatMap((item) => {
    if (item.look === "event") return { item, kind: "happened", at: item.start, when: () => item.when };
    if (!isState(item)) return [];
    const start = {
      item,
      kind: item.was ? "changed" : "began",
      at: item.start,
      when: () => item.began ?? by(item.start),
    };
    const end = { item, kind: "ended", at: item.end, when: () => item.ended ?? by(item.end) };
    return [(item.was || item.began) && start, item.end !== undefined && !isReplaced(item) && end].filter(Boolean);
  });
}

const MONTH = dateFormat({ month: "long", year: "numeric" });

function drawChanges({ matching, isReplaced }) {
  const all = changesIn(matching, isReplaced).filter(({ at }) => dayOf(at) <= (state.day ?? Infinity));
  const [shown, more] = some(
    "changes",
    all.sort((one, other) => other.at - one.at),
    50,
    "change",
  );
  const entry = ({ item, kind, when }) =>
    h(
      "li",
      {},
      h("span", { class: `badge ${kind}` }, kind),
      h(
        "div",
        {},
        pinButton(kind, item, {}, sentence(item)),
        badges(item),
        h("div", { class: "quiet" }, kind === "changed" && `in place of ${item.was[1]}, `, when()),
      ),
    );
  fill(
    byId("changes"),
    grouped(shown, ({ at }) => MONTH(at)).map((own) => [h("h2", {}, MONTH(own[0].at)), h("ul", {}, own.map(entry))]),
    more,
  );
  return `${counted(all.length, "change")}${state.day === null ? "" : ` up to ${spelt(state.day)}`}${knownBy()}. The latest come first.`;
}

function drawTable({ matching }) {
  const lanes = grouped(matching, (item) => item.subjectId).flatMap((own) => grouped(own, laneKey));
  const [shown, more] = some(
    "table",
    lanes.flatMap((lane) => lane.sort((one, other) => one.start - other.start)),
    50,
    "row",
  );
  const row = (item) => {
    const [quote] = quotesOf(item);
    const what = h("th", { scope: "row" }, pinButton("table", item, {}, sentence(item)), badges(item));
    return h(
      "tr",
      {},
      what,
      h("td", {}, item.when),
      h("td", { class: "quiet" }, quote && `${quote[1]}, ${spelt(quote[2])}`),
    );
  };
  const head = h(
    "tr",
    {},
    ["What", "When", "First said"].map((name) => h("th", { scope: "col" }, name)),
  );
  fill(byId("table"), shown.length && h("table", {}, h("thead", {}, head), h("tbody", {}, shown.map(row))), more);
  return `${counted(matching.length, "item")}${knownBy()}.`;
}
