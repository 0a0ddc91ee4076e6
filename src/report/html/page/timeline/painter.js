// Paints the timeline on a canvas. Where a pixel holds several states, they share its height.

const AXIS_HEIGHT = 22;
const OVERVIEW_HEIGHT = 56;
const ROW_HEIGHT = 18;
const FEWEST_TICKS = 3.5;

/** Less of a thread than this in a column is the error of adding and subtracting levels. */
const LEAST_LEVEL = 1e-6;

class Painter {
  /**
   * Sizes and clears the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {Box} box Where time is drawn; the labels go to its left.
   * @param {Period} period
   */
  constructor(canvas, box, period) {
    this.box = box;
    this.period = period;
    this.columns = Math.max(Math.round(box.right - box.left), 1);
    this.x = linearScale(period.fromNs, period.toNs, box.left, box.right);
    this.ticks = this.x.ticks(Math.max(this.columns / 90, FEWEST_TICKS));
    this.style = getComputedStyle(canvas);
    canvas.width = box.right * devicePixelRatio;
    canvas.height = box.bottom * devicePixelRatio;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.textBaseline = "middle";
    this.context.font = `12px ${this.style.fontFamily}`;
  }

  /** @type {(colour: string, opacity?: number) => void} */
  use(colour, opacity = 1) {
    this.context.fillStyle = this.style.getPropertyValue(`--${colour}`);
    this.context.globalAlpha = opacity;
  }

  /**
   * Where there is too little room, the words are cut just before their ending.
   * @type {(words: string, x: number, y: number, room: number, ending?: string) => void}
   */
  write(words, x, y, room, ending = "") {
    const whole = words.length - ending.length;
    let length = Math.min(whole, 200);
    const shown = () => words.slice(0, length) + (length < whole ? "…" : "") + ending;

    while (length > 0 && this.context.measureText(shown()).width > room) length--;
    if (this.context.measureText(shown()).width <= room) this.context.fillText(shown(), x, y);
  }

  /** @type {(top: number, height: number, colour: string) => void} */
  band(top, height, colour) {
    this.use(colour);
    this.context.fillRect(0, top, this.box.right, height);
  }

  /** @type {(top: number, bottom: number) => void} */
  grid(top, bottom) {
    this.use("rule");
    for (const ns of this.ticks.values) {
      this.context.fillRect(Math.round(this.x.place(ns)), top, 1, bottom - top);
    }
  }

  axis() {
    const { step, values } = this.ticks;

    this.use("faint");
    for (const ns of values) {
      const words = showInstant(ns, step);
      const x = this.x.place(ns) + 4;

      if (x + this.context.measureText(words).width <= this.box.right) {
        this.context.fillText(words, x, AXIS_HEIGHT / 2);
      }
    }
  }

  /**
   * Stacks a layer of levels on those before it, as far as there is room. Equal neighbours are
   * painted as one.
   * @param {Float64Array} levels
   * @param {Float64Array} stacked The height that each column has reached.
   * @param {{ bottom: number, room: number, unit: number }} where
   */
  layer(levels, stacked, { bottom, room, unit }) {
    let run = { from: 0, base: 0, height: 0 };

    for (let column = 0; column <= this.columns; column++) {
      const base = stacked[column];
      const wanted = levels[column] > LEAST_LEVEL ? Math.max(levels[column] * unit, 1) : 0;
      const height = Math.min(wanted, room - base) || 0;

      stacked[column] += height;
      if (Math.abs(base - run.base) + Math.abs(height - run.height) < 0.01) continue;
      if (run.height > 0) {
        this.context.fillRect(this.box.left + run.from, bottom - run.base - run.height,
          column - run.from, run.height);
      }
      run = { from: column, base, height };
    }
  }

  /**
   * How many threads ran, and how many more wanted to.
   * @type {(row: TimelineRow, top: number) => void}
   */
  overview(row, top) {
    const [running, queued] = threadsByColumn(row.lanes, this.period, this.columns);
    const runnable = [...running].map((level, column) => level + queued[column]);
    const most = Math.ceil(largest([1, ...runnable]) - LEAST_LEVEL);
    const stacked = new Float64Array(this.columns + 1);
    const room = OVERVIEW_HEIGHT - 6;
    const where = { bottom: top + OVERVIEW_HEIGHT - 3, room, unit: room / most };

    this.use("running");
    this.layer(running, stacked, where);
    this.use("queued");
    this.layer(queued, stacked, where);
    this.use("ink");
    this.write(row.label, 0, top + 20, this.box.left - 6);
    this.use("faint");
    this.write(`0 to ${showNumber(most)}`, 0, top + 36, this.box.left - 6);
  }

  /**
   * Waiting is a thin line behind the rest, so that work stands out.
   * @type {(lanes: Lane[], top: number) => void}
   */
  states(lanes, top) {
    const [running, queued, blocked, suspended, unknown] =
      threadsByColumn(lanes, this.period, this.columns);
    const stacked = new Float64Array(this.columns + 1);
    const room = ROW_HEIGHT - 4;

    this.use("blocked");
    this.layer(blocked, stacked.slice(), { bottom: top + 10, room: 2, unit: Infinity });
    this.use("unknown", 0.6);
    this.layer(unknown, stacked.slice(), { bottom: top + 12, room: 6, unit: Infinity });
    for (const [colour, levels] of Object.entries({ running, queued, suspended })) {
      this.use(colour);
      this.layer(levels, stacked, { bottom: top + ROW_HEIGHT - 2, room, unit: room });
    }
  }

  /** @type {(spans: Span[]) => { span: Span, left: number, width: number }[]} */
  inView(spans) {
    return spans.filter(span => overlaps(this.period, span.start_ns, endOf(span))).map(span => {
      const left = Math.max(this.x.place(span.start_ns), this.box.left);
      const right = Math.min(this.x.place(endOf(span)), this.box.right);

      return { span, left, width: Math.max(right - left - 0.5, 1) };
    });
  }

  /** @type {(spans: Span[], top: number, height: number) => void} */
  spans(spans, top, height) {
    for (const { left, width } of this.inView(spans)) {
      this.context.fillRect(left, top, width, height);
    }
  }

  /** @type {(row: TimelineRow, top: number) => void} */
  spanNames(row, top) {
    this.use(row.colour === "phase" ? "ink" : "card");
    for (const { span, left, width } of this.inView(row.spans)) {
      if (width > 28) this.write(span.name, left + 4, top + ROW_HEIGHT / 2, width - 8);
    }
  }

  /** @type {(row: TimelineRow, top: number) => void} */
  row(row, top) {
    const indent = Math.min(row.depth * 8, this.box.left / 6);
    const [id] = row.label.match(/ \d+$/) || [""];

    if (row.lanes.length) this.states(row.lanes, top);
    this.use(row.colour);
    if (row.lanes.length) {
      this.spans(row.spans, top, 5);
    } else {
      this.spans(row.spans, top + 1, ROW_HEIGHT - 2);
      this.spanNames(row, top);
    }
    this.use(row.isThread ? "faint" : "ink");
    this.write(row.label, indent, top + ROW_HEIGHT / 2, this.box.left - indent - 6, id);
  }
}
