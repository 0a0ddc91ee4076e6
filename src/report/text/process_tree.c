/* Shows every process under its parent, with no recursion, since a chain can be any length. */
#include "base/format.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"
#include "report/text/processes.h"
#include "report/text/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	MOST_INDENTED_LEVELS = 8 /* deeper rows give their depth as a number */
};

/* Node 0 is above all the roots, and node i + 1 is process i. As a link, 0 means none. */
struct node {
	size_t parent;
	size_t first_child;
	size_t next_sibling;
	size_t depth;
};

/* A parent counts only if it is listed earlier, so a saved report cannot make a circle. */
static bool find_parents(const process_list *processes, struct node *nodes, size_t *node_of_id)
{
	struct names ids = { 0 };
	int64_t number = 0;

	for (size_t i = 1; i <= processes->count && number != UNKNOWN; i++) {
		const char *parent = processes->items[i - 1].parent;
		const char *id = or_unknown(processes->items[i - 1].id);

		number = parent ? tally_names_find(&ids, parent, strlen(parent)) : UNKNOWN;
		if (number != UNKNOWN) {
			nodes[i].parent = node_of_id[number];
			nodes[i].depth = nodes[nodes[i].parent].depth + 1;
		}
		number = tally_names_add(&ids, id, strlen(id));
		if (number != UNKNOWN)
			node_of_id[number] = i;
	}
	tally_names_release(&ids);
	return number != UNKNOWN;
}

/* NULL if memory ran out. */
static struct node *build_tree(const process_list *processes)
{
	struct node *nodes = tally_allocate(processes->count + 1, sizeof(*nodes));
	size_t *node_of_id = tally_allocate(processes->count + 1, sizeof(*node_of_id));
	bool complete = nodes && node_of_id && find_parents(processes, nodes, node_of_id);

	free(node_of_id);
	if (!complete) {
		free(nodes);
		return NULL;
	}
	for (size_t i = processes->count; i > 0; i--) {
		nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
		nodes[nodes[i].parent].first_child = i;
	}
	return nodes;
}

static size_t next_in_order(const struct node *nodes, size_t at)
{
	if (nodes[at].first_child)
		return nodes[at].first_child;
	while (at && !nodes[at].next_sibling)
		at = nodes[at].parent;
	return nodes[at].next_sibling;
}

static struct figure indentation(size_t depth, const char *mark)
{
	struct figure margin;

	if (depth <= MOST_INDENTED_LEVELS)
		snprintf(margin.text, sizeof(margin.text), "%*s%s", 2 * (int)depth, "", mark);
	else
		snprintf(margin.text, sizeof(margin.text), "%*zu: %s", 2 * MOST_INDENTED_LEVELS,
			 depth, mark);
	return margin;
}

static void add_process(struct table *table, const struct process *process, size_t depth)
{
	tally_name_cell(table, indentation(depth, "").text, process->name,
			process->alive ? " *" : "");
	tally_cell(table, "%.40s", or_unknown(process->id));
	tally_duration_cell(table, process->elapsed_ns);
	tally_duration_cell(table, process->cpu_ns);
	tally_duration_cell(table, process->cumulative_cpu_ns);
	tally_duration_cell(table, process->tree_cpu_ns);
	tally_duration_cell(table, process->queued_ns);
	tally_duration_cell(table, process->blocked_ns);
	tally_count_cell(table, process->events);
}

static void add_thread(struct table *table, const struct thread *thread, size_t depth)
{
	tally_name_cell(table, indentation(depth, " {").text, thread->name, "}");
	tally_cell(table, "%.40s", or_unknown(thread->id));
	tally_duration_cell(table, thread->elapsed_ns);
	tally_duration_cell(table, thread->cpu_ns);
	tally_duration_cell(table, thread->cumulative_cpu_ns);
	tally_empty_cell(table);
	tally_duration_cell(table, thread->queued_ns);
	tally_duration_cell(table, thread->blocked_ns);
	tally_count_cell(table, thread->events);
}

void tally_print_process_tree(struct page *page, const process_list *processes)
{
	struct node *nodes = build_tree(processes);
	struct table table = { .alignment = "llrrrrrrr", .indent = 2, .failed = !nodes };
	bool any_alive = false;

	tally_headings(&table, "process|id|elapsed|cpu|cumulative|tree cpu|queued|blocked|events");
	for (size_t at = nodes ? nodes[0].first_child : 0; at; at = next_in_order(nodes, at)) {
		const struct process *process = &processes->items[at - 1];

		add_process(&table, process, nodes[at].depth);
		any_alive |= process->alive;
		for (size_t i = 0; page->view.threads && i < process->threads.count; i++)
			add_thread(&table, &process->threads.items[i], nodes[at].depth);
	}
	tally_print_table(page, &table);
	if (any_alive)
		tally_print_in(page, TONE_FAINT, "  * still alive at the end\n");
	free(nodes);
}
