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

/** @type {<Item, Key>(items: Item[], keyOf: (item: Item) => Key) => Map<Key, Item[]>} */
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

/** @type {(spans: Span[], label: string, more?: Partial<TimelineRow>) => TimelineRow[]} */
function phaseRows(spans, label, more = {}) {
  return levelsOf(spans).map((level, index) =>
    timelineRow(index ? "" : label, { spans: level, colour: "phase", owner: label, ...more }));
}

/**
 * For marks, which name no thread, and for threads that the collector missed.
 * @param {Span[]} spans
 */
function loosePhaseRows(spans) {
  const groups = [...groupedBy(spans, span => span.tid || span.pid)];

  return groups.flatMap(([id, group]) =>
    phaseRows(group, groups.length > 1 && id ? `phases ${id}` : "phases"));
}

/**
 * Of threads that had one id, a span belongs to the last that was born before it. The key of those
 * that belong to no thread with a lane is undefined.
 * @type {(processes: Process[], lanes: Map<string, Lane>, spans: Span[]) => SpansByThread}
 */
function spansByThread(processes, lanes, spans) {
  const drawn = processes.flatMap(({ pid, threads }) => threads
    .filter(thread => lanes.has(thread.id) && isKnown(thread.tid))
    .map(thread => ({ ids: `${pid} ${thread.tid}`, thread })));
  const byIds = groupedBy(drawn, each => each.ids);

  return groupedBy(spans, span => {
    const namesakes = (byIds.get(`${span.pid} ${span.tid}`) || []).map(each => each.thread);

    return namesakes.filter(thread => thread.start_ns <= span.start_ns).pop() || namesakes[0];
  });
}

/**
 * A process's row sums its threads, and bears its pauses. A thread's phases lie under it.
 * @type {(process: Process, depth: number, drawn: TimelineParts) => TimelineRow[]}
 */
function rowsOfProcess(process, depth, { lanes, pauses, phases }) {
  const label = `${process.name || "?"} ${showAsIs(process.pid)}`;
  const threads = process.threads.filter(thread => lanes.has(thread.id));
  /** @type {(thread: Thread) => Lane[]} */
  const lanesOf = thread => [/** @type {Lane} */ (lanes.get(thread.id))];
  const whole = timelineRow(label, { lanes: threads.flatMap(lanesOf), depth });

  whole.spans = (pauses.get(process.pid) || [])
    .filter(pause => overlaps(whole, pause.start_ns, endOf(pause)));
  if (threads.length === 0) return [];
  return [whole, ...threads.flatMap(thread => {
    const name = `${thread.name || "?"} ${showAsIs(thread.tid)}`;
    const owner = threads.length > 1 ? `${label}, thread ${name}` : label;
    const under = phaseRows(phases.get(thread) || [], `phases ${showAsIs(thread.tid)}`,
      { depth: depth + 2, owner: `${owner}, phases` });
    const more = { lanes: lanesOf(thread), depth: depth + 1, isThread: true, owner };

    return threads.length > 1 ? [timelineRow(name, more), ...under] : under;
  })];
}

/** @type {(period: Period, fromNs: number, toNs: number) => boolean} */
function overlaps(period, fromNs, toNs) {
  return fromNs <= period.toNs && toNs >= period.fromNs;
}

/**
 * Phases that belong to no thread, and then the processes in the order of the tree.
 * @type {(report: TallyReport, activity: Activity) => TimelineRow[]}
 */
function scrollingRows({ processes, trace }, activity) {
  const lanes = new Map(activity.lanes.map(lane => [lane.thread, readLane(lane)]));
  const pauses = groupedBy(placedSpans(activity.pauses), pause => pause.pid);
  const phases = spansByThread(processes, lanes, placedSpans(activity.phases));
  const { roots, childrenOf } = familyOf(processes, Boolean(trace));

  return [
    ...loosePhaseRows(phases.get(undefined) || []),
    ...depthFirst(roots, childrenOf).flatMap(({ row: process, depth }) =>
      rowsOfProcess(process, depth, { lanes, pauses, phases })),
  ];
}

/** @type {(report: TallyReport, activity: Activity) => TimelineContent} */
function timelineContent(report, activity) {
  const { suspensions, time, trace } = report;
  const rows = scrollingRows(report, activity);
  const halts = suspensions.map(each => ({ ...each, name: each.cause, pid: NaN, tid: NaN }))
    .filter(span => isKnown(endOf(span)));
  const lanes = rows.flatMap(row => (row.isThread ? [] : row.lanes));
  const all = timelineRow("all threads", { lanes });
  const pinned = [
    timelineRow("suspended", { spans: halts, colour: "suspended" }),
    timelineRow("GC pauses", { spans: placedSpans(activity.pauses) }),
  ].filter(row => row.spans.length);
  const endsNs = [all, ...pinned, ...rows].map(row => row.toNs);

  return {
    all, pinned, rows, halts,
    lengthNs: largest([1, time ? time.wall_ns : 0, trace ? trace.window_ns : 0, ...endsNs]),
  };
}
