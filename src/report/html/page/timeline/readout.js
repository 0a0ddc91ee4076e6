// Says in words what a row of the timeline shows, for those who point at it or cannot see it.

/** @type {(lanes: Lane[], period: Period) => string} */
function statesInWords(lanes, period) {
  const spentNs = threadsByColumn(lanes, period, 1)
    .map(([threads]) => Math.round(threads * (period.toNs - period.fromNs)));

  return STATES.flatMap((state, index) =>
    (spentNs[index] > 0 ? [`${state} ${showDuration(spentNs[index])}`] : [])).join(", ");
}

/**
 * Those under the pointer, if there are any; else the longest in view.
 * @type {(spans: Span[], period: Period, atNs: number) => string}
 */
function spansInWords(spans, period, atNs) {
  const reachNs = (period.toNs - period.fromNs) / 400;
  const inView = spans.filter(span => overlaps(period, span.start_ns, endOf(span)));
  const near = inView.filter(span =>
    overlaps({ fromNs: atNs - reachNs, toNs: atNs + reachNs }, span.start_ns, endOf(span)));
  const [longest] = (near.length ? near : inView).sort((a, b) => b.length_ns - a.length_ns);

  if (!longest) return "";
  return (near.length ? "" : `${showNumber(inView.length)} in view; the longest: `) +
    `${longest.name || "pause"}, ${showDuration(longest.length_ns)} ` +
    `from ${showInstant(longest.start_ns, reachNs)}`;
}

/** @type {(row: TimelineRow, period: Period, atNs: number) => Content} */
function rowInWords(row, period, atNs) {
  const states = statesInWords(row.lanes, period);
  const spans = spansInWords(row.spans, period, atNs);

  return [
    element("b", {}, row.owner), ": ",
    [states && `${states} in view`, spans].filter(Boolean).join(". ") || "nothing in view",
  ];
}
