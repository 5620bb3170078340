// Places marks on tracks so that no label touches another, as layout.py does for a static picture.

const SIZES = DATA.sizes;

function inView(mark, [first, last]) {
  return mark.start < last && (mark.end === null || mark.end >= first);
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return [...groups.values()];
}

function layOut(lanes, view, width, tracksOf) {
  const layout = { lanes: [], marks: [], ticks: [], height: 0 };
  for (const group of grouped(lanes, (lane) => lane.subject_id)) {
    layout.height += SIZES.heading;
    for (const lane of group) {
      const top = layout.height;
      const onTrack = (item, track) => ({ ...item, y: top + SIZES.padding + (track + 0.5) * SIZES.track });
      const items = lane.marks.filter((mark) => inView(mark, view)).map((mark) => measure(mark, view, width));
      const { placed, crowded } = pack(items, tracksOf(lane));
      const used = 1 + Math.max(0, ...placed.map((item) => item.track));
      const byPixel = new Map(crowded.reverse().map((item) => [Math.floor(item.x0), item]));
      layout.marks.push(...placed.map((item) => onTrack(item, item.track)));
      layout.ticks.push(...[...byPixel.values()].map((item) => onTrack(item, used)));
      const h = (used + (crowded.length > 0)) * SIZES.track + 2 * SIZES.padding;
      layout.lanes.push({
        heading: lane === group[0] ? lane.subject : "",
        title: lane.title,
        y: top,
        h,
        more: crowded.length ? `+ ${crowded.length.toLocaleString("en")} more` : "",
        hint: ["Click to show more of this lane", "", "", ""],
        rank: lane.rank,
      });
      layout.height += h;
    }
  }
  return layout;
}

function measure(mark, [first, last], width) {
  const { gap, shortest, tail } = SIZES;
  const x = (moment) => Math.min(Math.max(((moment - first) / (last - first)) * width, 0), width);
  const x0 = Math.min(x(mark.start), width - shortest);
  let x1 = mark.end === null ? width : x(mark.fades ?? mark.end);
  let left, right, choices;
  if (mark.bar) {
    x1 = Math.max(x1, x0 + shortest);
    left = x0 - tail * mark.no_start;
    right = mark.leads_to === null ? x1 : Math.max(x1, x(mark.leads_to) + shortest);
    const inset = mark.follows ? 2 * gap : gap;
    const inside = inset + mark.width + gap <= x1 - x0 ? [x0 + inset] : [];
    const sides = [right + gap, left - gap - mark.width];
    choices = [...inside, ...(mark.leads_to === null ? sides : sides.reverse())];
  } else {
    [left, right] = [x0 - gap, Math.max(x1, x0 + gap)];
    choices = [x0 + shortest, x0 - shortest - mark.width];
  }
  const labelX = choices.find((at) => at >= 0 && at <= width - mark.width) ?? x0 + shortest;
  return { ...mark, x0, x1, labelX, left: Math.min(left, labelX), right: Math.max(right, labelX + mark.width) };
}

function pack(items, tracks) {
  const apart = (one, other) => one.right + SIZES.gap <= other.left || other.right + SIZES.gap <= one.left;
  const taken = Array.from({ length: tracks }, () => []);
  const placed = new Map();
  const crowded = [];
  for (const item of items) {
    const origin = placed.get(item.follows)?.track;
    const track = taken.findIndex((others, n) => n !== origin && others.every((other) => apart(item, other)));
    if (track < 0) {
      crowded.push(item);
    } else {
      taken[track].push(item);
      placed.set(item.id, { ...item, track });
    }
  }
  return { placed: [...placed.values()], crowded };
}
