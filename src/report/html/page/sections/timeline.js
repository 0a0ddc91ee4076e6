// The timeline's section: its controls for keys, pointers and fingers, and its notes.

/** @type {Record<string, (view: TimelineView) => void>} */
const TIMELINE_KEYS = {
  "+": view => view.zoom(2),
  "=": view => view.zoom(2),
  "-": view => view.zoom(1 / 2),
  "0": view => view.zoom(0),
  ArrowLeft: view => view.pan(-1 / 5),
  ArrowRight: view => view.pan(1 / 5),
  ArrowUp: view => view.step(-1),
  ArrowDown: view => view.step(1),
  PageUp: view => view.step(-20),
  PageDown: view => view.step(20),
  Home: view => view.step(-Infinity),
  End: view => view.step(Infinity),
};

/** @param {TimelineView} view */
function followKeys(view) {
  view.frame.addEventListener("keydown", event => {
    const act = TIMELINE_KEYS[event.key];

    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(view);
  });
}

/**
 * A plain turn of the wheel is left to scroll; a trackpad's pinch comes with Ctrl.
 * @param {TimelineView} view
 */
function followWheel(view) {
  view.canvas.addEventListener("wheel", event => {
    if (event.ctrlKey || event.metaKey) {
      view.zoom(2 ** clamp(-event.deltaY / 100, -1, 1), view.timeAt(event.offsetX));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      view.drag(-event.deltaX);
    } else {
      return;
    }
    event.preventDefault();
  }, { passive: false });
}

/**
 * One pointer drags, and two pinch.
 * @param {TimelineView} view
 */
function followPointers(view) {
  /** @type {Map<number, number>} */
  const held = new Map();
  /** @type {(event: PointerEvent) => void} */
  const point = event => view.choose(view.rowAt(event.offsetY), view.timeAt(event.offsetX));

  view.canvas.addEventListener("pointerdown", event => {
    view.canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, event.offsetX);
    point(event);
  });
  view.canvas.addEventListener("lostpointercapture", event => held.delete(event.pointerId));
  view.canvas.addEventListener("pointermove", event => {
    const from = held.get(event.pointerId);
    const [other] = [...held].filter(([id]) => id !== event.pointerId).map(([, x]) => x);

    if (from === undefined) {
      point(event);
      return;
    }
    held.set(event.pointerId, event.offsetX);
    if (other === undefined) view.drag(event.offsetX - from);
    else view.pinch(other, from, event.offsetX);
  });
  view.canvas.addEventListener("dblclick", event => view.zoom(2, view.timeAt(event.offsetX)));
}

/** @param {TimelineView} view */
function timelineControls(view) {
  const filter = element("input",
    { type: "search", placeholder: "Name or id", "aria-label": "Filter the rows by name or id" });

  filter.addEventListener("input", () => {
    view.filter = filter.value.toLowerCase();
    view.pan(0);
  });
  return element("div", { class: "controls" },
    button("+", () => view.zoom(2), { "aria-label": "Zoom in" }),
    button("−", () => view.zoom(1 / 2), { "aria-label": "Zoom out" }),
    button("All", () => view.zoom(0), { "aria-label": "Show all of the time" }),
    filter,
    view.content.rows.some(row => row.isThread) && checkbox("Threads", view.showsThreads, isOn => {
      view.showsThreads = isOn;
      view.pan(0);
    }),
    view.periodLabel);
}

/** @param {Activity} activity */
function resolutionNote({ resolution_ns: resolutionNs, pauses, phases }) {
  /** @type {(spans: Spans | null, what: string) => Content} */
  const leftOut = (spans, what) => spans && spans.left_out > 0 &&
    ` ${showNumber(spans.left_out)} of the shortest ${what} are left out.`;

  return element("p", { class: "note", id: "resolution" },
    resolutionNs === 0 && "Every change of state that was seen is drawn.",
    resolutionNs > 0 && "The timeline has lost resolution: for stretches of up to " +
      `${showDuration(resolutionNs)}, it has the time in each state, but not their order.`,
    leftOut(pauses, "pauses"), leftOut(phases, "spans of phases"));
}

/** @type {(report: TallyReport) => Content} */
function timelineSection(report) {
  if (!report.activity) return null;

  const view = new TimelineView(timelineContent(report, report.activity));
  const colours = [...view.content.pinned, ...view.content.rows]
    .filter(row => row.spans.length).map(row => row.colour);
  const entries = [...STATES, ...["pause", "phase"].filter(colour => colours.includes(colour))];

  followKeys(view);
  followWheel(view);
  followPointers(view);
  view.frame.addEventListener("scroll", () => view.paintSoon());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => view.paintSoon());
  new ResizeObserver(() => view.paint()).observe(view.frame);
  return [
    timelineControls(view), view.frame, view.readout,
    legend(entries.map(name => [name, name])),
    resolutionNote(report.activity),
    element("p", { class: "note", id: "timeline-keys" },
      "Drag to move; pinch, double-click or Ctrl and wheel to zoom. Keys: + and − zoom, 0 shows " +
      "all, left and right move, up and down choose a row. Only rows alive in view are listed."),
  ];
}
