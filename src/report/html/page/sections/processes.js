// The tree of processes and threads, and their totals by name.

const PROCESS_KEYS = [
  "start_ns", "elapsed_ns", "cpu_ns", "tree_cpu_ns", "queued_ns", "blocked_ns",
];
const TRACED_KEYS = ["cumulative_cpu_ns", "wake_ups", "longest_wake_up_ns"];

/**
 * A parent counts only if it is listed earlier, so a damaged report cannot make a circle.
 * Siblings are in order of birth; but of a whole machine, mostly asleep, the busiest come first.
 * @param {Process[]} processes
 * @param {boolean} isTraced
 */
function familyOf(processes, isTraced) {
  /** @type {Map<string, Process[]>} */
  const childrenById = new Map();
  /** @type {Map<Task, Process[]>} */
  const children = new Map();
  /** @type {Process[]} */
  const roots = [];

  for (const process of processes) {
    /** @type {Process[]} */
    const own = [];

    (process.parent && childrenById.get(process.parent) || roots).push(process);
    childrenById.set(process.id, own);
    children.set(process, own);
  }
  for (const siblings of isTraced ? [roots, ...children.values()] : []) {
    siblings.sort((a, b) => compareCells(a.tree_cpu_ns, b.tree_cpu_ns, -1));
  }
  return { roots, childrenOf: (/** @type {Task} */ task) => children.get(task) || [] };
}

/** @type {(task: Task) => task is Process} */
function isProcess(task) {
  return "threads" in task;
}

/** @type {(task: Task) => BarPart[]} */
function stateParts(task) {
  const spentNs = [
    task.cumulative_cpu_ns, task.queued_ns, task.blocked_ns, task.suspended_ns, task.unknown_ns,
  ];

  return STATES.map((state, index) => ({ label: state, ns: spentNs[index], colour: state }));
}

/** @type {(processes: Process[], isTraced: boolean) => Column<Task>[]} */
function processColumns(processes, isTraced) {
  const figures = columnsOf(processes, [...PROCESS_KEYS, ...(isTraced ? TRACED_KEYS : [])]);

  return [
    textColumn("name", task => (isProcess(task) ? task.name : `thread ${task.name}`)),
    numberColumn("id", task => (isProcess(task) ? task.pid : task.tid), showAsIs),
    ...figures,
    {
      title: "states",
      meaning: "The share of its threads' time in each state.",
      value: task => task.cumulative_cpu_ns / sum(stateParts(task).map(part => part.ns)),
      cell: task => stackedBar(stateParts(task), sum(stateParts(task).map(part => part.ns))),
    },
  ];
}

/** @type {(processes: Process[], isTraced: boolean) => Content} */
function processTree(processes, isTraced) {
  /** @type {{ roots: Task[], childrenOf: (task: Task) => Task[] }} */
  const { roots, childrenOf } = familyOf(processes, isTraced);
  /** @type {(task: Task) => Task[]} */
  const threadsOf = task => (isProcess(task) && task.threads.length > 1 ? task.threads : []);

  return table("Process tree", processColumns(processes, isTraced), roots, {
    children: task => [...childrenOf(task), ...threadsOf(task)],
    startsOpen: task => childrenOf(task).length > 0 || processes.length === 1,
  });
}

/** @param {Process[]} processes */
function namesakesTable(processes) {
  /** @type {Map<string, Process[]>} */
  const byName = new Map(processes.map(process => [process.name, []]));
  /** @type {(group: Process[], key: "cpu_ns" | "queued_ns") => number} */
  const total = (group, key) => {
    const known = group.map(process => process[key]).filter(isKnown);

    return known.length ? sum(known) : NaN;
  };

  processes.forEach(process => (byName.get(process.name) || []).push(process));
  if (byName.size === processes.length) return null;

  const allNs = total(processes, "cpu_ns");
  const rows = [...byName].map(([name, group]) => ({
    name,
    count: group.length,
    cpuNs: total(group, "cpu_ns"),
    queuedNs: total(group, "queued_ns"),
    longestNs: largest(group.map(process => process.elapsed_ns)),
  })).sort((a, b) => compareCells(a.cpuNs, b.cpuNs, -1));

  return table("Processes by name", [
    textColumn("name", row => row.name),
    numberColumn("count", row => row.count, showNumber),
    numberColumn("cpu", row => row.cpuNs, showDuration),
    numberColumn("queued", row => row.queuedNs, showDuration),
    numberColumn("longest", row => row.longestNs, showDuration),
    numberColumn("share of cpu", row => row.cpuNs / allNs, showPercent),
    barColumn(row => row.cpuNs, allNs),
  ], rows);
}

/** @type {(report: TallyReport) => Content} */
function processesSection({ processes, processes_complete: isComplete, trace }) {
  const byName = namesakesTable(processes);

  return processes.length > 0 && [
    note(`${showNumber(processes.length)} listed${isComplete ? "" : "; there may be others"}.`),
    titled("By name", byName),
    byName && heading("As a tree"),
    processTree(processes, Boolean(trace)),
  ];
}
