/* The table of a trace's processes, and the split of their waiting. */
#include "base/format.h"
#include "base/text.h"
#include "report/text/table.h"
#include "report/text/trace.h"

#include <inttypes.h>
#include <string.h>

/* A process, or else a thread, with what it is sorted by. */
struct row {
	int64_t key; /* largest first */
	const char *name;
	const void *item;
};

typedef LIST(struct row) row_list;

static int64_t key_of(const struct process *process, enum trace_order order)
{
	const int64_t keys[TRACE_ORDERS] = {
		[ORDER_BY_CPU] = process->cpu_ns,
		[ORDER_BY_CUMULATIVE] = process->cumulative_cpu_ns,
		[ORDER_BY_TREE] = process->tree_cpu_ns,
		[ORDER_BY_ELAPSED] = process->elapsed_ns,
		[ORDER_BY_QUEUED] = process->queued_ns,
		[ORDER_BY_BLOCKED] = process->blocked_ns,
		[ORDER_BY_EVENTS] = process->events,
		[ORDER_BY_BIRTH] = -process->birth_ns,
		[ORDER_BY_PID] = -process->pid,
	};

	return keys[order];
}

/* So that threads are sorted and shown by the same code. */
static struct process as_process(const struct thread *thread)
{
	return (struct process){ .id = thread->id,
				 .pid = thread->tid,
				 .name = thread->name,
				 .birth_ns = thread->birth_ns,
				 .birth_kind = thread->birth_kind,
				 .elapsed_ns = thread->elapsed_ns,
				 .cpu_ns = thread->cpu_ns,
				 .cumulative_cpu_ns = thread->cumulative_cpu_ns,
				 .tree_cpu_ns = thread->cpu_ns,
				 .queued_ns = thread->queued_ns,
				 .blocked_ns = thread->blocked_ns,
				 .suspended_ns = thread->suspended_ns,
				 .unknown_ns = thread->unknown_ns,
				 .events = thread->events,
				 .traced = thread->traced };
}

static int in_order(const void *one, const void *other)
{
	const struct row *a = one;
	const struct row *b = other;
	int by_name = strcmp(a->name, b->name);

	if (a->key != b->key)
		return ORDER(b->key, a->key);
	return by_name ? by_name : ORDER((uintptr_t)a->item, (uintptr_t)b->item);
}

static void add_row(struct table *table, row_list *rows, const struct process *figures,
		    const void *item, enum trace_order order)
{
	struct row *row = LIST_ADD(rows);

	if (row)
		*row = (struct row){ key_of(figures, order),
				     order == ORDER_BY_NAME ? or_unknown(figures->name) : "",
				     item };
	table->failed |= !row;
}

/* Fills the cells of a row after its name. */
typedef void row_filler(struct table *table, const struct process *figures, bool is_thread);

static void fill_running(struct table *table, const struct process *figures, bool is_thread)
{
	tally_cell(table, "%.40s%s", or_unknown(figures->id),
		   figures->birth_kind == BIRTH_FIRST_SEEN ? "~" : " ");
	tally_duration_cell(table, figures->elapsed_ns);
	tally_duration_cell(table, figures->cpu_ns);
	tally_duration_cell(table, figures->cumulative_cpu_ns);
	tally_cell(table, "%s", is_thread ? "" : tally_duration(figures->tree_cpu_ns).text);
}

static void fill_waiting(struct table *table, const struct process *figures, bool is_thread)
{
	(void)is_thread;
	tally_cell(table, "%" PRId64, figures->pid);
	tally_duration_cell(table, figures->traced.queued_preempted_ns);
	tally_duration_cell(table, figures->traced.queued_woken_ns);
	tally_duration_cell(table, figures->traced.blocked_asleep_ns);
	tally_duration_cell(table, figures->traced.blocked_uninterruptible_ns);
	tally_duration_cell(table, figures->unknown_ns);
	tally_cell(table, "%s",
		   figures->suspended_ns > 0 ? tally_duration(figures->suspended_ns).text : "");
	tally_count_cell(table, figures->events);
}

static void add_threads(struct table *table, const struct trace *trace,
			const struct process *process, row_filler *fill)
{
	row_list rows = { 0 };
	struct process figures;

	LIST_EACH(thread, &process->threads) {
		figures = as_process(thread);
		add_row(table, &rows, &figures, thread, trace->sort);
	}
	LIST_SORT(&rows, in_order);
	LIST_EACH(row, &rows) {
		figures = as_process(row->item);
		tally_name_cell(table, " {", figures.name, "}");
		fill(table, &figures, true);
	}
	LIST_RELEASE(&rows);
}

static void print_rows(struct page *page, const struct trace *trace, const row_list *rows,
		       struct table *table, row_filler *fill)
{
	for (size_t i = 0; i < trace_rows_shown(trace, rows->count); i++) {
		const struct process *process = rows->items[i].item;

		tally_name_cell(table, "", process->name, "");
		fill(table, process, false);
		if (page->view.threads)
			add_threads(table, trace, process, fill);
	}
	tally_print_table(page, table);
}

static void print_legend(struct page *page, const struct trace *trace, const row_list *rows)
{
	size_t shown = trace_rows_shown(trace, rows->count);
	int64_t rest_ns = UNKNOWN;

	for (size_t i = shown; i < rows->count; i++)
		add_to(&rest_ns, ((const struct process *)rows->items[i].item)->cpu_ns);
	if (shown < rows->count)
		tally_print_in(page, TONE_FAINT, "  and %s more, with %s of cpu\n",
			       tally_count((int64_t)(rows->count - shown)).text,
			       tally_duration(rest_ns).text);
	tally_print_in(
		page, TONE_FAINT,
		"  The id is pid-birth, in seconds since boot. ~ first seen then, born earlier.\n");
}

static bool any_was_suspended(const struct trace *trace, const row_list *rows)
{
	for (size_t i = 0; i < trace_rows_shown(trace, rows->count); i++)
		if (((const struct process *)rows->items[i].item)->suspended_ns > 0)
			return true;
	return false;
}

void tally_print_trace_processes(struct page *page, const struct report *report)
{
	struct table running = { .alignment = "lrrrrr", .indent = 2 };
	struct table waiting = { .alignment = "lrrrrrrrr", .indent = 2 };
	row_list rows = { 0 };

	LIST_EACH(process, report->processes)
		add_row(&running, &rows, process, process, report->trace->sort);
	LIST_SORT(&rows, in_order);
	tally_print(page, "\n");
	tally_headings(&running, "process|id |elapsed|cpu|cumulative|tree cpu");
	print_rows(page, report->trace, &rows, &running, fill_running);
	print_legend(page, report->trace, &rows);
	tally_print(page, "\n");
	tally_headings(&waiting, "||queued|queued|blocked|blocked");
	tally_headings(&waiting,
		       any_was_suspended(report->trace, &rows)
			       ? "waiting|pid|preempted|woken|asleep|unint.|unknown|stopped|events"
			       : "waiting|pid|preempted|woken|asleep|unint.|unknown||events");
	print_rows(page, report->trace, &rows, &waiting, fill_waiting);
	LIST_RELEASE(&rows);
}
