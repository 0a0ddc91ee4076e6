// The tree of phases, with a bar for each worker.

const PHASE_KEYS = [
  "count", "wall_ns", "self_ns", "active_ns", "cpu_ns", "gross_ns", "net_ns", "parallelism",
  "imbalance",
];
const PHASE_DETAIL_KEYS = [
  "busy_cores", "allocated_bytes", "gc_count", "gc_ns", "lock_wait_ns", "bottleneck", "note",
];
const MOST_WORKER_BARS = 256;

/** @param {Phase} phase */
function phaseLength(phase) {
  return isKnown(phase.wall_ns) ? phase.wall_ns : largest([phase.gross_ns, phase.net_ns]);
}

/**
 * A worker that took no part is an outline, which differs from one that took no time.
 * @param {Phase} phase
 */
function workerBars(phase) {
  const timesNs = new Map(phase.workers.map(worker => [worker.index, worker.wall_ns]));
  const slots = largest([phase.worker_slots, ...phase.workers.map(worker => worker.index + 1)]);
  const busiestNs = largest([...timesNs.values()]);
  const bars = Array.from({ length: clamp(slots, 0, MOST_WORKER_BARS) }, (_, index) => {
    const ns = timesNs.get(index);
    const name = `worker ${index}`;

    return element("div", ns === undefined
      ? { class: "absent", title: `${name} took no part` }
      : { style: `height: ${cssShare(ns, busiestNs)}`, title: `${name} ${showDuration(ns)}` });
  });

  return bars.length > 0 && element("div",
    { class: "workers", role: "img", "aria-label": bars.map(bar => bar.title).join(", ") }, bars);
}

/** @type {(roots: Phase[]) => Content} */
function phaseTree(roots) {
  const all = depthFirst(roots, phase => phase.children).map(({ row }) => row);
  const workers = {
    title: "workers",
    meaning: "Each worker's time against the busiest. An outline took no part.",
    value: (/** @type {Phase} */ phase) => phase.workers.length,
    cell: workerBars,
  };
  /** @type {Column<Phase>[]} */
  const columns = [
    textColumn("phase", phase => phase.name),
    barColumn(phaseLength, largest(all.map(phaseLength))),
    ...(all.some(phase => phase.workers.length) ? [workers] : []),
    ...columnsOf(all, [...PHASE_KEYS, ...PHASE_DETAIL_KEYS]),
  ];

  return table("Phases", columns, roots,
    { children: phase => phase.children, startsOpen: () => true });
}
