/* Sums processes up by name, in a table that stays short however many there are. */
#include "report/text/processes.h"

#include "base/format.h"
#include "base/names.h"
#include "base/text.h"
#include "report/text/table.h"

#include <string.h>

enum {
	MOST_ROWS = 8
};

struct group {
	const char *name;
	int64_t count;
	int64_t cpu_ns;
	int64_t queued_ns;
	int64_t longest_ns;
};

typedef LIST(struct group) group_list;

/* What every row of the table is measured against. */
struct totals {
	int64_t cpu_ns;
	int64_t unit_ns;
};

static const struct group empty_group = { NULL, 0, UNKNOWN, UNKNOWN, UNKNOWN };

static void merge(struct group *into, const struct group *from)
{
	into->count += from->count;
	add_to(&into->cpu_ns, from->cpu_ns);
	add_to(&into->queued_ns, from->queued_ns);
	into->longest_ns = greatest(into->longest_ns, from->longest_ns);
}

static bool add_to_group(struct names *names, group_list *groups, const struct process *process)
{
	const struct group own = { or_unknown(process->name), 1, process->cpu_ns,
				   process->queued_ns, process->elapsed_ns };
	int64_t number = tally_names_add(names, own.name, strlen(own.name));
	struct group *group;

	if (number == UNKNOWN)
		return false;
	if ((size_t)number < groups->count) {
		merge(&groups->items[number], &own);
		return true;
	}
	group = LIST_ADD(groups);
	if (group)
		*group = own;
	return group != NULL;
}

static int most_cpu_first(const void *one, const void *other)
{
	const struct group *a = one;
	const struct group *b = other;

	return a->cpu_ns != b->cpu_ns ? ORDER(b->cpu_ns, a->cpu_ns) : strcmp(a->name, b->name);
}

static bool group_by_name(const process_list *processes, group_list *groups)
{
	struct names names = { 0 };
	bool complete = true;

	for (size_t i = 0; complete && i < processes->count; i++)
		complete = add_to_group(&names, groups, &processes->items[i]);
	tally_names_release(&names);
	LIST_SORT(groups, most_cpu_first);
	return complete;
}

static void add_cpu_cells(struct table *table, int64_t cpu_ns, const struct totals *totals)
{
	tally_cell(table, "%s", tally_duration_in(cpu_ns, totals->unit_ns, 2).text);
	tally_cell(table, "%s", tally_percent(ratio(cpu_ns, totals->cpu_ns), 0).text);
}

static void add_figures(struct table *table, const struct group *group, const struct totals *totals)
{
	tally_count_cell(table, group->count);
	add_cpu_cells(table, group->cpu_ns, totals);
	tally_cell(table, "%s", tally_duration_in(group->queued_ns, totals->unit_ns, 2).text);
	tally_cell(table, "%s", tally_duration_in(group->longest_ns, totals->unit_ns, 2).text);
}

static void add_groups(struct table *table, const group_list *groups, size_t rows,
		       const struct totals *totals)
{
	size_t shown = groups->count <= rows ? groups->count : rows - 1;
	struct group others = empty_group;

	for (size_t i = 0; i < shown; i++) {
		tally_name_cell(table, "", groups->items[i].name, "");
		add_figures(table, &groups->items[i], totals);
	}
	for (size_t i = shown; i < groups->count; i++)
		merge(&others, &groups->items[i]);
	if (others.count) {
		tally_cell(table, "%s other names",
			   tally_count((int64_t)(groups->count - shown)).text);
		add_figures(table, &others, totals);
	}
}

/* The cpu of the processes that the collector missed, or 0. */
static int64_t unseen_cpu(const struct report *report)
{
	if (report->processes_complete || !report->time)
		return 0;
	return greatest(report->time->cpu_discrepancy_ns, 0);
}

static struct totals find_totals(const group_list *groups, int64_t unseen_ns)
{
	struct group all = empty_group;

	LIST_EACH(group, groups)
		merge(&all, group);
	add_to(&all.cpu_ns, unseen_ns);
	return (struct totals){ all.cpu_ns,
				tally_unit_for(all.cpu_ns > 0 ? all.cpu_ns : all.longest_ns) };
}

static void print_groups(struct page *page, const process_list *processes, int64_t unseen_ns)
{
	struct table table = { .alignment = "lrrrrr", .indent = 2 };
	group_list groups = { 0 };
	struct totals totals;

	table.failed = !group_by_name(processes, &groups);
	totals = find_totals(&groups, unseen_ns);
	tally_cell_in(&table, TONE_STRONG, "%s process%s",
		      tally_count((int64_t)processes->count).text,
		      plural_es((int64_t)processes->count));
	tally_headings(&table, "count|cpu|share|queued|longest");
	add_groups(&table, &groups, MOST_ROWS - (unseen_ns > 0), &totals);
	if (unseen_ns) {
		tally_cell(&table, "not seen");
		tally_cell(&table, "n/a");
		add_cpu_cells(&table, unseen_ns, &totals);
		tally_cell(&table, "n/a");
		tally_cell(&table, "n/a");
	}
	tally_print_table(page, &table);
	LIST_RELEASE(&groups);
}

static void explain_groups(struct page *page)
{
	tally_print_meaning(page, "count", "", "How many processes had that name last.");
	tally_print_meaning(page, "cpu", "",
			    "Their time on a CPU, summed over their threads. A child's time is in "
			    "the row of its own name.");
	tally_print_meaning(page, "share", "", "Their part of the cpu of all the rows.");
	tally_print_meaning(page, "queued", "",
			    "Time in which their threads were ready to run but had no CPU, be it "
			    "taken by this command or by others. A sum, so it can exceed wall.");
	tally_print_meaning(page, "longest", "", "The longest life among them, waiting included.");
}

static void explain(struct page *page, const struct report *report, bool grouped)
{
	tally_print(page, "\n");
	if (grouped)
		explain_groups(page);
	else
		tally_explain_process(page, tally_busiest_process(report->processes));
	if (unseen_cpu(report))
		tally_print_meaning(page, "not seen", tally_duration(unseen_cpu(report)).text,
				    "The kernel's total of cpu, less that of the listed processes: "
				    "the time of those that the collector missed.");
}

void tally_print_processes(struct page *page, const struct report *report)
{
	bool grouped = !page->view.tree && !page->view.threads;
	int64_t unseen_ns = unseen_cpu(report);

	if (!report->processes || !report->processes->count)
		return;
	tally_print(page, "\n");
	if (grouped)
		print_groups(page, report->processes, unseen_ns);
	else
		tally_print_process_tree(page, report->processes);
	if (!grouped && unseen_ns)
		tally_print(page, "  not seen: %s of cpu\n", tally_duration(unseen_ns).text);
	if (page->view.explain)
		explain(page, report, grouped);
}
