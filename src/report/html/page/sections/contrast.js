// Two reports side by side: each figure and phase, before and after.

/** @type {Record<string, Shower>} */
const CHANGE_SHOWERS = { ns: showDuration, bytes: showBytes, count: showNumber };

/**
 * A row that only groups others has no figures.
 * @type {(change: Change, value: number) => string}
 */
function showSide(change, value) {
  const isGroup = change.children.length && !isKnown(change.before) && !isKnown(change.after);

  return isGroup ? "" : CHANGE_SHOWERS[change.unit](value);
}

/** @param {Change} change */
function changeInWords(change) {
  if (change.presence !== "both") return change.presence;
  return isKnown(change.ratio) ? showChange(change.ratio) : "";
}

/** @param {Change} change */
function pairedBars({ before, after }) {
  const whole = largest([before, after]);
  /** @type {(value: number, colour: string) => HTMLElement} */
  const bar = (value, colour) => element("div", { class: "bar thin" },
    element("div", { style: `width: ${cssShare(value, whole)}; background: var(--${colour})` }));

  return [bar(before, "blocked"), bar(after, "accent")];
}

/** @type {(name: string, changes: Change[]) => Content} */
function changeTree(name, changes) {
  /** @type {(side: "before" | "after") => Column<Change>} */
  const sideColumn = side => ({
    title: side,
    numeric: true,
    value: change => change[side],
    cell: change => showSide(change, change[side]),
  });

  return titled(name, table(name, [
    textColumn("name", change => change.name),
    sideColumn("before"),
    sideColumn("after"),
    { title: "change", numeric: true, value: change => change.ratio, cell: changeInWords },
    { title: "before, after", value: change => change.ratio, cell: pairedBars },
  ], changes, { children: change => change.children, startsOpen: () => true }));
}

/** @type {(contrast: Contrast | null) => Content} */
function contrastSection(contrast) {
  return contrast && [
    recordTable("The two reports", [contrast.before, contrast.after]),
    contrast.removed.length > 0 && note(`Only before: ${contrast.removed.join(", ")}`),
    contrast.added.length > 0 && note(`Only after: ${contrast.added.join(", ")}`),
    changeTree("Figures", contrast.figures),
    changeTree(`Phases, in ${contrast.on_active_clock ? "active" : "wall"} time`, contrast.phases),
  ];
}
