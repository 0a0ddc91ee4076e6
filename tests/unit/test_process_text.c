/* The tables of processes. */
#include "account/processes.h"
#include "report/text/processes.h"
#include "support/unit.h"

#include <string.h>

enum {
	CHAIN = 5000
};

static struct report report;
static process_list processes;
static struct buffer text;

/* A chain in which process i has i milliseconds of cpu, and one of twenty names. */
static int make_chain(__attribute__((unused)) void **state)
{
	static int64_t parents[CHAIN];

	tally_report_init(&report, "run");
	processes = (process_list){ 0 };
	report.processes = &processes;
	for (int i = 0; i < CHAIN; i++) {
		struct process *process =
			tally_value_add(&report.arena, &tally_process_type, &processes);
		struct thread *thread =
			tally_value_add(&report.arena, &tally_thread_type, &process->threads);

		process->pid = thread->tid = i + 1;
		process->name = thread->name = tally_arena_printf(&report.arena, "job%d", i % 20);
		process->alive = i == 1;
		thread->cpu_ns = i * MILLISECOND;
		parents[i] = i - 1;
	}
	processes_settle(&report.arena, &processes, parents);
	return 0;
}

static int release(__attribute__((unused)) void **state)
{
	tally_report_release(&report);
	tally_buffer_release(&text);
	return 0;
}

static size_t lines_shown(struct view view)
{
	size_t count = 0;

	tally_print_processes(&(struct page){ &text, view }, &report);
	for (size_t i = 0; i < text.length; i++)
		count += text.bytes[i] == '\n';
	return count;
}

TEST(groups_take_eight_rows_with_what_was_not_seen)
{
	report.time = tally_value_new(&report.arena, &tally_ledger_type);
	report.time->cpu_discrepancy_ns = 2500 * SECOND;
	assert_int_equal(lines_shown((struct view){ 0 }), 2 + 8);
	assert_contains(text.bytes, "5,000 processes");
	assert_contains(text.bytes, "\n  job19 ");
	assert_contains(text.bytes, "14 other names");
	assert_contains(strstr(text.bytes, "not seen"), "17%");
}

TEST(a_deep_chain_stays_narrow)
{
	assert_int_equal(lines_shown((struct view){ .threads = true }), 2 + 2 * CHAIN + 1);
	assert_contains(text.bytes, "\n    job1 * ");
	assert_contains(text.bytes, "4999: job19");
	assert_contains(text.bytes, "{job19}");
	assert_true(text.length < (size_t)2 * CHAIN * 120);
}

TEST(a_circle_of_parents_loses_no_process)
{
	processes.items[0].parent = processes.items[CHAIN - 1].id;
	processes.items[7].id = NULL;
	assert_int_equal(lines_shown((struct view){ .tree = true }), 2 + CHAIN + 1);
}

TEST(the_busiest_process_is_explained)
{
	lines_shown((struct view){ .tree = true, .explain = true });
	assert_contains(text.bytes, "id: 5000\n");
	assert_contains(text.bytes, "= elapsed         n/a\n");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, make_chain, release)

TEST(a_paragraph_keeps_a_duration_with_its_unit)
{
	struct buffer out = { 0 };

	tally_print_wrapped(&(struct page){ .out = &out }, 0, "%*s 25 ms, or so", PAGE_WIDTH - 3,
			    "took");
	assert_contains(tally_buffer_text(&out), "took\n25 ms, or so\n");
	tally_buffer_release(&out);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(groups_take_eight_rows_with_what_was_not_seen),
		CASE(a_deep_chain_stays_narrow),
		CASE(a_circle_of_parents_loses_no_process),
		CASE(the_busiest_process_is_explained),
		cmocka_unit_test(a_paragraph_keeps_a_duration_with_its_unit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
