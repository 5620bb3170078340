// The graph around an entity, unfolded into nested lists so that no edge crosses another.

const DEEPEST = 2; // an answer's path may go further

function drawGraph({ worded, entity }) {
  const facts = worded.filter((item) => !isEvent(item) && holds(item, chosenDay()));
  const ends = facts.flatMap((item) => [...new Set([item.subjectId, item.objectId])].map((id) => ({ id, item })));
  const touching = new Map(grouped(ends, ({ id }) => id).map((own) => [own[0].id, own.map(({ item }) => item)]));
  const [nodes, roots, drawn, spreadFrom] = [new Map(), [], new Set(), new Set()];

  function add(id, name, parent, edge) {
    const node = { id, name, edge, depth: parent ? parent.depth + 1 : 0, repeat: nodes.has(id), children: [] };
    node.backward = edge && edge.subjectId !== parent.id;
    if (!node.repeat) nodes.set(id, node);
    (parent?.children ?? roots).push(node);
    return node;
  }

  function follow(parent, edge) {
    drawn.add(edge.id);
    return add(...entitiesOf(edge)[edge.subjectId === parent.id ? 1 : 0], parent, edge);
  }

  // Breadth first. Only a root shows what leads to it, or each shared value would be a crowd.
  function spread(queue) {
    for (const node of queue) {
      const isOwn = (item) => item.subjectId === node.id;
      const open = (touching.get(node.id) ?? []).filter((item) => !drawn.has(item.id) && (isOwn(item) || !node.depth));
      const few = path.length || node.depth ? 3 : 10;
      const [edges, more] = some(
        `graph ${node.id}`,
        inTurns(open.sort((one, other) => isOwn(other) - isOwn(one))),
        few,
        "fact",
      );
      node.more = more;
      spreadFrom.add(node.id);
      queue.push(...edges.map((edge) => follow(node, edge)).filter((child) => !child.repeat && child.depth < DEEPEST));
    }
  }

  if (entity) add(entity.id, entity.name);
  path.forEach((edge, n) => {
    const leadsOn = path[n + 1] && entitiesOf(path[n + 1]).some(([id]) => id === edge.subjectId);
    const goesBack = leadsOn && !entitiesOf(path[n + 1]).some(([id]) => id === edge.objectId);
    const start = entitiesOf(edge)[goesBack ? 1 : 0];
    if (!drawn.has(edge.id)) follow(nodes.get(edge.subjectId) ?? nodes.get(edge.objectId) ?? add(...start), edge);
  });
  spread([...nodes.values()]);

  let more = null;
  if (!state.entity.trim()) {
    const most = state.opened.roots ?? (roots.length || 3); // beside a path, the rest waits to be asked for
    const isUnreached = (item) => !drawn.has(item.id) && !spreadFrom.has(item.subjectId);
    for (const item of facts) if (roots.length < most && isUnreached(item)) spread([add(item.subjectId, item.subject)]);
    more = moreButton(
      "roots",
      new Set(facts.filter(isUnreached).map((item) => item.subjectId)).size,
      2 * most + 4,
      "subject",
    );
  }

  const held = new Set(
    (IS_GRAPH ? data.items : path.filter((item) => holds(item, chosenDay()))).map((item) => item.id),
  );
  fill(
    byId("graph"),
    roots.length &&
      h(
        "ul",
        { class: "tree" },
        roots.map((root) => drawNode(root, held)),
      ),
    more,
  );
  return [
    `${entity ? `Around ${entity.name}` : "The graph"} on ${spelt(chosenDay())}${knownBy()}.`,
    !drawn.size && (state.entity.trim() && !entity ? "Give an entity's whole name." : "No fact to draw held then."),
    path.length && "The numbered edges are the answer's path.",
    path.some((item) => !held.has(item.id)) && "A dashed edge held at another time.",
  ]
    .filter(Boolean)
    .join(" ");
}

// One fact of each predicate, then the second of each, so that no predicate crowds out the rest.
function inTurns(facts) {
  const turns = grouped(facts, (item) => item.predicate).flatMap((own) => own.map((item, turn) => ({ item, turn })));
  return turns.sort((one, other) => one.turn - other.turn).map(({ item }) => item);
}

function drawNode({ id, name, edge, backward, repeat, children, more }, held) {
  const step = edge && stepOf(edge);
  const isLit = step || children.some((child) => stepOf(child.edge));
  const label = edge && `${step ? `${step}. ` : ""}${edge.predicate}${edge.doubtful ? " (?)" : ""}`;
  const looks = classes(
    "edge",
    backward && "backward",
    step && "lit",
    step && !held.has(edge.id) && "past",
    edge?.doubtful && "doubtful",
  );
  const own = {
    class: classes("node", isLit && "lit", repeat && "repeat"),
    "data-key": `node ${id} ${edge?.id ?? ""}`,
  };
  return h(
    "li",
    { class: step && "lit" },
    h(
      "div",
      {},
      edge && pinButton("graph", edge, { class: looks, "aria-label": `${label}. ${described(edge)}` }, label),
      h("button", { ...own, title: "Show the graph around this", onclick: () => centreOn(id) }, name),
    ),
    (children.length || more) &&
      h(
        "ul",
        {},
        children.map((child) => drawNode(child, held)),
        more && h("li", {}, more),
      ),
  );
}
