// The rows of the timeline: some that stay in view, then phases, processes and threads.

/** @type {(label: string, more: Partial<TimelineRow>) => TimelineRow} */
function timelineRow(label, more) {
  const { lanes = [], spans = [] } = more;

  return {
    label, lanes, spans, depth: 0, colour: "pause", owner: label, ...more,
    fromNs: smallest([...lanes.map(({ edges }) => edges[0]), ...spans.map(span => span.start_ns)]),
    toNs: largest([...lanes.map(({ edges }) => edges[edges.length - 1]), ...spans.map(endOf)]),
  };
}

/** @param {Span} span */
function endOf(span) {
  return span.start_ns + span.length_ns;
}

/** @type {(spans: { longest: Span[] } | null) => Span[]} */
function placedSpans(spans) {
  return spans ? spans.longest.filter(span => isKnown(endOf(span))) : [];
}

/** @type {<Item>(items: Item[], keyOf: (item: Item) => number) => Map<number, Item[]>} */
function groupedBy(items, keyOf) {
  const groups = new Map();

  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

/**
 * Each span takes the first level that is free, so one lies under those that hold it.
 * @param {Span[]} spans
 */
function levelsOf(spans) {
  /** @type {Span[][]} */
  const levels = [];

  for (const span of spans) {
    const free = levels.find(level => endOf(level[level.length - 1]) <= span.start_ns);

    if (free) free.push(span);
    else levels.push([span]);
  }
  return levels;
}

/** @param {Span[]} spans */
function phaseRows(spans) {
  const groups = [...groupedBy(spans, span => span.tid || span.pid)];

  return groups.flatMap(([id, group]) => {
    const owner = groups.length > 1 && id ? `phases ${id}` : "phases";

    return levelsOf(group).map((level, index) =>
      timelineRow(index ? "" : owner, { spans: level, colour: "phase", owner }));
  });
}

/**
 * A process's row sums its threads, and bears its pauses.
 * @param {Process} process
 * @param {number} depth
 * @param {Map<string, Lane>} lanes
 * @param {Span[]} pauses
 */
function rowsOfProcess(process, depth, lanes, pauses) {
  const label = `${process.name || "?"} ${showAsIs(process.pid)}`;
  const threads = process.threads.flatMap(thread => {
    const lane = lanes.get(thread.id);
    const name = `${thread.name || "?"} ${showAsIs(thread.tid)}`;
    const more = { depth: depth + 1, isThread: true, owner: `${label}, thread ${name}` };

    return lane ? [timelineRow(name, { lanes: [lane], ...more })] : [];
  });
  const whole = timelineRow(label, { lanes: threads.flatMap(row => row.lanes), depth });

  whole.spans = pauses.filter(pause => overlaps(whole, pause.start_ns, endOf(pause)));
  if (threads.length === 0) return [];
  return threads.length === 1 ? [whole] : [whole, ...threads];
}

/** @type {(period: Period, fromNs: number, toNs: number) => boolean} */
function overlaps(period, fromNs, toNs) {
  return fromNs <= period.toNs && toNs >= period.fromNs;
}

/**
 * In the order of the tree.
 * @type {(report: TallyReport, activity: Activity) => TimelineRow[]}
 */
function processRows({ processes, trace }, activity) {
  const lanes = new Map(activity.lanes.map(lane => [lane.thread, readLane(lane)]));
  const pauses = groupedBy(placedSpans(activity.pauses), pause => pause.pid);
  const { roots, childrenOf } = familyOf(processes, Boolean(trace));

  return depthFirst(roots, childrenOf).flatMap(({ row: process, depth }) =>
    rowsOfProcess(process, depth, lanes, pauses.get(process.pid) || []));
}

/** @type {(report: TallyReport, activity: Activity) => TimelineContent} */
function timelineContent(report, activity) {
  const { suspensions, time, trace } = report;
  const tasks = processRows(report, activity);
  const halts = suspensions.map(each => ({ ...each, name: each.cause, pid: NaN, tid: NaN }))
    .filter(span => isKnown(endOf(span)));
  const lanes = tasks.flatMap(row => (row.isThread ? [] : row.lanes));
  const all = timelineRow("all threads", { lanes });
  const pinned = [
    timelineRow("suspended", { spans: halts, colour: "suspended" }),
    timelineRow("GC pauses", { spans: placedSpans(activity.pauses) }),
  ].filter(row => row.spans.length);
  const rows = [...phaseRows(placedSpans(activity.phases)), ...tasks];
  const endsNs = [all, ...pinned, ...rows].map(row => row.toNs);

  return {
    all, pinned, rows, halts,
    lengthNs: largest([1, time ? time.wall_ns : 0, trace ? trace.window_ns : 0, ...endsNs]),
  };
}
