// The pinned item: beside the views on a wide screen, and over them on a narrow one.

let detailed = null; // what the card was drawn for, so that a redraw spares a half-filled form
let opener = null;
let editForms = () => null; // served.js gives some to a key that may write

function pin(item, key) {
  opener = key;
  update({ pinned: item.id });
  byId("pinned").focus();
}

function unpin() {
  update({ pinned: null });
  (withKey(opener) ?? byId(currentTab())).focus();
}

function quoteList(quotes) {
  const entry = ([words, speaker, day, ...labels]) =>
    h("li", {}, h("q", {}, words), quiet([speaker, spelt(day), ...labels].join(" · ")));
  return h("ul", { class: "quotes" }, quotes.map(entry));
}

function drawDetails({ known }) {
  const card = byId("details");
  const item = [...known, ...path].find((each) => each.id === state.pinned);
  if (!item || (card.open && card.matches(":modal") === WIDE.matches)) card.close();
  if (!item) return;
  if (detailed?.item !== item || detailed.known !== state.known) fill(card, detailsOf(item));
  detailed = { item, known: state.known };
  if (card.open) return;
  if (WIDE.matches)
    card.setAttribute("open", ""); // show() would take the focus from a slider
  else card.showModal();
}

function detailsOf(item) {
  const confidence = item.confidence ?? 1;
  const rows = {
    When: item.when,
    "In place of": item.was?.[1],
    Status: item.status,
    Reason: item.reason,
    Confidence: `${Math.round(100 * confidence)}%${item.doubtful ? ", which is doubtful" : ""}`,
    "Believed until": item.until !== undefined && spelt(item.until),
    Id: h("code", {}, item.id),
  };
  const around = ([id, name]) =>
    h("button", { class: "node", "aria-label": `Show the graph around ${name}`, onclick: () => centreOn(id) }, name);
  return h(
    "div",
    {},
    h(
      "div",
      { class: "top" },
      h("h2", { id: "pinned", tabindex: "-1" }, sentence(item)),
      h("button", { "aria-label": "Close", onclick: unpin }, "×"),
    ),
    h(
      "dl",
      {},
      Object.entries(rows).map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]),
    ),
    quoteList(quotesOf(item)),
    item.moreQuotes && h("p", { class: "quiet" }, `The memory holds ${counted(item.moreQuotes, "later quote")} too.`),
    h("p", { class: "row" }, entitiesOf(item).map(around)),
    editForms(item),
  );
}

function listenToDetails() {
  const card = byId("details");
  card.oncancel = (event) => {
    event.preventDefault();
    unpin();
  };
  card.addEventListener("click", (event) => event.target === card && unpin()); // the backdrop
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && WIDE.matches && card.open && event.target.type !== "search") unpin();
  });
}
