// What every page shares. People's words are only ever set as text, never as markup.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showTooltip(event, tip) {
  const box = byId("tooltip");
  box.hidden = !tip;
  if (!tip) return;
  const [what, when, quote, source] = tip;
  const parts = [element("b", what), element("span", when), element("q", quote), element("span", source, "quiet")];
  box.replaceChildren(...parts.filter((part) => part.textContent));
  box.style.left = "0";
  const { width, height } = box.getBoundingClientRect();
  const below = event.clientY + 16;
  box.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - width - 20))}px`;
  box.style.top = `${below + height < innerHeight ? below : Math.max(0, event.clientY - height - 12)}px`;
}

async function mount(spec) {
  const tooltip = (handler, event, item, tip) => showTooltip(event, tip);
  const options = { mode: "vega", renderer: "svg", actions: false, defaultStyle: false, tooltip };
  return (await vegaEmbed(byId("chart"), spec, options)).view;
}

function ready() {
  document.body.dataset.ready = "true";
}
