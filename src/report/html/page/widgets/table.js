// A table that sorts by any column, whose rows may hold rows. It draws a page of them at a time.

const ROWS_A_PAGE = 100;
const DEEPEST_INDENT = 12;
const LONGEST_UNWRAPPED = 40;

/**
 * Unknown figures go last in either direction.
 * @type {(a: number | string, b: number | string, direction: number) => number}
 */
function compareCells(a, b, direction) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return direction * (Number(a > b) - Number(a < b));
}

/**
 * Without recursion, since a chain of processes can be thousands deep.
 * @template Row
 * @param {Row[]} roots
 * @param {(row: Row) => Row[]} childrenOf
 */
function depthFirst(roots, childrenOf) {
  const pending = roots.map(row => ({ row, depth: 0 })).reverse();
  const all = [];

  for (let next = pending.pop(); next; next = pending.pop()) {
    all.push(next);
    for (const row of childrenOf(next.row).slice().reverse()) {
      pending.push({ row, depth: next.depth + 1 });
    }
  }
  return all;
}

/** @template Row */
class SortableTable {
  /**
   * @param {string} name
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   * @param {Tree<Row> | null} tree
   */
  constructor(name, columns, rows, tree) {
    this.columns = columns;
    this.rows = rows;
    this.tree = tree;
    /** @type {Map<Row, boolean>} */
    this.opened = new Map();
    /** @type {Column<Row> | null} */
    this.sortedBy = null;
    this.direction = 1;
    this.limit = ROWS_A_PAGE;
    this.headers = columns.map(column => this.header(column));
    this.body = element("tbody", {});
    this.more = button("", () => this.showMore(), { class: "more" });
    this.view = element("div", {},
      element("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": name },
        element("table", { style: `width: min(100%, ${columns.length * 10}rem)` },
          element("thead", {}, element("tr", {}, this.headers)), this.body)),
      this.more);
    this.draw();
  }

  /** @param {Column<Row>} column */
  header(column) {
    const meaning = column.meaning || "";

    return element("th", { scope: "col", class: column.numeric ? "numeric" : "" },
      button(column.title, () => this.sortBy(column), { title: meaning }),
      element("div", { class: "meaning" }, meaning));
  }

  /** @param {Column<Row>} column */
  sortBy(column) {
    if (this.sortedBy === column) this.direction = -this.direction;
    else this.direction = column.numeric ? -1 : 1;
    this.sortedBy = column;
    this.headers.forEach(header => header.removeAttribute("aria-sort"));
    this.headers[this.columns.indexOf(column)]
      .setAttribute("aria-sort", this.direction > 0 ? "ascending" : "descending");
    this.draw();
  }

  showMore() {
    this.limit *= 4;
    this.draw();
  }

  /** @param {Row[]} rows */
  sorted(rows) {
    const column = this.sortedBy;

    if (!column) return rows;
    return rows.slice().sort((a, b) =>
      compareCells(column.value(a), column.value(b), this.direction));
  }

  /** @param {Row} row */
  isOpen(row) {
    const chosen = this.opened.get(row);

    return chosen === undefined ? Boolean(this.tree && this.tree.startsOpen(row)) : chosen;
  }

  visibleRows() {
    return depthFirst(this.sorted(this.rows),
      row => (this.tree && this.isOpen(row) ? this.sorted(this.tree.children(row)) : []));
  }

  /** @type {(row: Row, position: number) => void} */
  toggle(row, position) {
    this.opened.set(row, !this.isOpen(row));
    this.draw();
    this.body.rows[position].getElementsByTagName("button")[0].focus();
  }

  /** @type {(row: Row, depth: number, position: number) => Content} */
  twist(row, depth, position) {
    const indent = Math.min(depth, DEEPEST_INDENT);
    const attributes = { class: "twist", style: `margin-left: ${indent}em` };

    if (!this.tree) return null;
    if (!this.tree.children(row).length) return element("span", attributes);
    return button("", () => this.toggle(row, position), {
      ...attributes,
      "aria-expanded": String(this.isOpen(row)),
      "aria-label": `Under ${this.columns[0].value(row)}`,
    });
  }

  /** @type {(row: Row, depth: number, position: number) => HTMLElement} */
  line(row, depth, position) {
    return element("tr", {}, this.columns.map((column, index) => {
      const cell = column.cell(row);
      const isLong = typeof cell === "string" && cell.length > LONGEST_UNWRAPPED;

      return element("td", { class: column.numeric ? "numeric" : isLong ? "long" : "" },
        index === 0 && this.twist(row, depth, position), cell === "n/a" ? aside(cell) : cell);
    }));
  }

  draw() {
    const visible = this.visibleRows();

    this.body.textContent = "";
    addContent(this.body, visible.slice(0, this.limit)
      .map(({ row, depth }, position) => this.line(row, depth, position)));
    this.more.hidden = visible.length <= this.limit;
    this.more.textContent =
      `Show more (${showNumber(this.limit)} of ${showNumber(visible.length)} rows)`;
  }
}

/**
 * @template Row
 * @param {string} name
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {Tree<Row> | null} tree
 * @returns {Content}
 */
function table(name, columns, rows, tree = null) {
  return rows.length > 0 && new SortableTable(name, columns, rows, tree).view;
}

/** @type {<Row>(title: string, value: (row: Row) => string) => Column<Row>} */
function textColumn(title, value) {
  return { title, value, cell: row => value(row) || "n/a" };
}

/** @type {<Row>(title: string, value: (row: Row) => number, show: Shower) => Column<Row>} */
function numberColumn(title, value, show) {
  return { title, value, cell: row => show(value(row)), numeric: true };
}

/** @type {<Row>(value: (row: Row) => number, wholeNs: number) => Column<Row>} */
function barColumn(value, wholeNs) {
  return {
    title: "to scale",
    value,
    cell: row => stackedBar([{ label: "", ns: value(row), colour: "running" }], wholeNs),
  };
}
