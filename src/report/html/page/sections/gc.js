// Garbage collection: pauses and heap over time, and the tables behind them.

const GC_KEYS = ["runtime", "collector", "collections", "span_ns", "throughput"];
const PAUSE_KEYS = ["count", "total_ns", "mean_ns", "p50_ns", "p99_ns", "max_ns", "tail_mean_ns"];
const WORST_KEYS = ["start_ns", "wall_ns", "active_ns", "cpu_ns", "kind", "cause", "stretched"];
const GC_CHART_HEIGHT = 170;

/**
 * Each run of a log has a clock of its own, so the runs are laid end to end.
 * @type {(points: GcPoint[], shareOneClock: boolean) => number[]}
 */
function gcTimes(points, shareOneClock) {
  let offsetNs = 0;
  let latestNs = 0;

  return points.map((point, index) => {
    if (!shareOneClock && index > 0 && point.run > points[index - 1].run) offsetNs = latestNs;
    latestNs = largest([latestNs, offsetNs + point.start_ns]);
    return offsetNs + point.start_ns;
  });
}

/**
 * Against time; or, where the log has no times, against the order of the pauses.
 * @param {string} description
 * @param {number[]} timesNs
 * @param {number} highest
 * @param {TickShower} show
 * @param {(xs: number[], y: Scale) => Content} draw
 */
function chartOverTime(description, timesNs, highest, show, draw) {
  const isDated = timesNs.some(isKnown);
  const positions = isDated ? timesNs : timesNs.map((_, index) => index + 1);

  return highest > 0 && chart(description, GC_CHART_HEIGHT, width => {
    const box = plotBox(width, GC_CHART_HEIGHT);
    const first = smallest(positions);
    const last = largest(positions);
    const x = linearScale(first < last / 2 || first === last ? 0 : first, last,
      box.left + 4, box.right - 4);
    const y = linearScale(0, highest, box.bottom, box.top);

    return [
      bottomAxis(x, box, isDated ? showTimeTick : showNumber), leftAxis(y, box, show),
      draw(positions.map(x.place), y),
    ];
  });
}

/**
 * Thousands of shapes are slow to draw, and in each column of pixels the longest hides the rest.
 * @type {(points: GcPoint[], xs: number[]) => { point: GcPoint, x: number }[]}
 */
function visiblePauses(points, xs) {
  const placed = points.map((point, index) => ({ point, x: xs[index] }));

  return [...groupedBy(placed, ({ x }) => Math.round(x)).values()]
    .map(column => column.sort((a, b) => compareCells(a.point.max_ns, b.point.max_ns, -1))[0]);
}

/** @type {(points: GcPoint[], timesNs: number[]) => Content} */
function pausesChart(points, timesNs) {
  const longestNs = largest(points.map(point => point.max_ns));

  return chartOverTime("Pauses over time", timesNs, longestNs, showTimeTick, (xs, y) =>
    visiblePauses(points, xs).map(({ point, x }) => shape("line", {
      x1: x, y1: y.place(0), x2: x, y2: y.place(point.max_ns),
      stroke: "var(--pause)", "stroke-width": 2, "stroke-linecap": "round",
    }, shape("title", {}, `${showDuration(point.max_ns)} at ${showDuration(point.start_ns)}`))));
}

/** @type {(points: GcPoint[], timesNs: number[]) => Content} */
function heapChart(points, timesNs) {
  const before = points.map(point => point.heap_before_bytes);
  const after = points.map(point => point.heap_after_bytes);
  const view = chartOverTime("Heap over time", timesNs, largest([...before, ...after]), showBytes,
    (xs, y) => [
      curve(before.map((bytes, index) => [xs[index], y.place(bytes)]), "queued"),
      curve(after.map((bytes, index) => [xs[index], y.place(bytes)]), "accent"),
    ]);

  return view && [view, legend([["before a collection", "queued"], ["after it", "accent"]])];
}

/** @type {(points: GcPoint[], isLive: boolean) => Content} */
function gcCharts(points, isLive) {
  const timesNs = gcTimes(points, isLive);

  return [
    titled("Pauses over time", pausesChart(points, timesNs)),
    points.some(point => point.count > 1) &&
      note("There are too many pauses to draw: each line is the longest of several."),
    !isLive && points.some(point => point.run > 1) && note("The runs are laid end to end."),
    titled("Heap over time", heapChart(points, timesNs)),
  ];
}

/**
 * A program that marks its own pauses leaves no log of them, but they are on the timeline.
 * @type {(activity: Activity | null) => GcPoint[]}
 */
function markedPauses(activity) {
  return placedSpans(activity && activity.pauses).map(pause => ({
    run: 1,
    count: 1,
    start_ns: pause.start_ns,
    max_ns: pause.length_ns,
    heap_before_bytes: NaN,
    heap_after_bytes: NaN,
  }));
}

/** @param {GcGroup[]} kinds */
function pauseKindsTable(kinds) {
  /** @type {Column<GcGroup>[]} */
  const columns = [
    textColumn("kind and cause", group => group.name),
    barColumn(group => group.total_ns, largest(kinds.map(kind => kind.total_ns))),
    ...columnsOf(kinds, PAUSE_KEYS),
  ];

  return table("Pauses by kind", columns, kinds,
    { children: group => group.causes || [], startsOpen: () => false });
}

/** @type {(report: TallyReport) => Content} */
function gcSection({ gc, time, activity }) {
  const shown = [...GC_KEYS, "pauses", "timeline", "kinds", "worst", "phases", "limits"];
  const rest = gc && recordView(gc, shown);

  return gc && [
    figureList(figuresOf(gc, GC_KEYS)),
    titled("Limits", recordTable("Limits", gc.limits)),
    titled("Stop-the-world pauses", figureList(figuresOf(gc.pauses, PAUSE_KEYS))),
    gcCharts(gc.timeline.length ? gc.timeline : markedPauses(activity), Boolean(time)),
    titled("By kind", pauseKindsTable(gc.kinds)),
    titled("The longest", recordTable("The longest pauses", gc.worst, WORST_KEYS)),
    titled("The collector's phases", phaseTree(gc.phases)),
    rest && folded("All the other figures", () => rest),
  ];
}
