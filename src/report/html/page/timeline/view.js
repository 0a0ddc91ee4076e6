// What part of the timeline is in view: the period, the rows that live in it, and the chosen row.

const TALLEST_TIMELINE = 520;
const MOST_THREADS_AT_FIRST = 100;
const SHORTEST_PERIOD_NS = 100;

class TimelineView {
  /** @param {TimelineContent} content */
  constructor(content) {
    this.content = content;
    this.period = { fromNs: 0, toNs: content.lengthNs };
    this.filter = "";
    this.rows = content.rows;
    this.showsThreads = this.rows.filter(row => row.isThread).length <= MOST_THREADS_AT_FIRST;
    /** @type {TimelineRow | null} */
    this.chosen = null;
    this.isStale = false;
    this.pinnedHeight = AXIS_HEIGHT + OVERVIEW_HEIGHT + content.pinned.length * ROW_HEIGHT + 3;
    this.height = Math.min(this.pinnedHeight + this.rows.length * ROW_HEIGHT, TALLEST_TIMELINE);
    this.canvas = element("canvas", { style: `height: ${this.height}px` });
    this.sheet = element("div", {}, this.canvas);
    this.frame = element("div", {
      class: "lanes", tabindex: 0, role: "application", style: `height: ${this.height + 2}px`,
      "aria-label": "Timeline", "aria-describedby": "timeline-keys",
    }, this.sheet);
    this.periodLabel = element("span", { class: "note", id: "period" });
    this.readout = element("p", { class: "readout", "aria-live": "polite" });
    this.show(0, content.lengthNs);
  }

  /** @returns {Box} */
  box() {
    const right = this.frame.clientWidth;

    return { left: Math.round(clamp(right / 5, 90, 190)), right, top: 0, bottom: this.height };
  }

  periodNs() {
    return this.period.toNs - this.period.fromNs;
  }

  /**
   * The time at a distance from the left edge.
   * @param {number} x
   */
  timeAt(x) {
    const { left, right } = this.box();

    return this.period.fromNs + this.periodNs() * clamp((x - left) / (right - left), 0, 1);
  }

  /** @type {(y: number) => TimelineRow | null} */
  rowAt(y) {
    const below = y - AXIS_HEIGHT - OVERVIEW_HEIGHT;
    const scrolled = y - this.pinnedHeight + this.frame.scrollTop;

    if (below < 0) return this.content.all;
    if (y < this.pinnedHeight) return this.content.pinned[Math.floor(below / ROW_HEIGHT)] || null;
    return this.rows[Math.floor(scrolled / ROW_HEIGHT)] || null;
  }

  /** Keeps the top row at the top or, if it leaves, the next one that stays. */
  listRows() {
    const all = this.content.rows;
    const top = all.indexOf(this.rows[Math.floor(this.frame.scrollTop / ROW_HEIGHT)]);
    /** @type {(row: TimelineRow) => boolean} */
    const stays = row => overlaps(this.period, row.fromNs, row.toNs) &&
      (this.showsThreads || !row.isThread) && row.owner.toLowerCase().includes(this.filter);
    const above = all.slice(0, Math.max(top, 0)).filter(stays).length;

    this.rows = all.filter(stays);
    this.sheet.style.height = `${this.pinnedHeight + this.rows.length * ROW_HEIGHT}px`;
    this.frame.scrollTop = above * ROW_HEIGHT;
  }

  /** @type {(fromNs: number, lengthNs: number) => void} */
  show(fromNs, lengthNs) {
    const startNs = clamp(fromNs, 0, this.content.lengthNs - lengthNs);
    const stepNs = lengthNs / 100;

    this.period = { fromNs: startNs, toNs: startNs + lengthNs };
    this.periodLabel.textContent =
      `${showInstant(startNs, stepNs)} to ${showInstant(startNs + lengthNs, stepNs)}`;
    this.listRows();
    this.choose(this.chosen);
  }

  /** @type {(factor: number, aboutNs?: number) => void} */
  zoom(factor, aboutNs = this.period.fromNs + this.periodNs() / 2) {
    const wholeNs = this.content.lengthNs;
    const shortestNs = Math.min(Math.max(SHORTEST_PERIOD_NS, wholeNs / 1e12), wholeNs);
    const lengthNs = clamp(this.periodNs() / factor, shortestNs, wholeNs);

    this.show(aboutNs - (aboutNs - this.period.fromNs) * lengthNs / this.periodNs(), lengthNs);
  }

  /** @param {number} share Of the period in view. */
  pan(share) {
    this.show(this.period.fromNs + share * this.periodNs(), this.periodNs());
  }

  /** @param {number} pixels */
  drag(pixels) {
    const { left, right } = this.box();

    this.pan(-pixels / (right - left));
  }

  /** @type {(stillX: number, fromX: number, toX: number) => void} */
  pinch(stillX, fromX, toX) {
    this.zoom((Math.abs(toX - stillX) + 1) / (Math.abs(fromX - stillX) + 1), this.timeAt(stillX));
  }

  /** @type {(row: TimelineRow | null, atNs?: number) => void} */
  choose(row, atNs = NaN) {
    this.chosen = row;
    this.readout.textContent = "";
    addContent(this.readout, rowInWords(row || this.content.all, this.period, atNs));
    this.paintSoon();
  }

  /**
   * Chooses a row above or below, and scrolls to it.
   * @param {number} rows
   */
  step(rows) {
    const all = [this.content.all, ...this.content.pinned, ...this.rows];
    const current = Math.max(all.indexOf(this.chosen || all[0]), 0);
    const row = all[clamp(current + rows, 0, all.length - 1)];
    const top = this.rows.indexOf(row) * ROW_HEIGHT;

    this.frame.scrollTop =
      clamp(this.frame.scrollTop, top + ROW_HEIGHT + this.pinnedHeight - this.height, top);
    this.choose(row);
  }

  paintSoon() {
    if (!this.isStale) requestAnimationFrame(() => this.paint());
    this.isStale = true;
  }

  /** @type {(painter: Painter, rows: TimelineRow[], top: number, gridTop: number) => void} */
  paintRows(painter, rows, top, gridTop) {
    const chosen = this.chosen ? rows.indexOf(this.chosen) : -1;

    if (chosen >= 0) painter.band(top + chosen * ROW_HEIGHT, ROW_HEIGHT, "wash");
    painter.grid(gridTop, top + rows.length * ROW_HEIGHT);
    rows.forEach((row, index) => painter.row(row, top + index * ROW_HEIGHT));
  }

  /** The rows that scroll come first, and the pinned part covers any that stick out under it. */
  paint() {
    const painter = new Painter(this.canvas, this.box(), this.period);
    const scrolled = this.frame.scrollTop;
    const first = Math.floor(scrolled / ROW_HEIGHT);
    const count = Math.ceil((this.height - this.pinnedHeight) / ROW_HEIGHT) + 1;

    this.isStale = false;
    this.paintRows(painter, this.rows.slice(first, first + count),
      this.pinnedHeight - scrolled % ROW_HEIGHT, this.pinnedHeight);
    painter.band(0, this.pinnedHeight, "card");
    painter.band(this.pinnedHeight - 2, 1, "rule");
    this.paintRows(painter, this.content.pinned, AXIS_HEIGHT + OVERVIEW_HEIGHT, 0);
    painter.axis();
    painter.overview(this.content.all, AXIS_HEIGHT);
    painter.use("suspended", 0.15);
    painter.spans(this.content.halts, AXIS_HEIGHT, this.height);
  }
}
