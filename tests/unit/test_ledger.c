/* The ledger and the timeline, from made-up evidence. */
#include "account/active/intervals.h"
#include "account/diagnosis.h"
#include "account/ledger.h"
#include "account/suspension.h"
#include "base/random.h"
#include "support/unit.h"

#include <string.h>

#define START_NS (50 * SECOND)

/* One thread that wanted a CPU for all of ten seconds, on one of two CPUs, and got it for four. */
static struct evidence crowded_run(void)
{
	struct evidence evidence = {
		.start_ns = START_NS,
		.end_ns = START_NS + 10 * SECOND,
		.cpu_ns = 4 * SECOND,
		.weather = { .cpus = 2, .tick_ns = 10 * MILLISECOND },
		.timeline.start_ns = START_NS,
		.delay = { 5 * SECOND, 6 * SECOND, 7 * SECOND },
		.denied_cpu_ns = 6 * SECOND,
		.on_cpu_ns = 4 * SECOND,
	};

	timeline_accrue(&evidence.timeline, evidence.start_ns, evidence.end_ns,
			(struct accrual){ 4 * SECOND, 10 * SECOND, 6 * SECOND });
	return evidence;
}

static void draw_up(struct evidence *evidence, struct report *report)
{
	tally_report_init(report, "run");
	report->time = tally_value_new(&report->arena, &tally_ledger_type);
	ledger_open(evidence, report->time);
	ledger_balance(evidence, report);
}

static struct ledger ledger_from(struct evidence evidence)
{
	struct report report;
	struct ledger ledger;

	draw_up(&evidence, &report);
	ledger = *report.time;
	tally_report_release(&report);
	evidence_release(&evidence);
	return ledger;
}

TEST(throttling_is_split_from_contention)
{
	static const struct {
		int64_t counter_ns, throttled_ns, contention_ns;
	} cases[] = {
		{ 0, 0, 6 * SECOND },
		{ 2 * SECOND, 2 * SECOND, 4 * SECOND },
		{ 15 * SECOND, 6 * SECOND, 0 }, /* summed over CPUs, so above wall */
		{ UNKNOWN, UNKNOWN, 6 * SECOND },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct evidence evidence = crowded_run();
		struct ledger time;

		evidence.weather.throttled_ns = cases[i].counter_ns;
		time = ledger_from(evidence);
		assert_int_equal(time.throttled_ns, cases[i].throttled_ns);
		assert_int_equal(time.contention_ns, cases[i].contention_ns);
		assert_int_equal(time.active_ns, 4 * SECOND);
	}
}

TEST(steal_is_where_switch_records_and_cpu_clocks_differ)
{
	struct evidence evidence = crowded_run();
	struct ledger time;

	evidence.cpu_ns = 3 * SECOND;
	evidence.weather.stolen_ns = 3 * SECOND;
	time = ledger_from(evidence);
	assert_int_equal(time.stolen_ns, SECOND);
	assert_int_equal(time.active_ns, 3 * SECOND);
}

TEST(nothing_is_lost_to_steal_or_crowding_during_a_nap_that_sets_the_length)
{
	struct evidence evidence = crowded_run();

	evidence.cpu_ns = 3 * SECOND;
	evidence.weather.stolen_ns = 3 * SECOND;
	*LIST_ADD(&evidence.naps) = (struct nap){ START_NS, evidence.end_ns, .ran_out = true };
	assert_int_equal(ledger_from(evidence).active_ns, 10 * SECOND);
}

TEST(one_tick_of_steal_proves_nothing)
{
	struct evidence evidence = crowded_run();

	evidence.on_cpu_ns = UNKNOWN;
	evidence.weather.stolen_ns = evidence.weather.tick_ns;
	assert_int_equal(ledger_from(evidence).stolen_ns, 0);
}

TEST(steal_on_other_cpus_leaves_the_bounds_alone)
{
	struct evidence evidence = crowded_run();

	evidence.weather.cpus = 128;
	evidence.weather.stolen_ns = 12 * SECOND;
	assert_between(ledger_from(evidence).active_low_ns, 2900 * MILLISECOND, 3 * SECOND);
}

TEST(steal_that_cannot_be_read_is_unknown)
{
	struct evidence evidence = crowded_run();

	evidence.weather.stolen_ns = evidence.weather.idle_ns = UNKNOWN;
	assert_int_equal(ledger_from(evidence).stolen_ns, UNKNOWN);
}

TEST(system_sleep_is_in_wall_and_not_in_active)
{
	struct evidence evidence = crowded_run();
	struct ledger time;

	evidence.system_sleep_ns = 3600 * SECOND;
	time = ledger_from(evidence);
	assert_int_equal(time.wall_ns, 3610 * SECOND);
	assert_int_equal(time.suspended_ns, 3600 * SECOND);
	assert_int_equal(time.active_high_ns, 5 * SECOND);
}

TEST(a_halt_of_the_tool_alone_is_no_suspension)
{
	struct evidence evidence = crowded_run();

	evidence_add_halt(&evidence, (struct halt){ .start_ns = START_NS + SECOND,
						    .end_ns = START_NS + 2 * SECOND });
	assert_int_equal(ledger_from(evidence).suspended_ns, 0);
}

/* The poll after a halt can come late, and the one before it long before. */
TEST(work_beside_a_halt_in_one_poll_is_not_work_during_it)
{
	static const struct {
		int64_t before_ns, after_ns;
	} cases[] = { { 0, 40 * MILLISECOND }, { 600 * MILLISECOND, MILLISECOND } };

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const int64_t halted_ns = 250 * MILLISECOND;
		int64_t work_ns = cases[i].before_ns + cases[i].after_ns;
		int64_t polled_ns = START_NS + SECOND + work_ns + halted_ns;
		const struct interval intervals[] = {
			{ START_NS + SECOND, SECOND, SECOND, .cpu_ns = SECOND },
			{ polled_ns, work_ns, work_ns, .cpu_ns = work_ns },
			{ polled_ns + SECOND, SECOND, SECOND, .cpu_ns = SECOND },
		};
		struct evidence evidence = { .start_ns = START_NS,
					     .end_ns = polled_ns + SECOND,
					     .cpu_ns = 2 * SECOND + work_ns,
					     .weather.cpus = 1,
					     .timeline.start_ns = START_NS,
					     .on_cpu_ns = UNKNOWN };

		evidence_add_halt(&evidence,
				  (struct halt){ .start_ns = START_NS + SECOND + cases[i].before_ns,
						 .end_ns = polled_ns,
						 .end_doubt_ns = cases[i].after_ns });
		intervals_conclude(intervals, COUNT_OF(intervals), 1, &evidence);
		assert_between(ledger_from(evidence).suspended_ns, halted_ns - MILLISECOND,
			       halted_ns + MILLISECOND);
	}
}

TEST(a_stop_may_reach_a_crowded_program_before_it_reaches_us)
{
	const struct accrual crowded = { SECOND / 4, SECOND, SECOND * 3 / 4 };
	const struct halt halt = { .start_ns = START_NS + SECOND + 10 * MILLISECOND,
				   .end_ns = START_NS + 2 * SECOND };
	struct evidence evidence = { .start_ns = START_NS,
				     .end_ns = START_NS + 3 * SECOND,
				     .timeline.start_ns = START_NS };

	timeline_accrue(&evidence.timeline, START_NS, START_NS + SECOND, crowded);
	timeline_accrue(&evidence.timeline, halt.end_ns, evidence.end_ns, crowded);
	assert_between(suspension_judge(&evidence, &halt, UNKNOWN).delay.likely_ns,
		       989 * MILLISECOND, SECOND);
	evidence_release(&evidence);
}

struct spell {
	enum {
		WORKS,
		WAITS,
		RESTS
	} doing;
	int64_t length_ms;
};

/* One thread's spells, up to one of no length, and a halt that we saw from 100 to 400 ms. */
static struct ledger ledger_around_a_halt(const struct spell *spell, int64_t our_wait_ms)
{
	struct evidence evidence = { .start_ns = START_NS,
				     .end_ns = START_NS,
				     .weather.cpus = 1,
				     .timeline.start_ns = START_NS };

	for (; spell->length_ms; spell++) {
		int64_t length_ns = spell->length_ms * MILLISECOND;
		struct accrual accrual = { .cpu_ns = spell->doing == WORKS ? length_ns : 0,
					   .busy_ns = spell->doing == RESTS ? 0 : length_ns };

		timeline_accrue(&evidence.timeline, evidence.end_ns, evidence.end_ns + length_ns,
				accrual);
		evidence.end_ns += length_ns;
		evidence.on_cpu_ns = evidence.cpu_ns += accrual.cpu_ns;
	}
	evidence_add_halt(&evidence, (struct halt){ .start_ns = START_NS + 100 * MILLISECOND,
						    .end_ns = START_NS + 400 * MILLISECOND,
						    .end_doubt_ns = our_wait_ms * MILLISECOND });
	return ledger_from(evidence);
}

TEST(waits_for_a_cpu_around_a_halt_do_not_change_its_verdict)
{
	static const struct {
		struct spell spells[5];
		int64_t our_wait_ms, suspended_ms;
	} cases[] = {
		/* We were queued before the halt, while the program worked on. */
		{ { { WORKS, 150 }, { RESTS, 250 }, { WORKS, 100 } }, 50, 250 },
		/* It was thawed after us, and then had to wait. */
		{ { { WORKS, 100 }, { RESTS, 308 }, { WAITS, 90 }, { WORKS, 100 } }, 0, 300 },
		/* It waited long, only to go back to sleep. */
		{ { { WORKS, 100 }, { RESTS, 300 }, { WAITS, 90 }, { RESTS, 100 } }, 0, 0 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct ledger time = ledger_around_a_halt(cases[i].spells, cases[i].our_wait_ms);

		assert_between(time.suspended_ns, (cases[i].suspended_ms - 1) * MILLISECOND,
			       (cases[i].suspended_ms + 1) * MILLISECOND);
	}
}

TEST(two_sightings_of_a_halt_are_one)
{
	struct evidence evidence = { 0 };

	evidence_add_halt(&evidence, (struct halt){ 100, 10, 500, 30, HALT_STOPPED });
	evidence_add_halt(&evidence, (struct halt){ 90, 40, 520, 30, HALT_FROZEN });
	evidence_add_halt(&evidence, (struct halt){ 600, 0, 700, 0, HALT_FROZEN });
	assert_int_equal(evidence.halts.count, 2);
	assert_int_equal(evidence.halts.items[0].start_doubt_ns, 20);
	assert_int_equal(evidence.halts.items[0].cause, HALT_STOPPED);
	assert_int_equal(halted_between(&evidence.halts, 400, 650), 120 + 50);
	evidence_release(&evidence);
}

TEST(the_timeline_agrees_with_the_ledger)
{
	struct evidence evidence = crowded_run();
	struct report report;

	evidence.delay.likely_ns = 6500 * MILLISECOND;
	draw_up(&evidence, &report);
	assert_int_equal(timeline_active_ns(&evidence.timeline, 0, INT64_MAX),
			 report.time->active_ns);
	tally_report_release(&report);
	evidence_release(&evidence);
}

TEST(a_timeline_keeps_its_sums_in_bounded_memory)
{
	struct timeline timeline = { .start_ns = START_NS };
	struct random random = { 1 };
	int64_t now_ns = START_NS;
	int64_t cpu_ns = 0;

	for (int i = 0; i < 5000; i++) {
		int64_t length_ns = 1 + random_below(&random, i < 4000 ? MILLISECOND : SECOND);
		struct accrual accrual = { random_below(&random, length_ns), length_ns, 0 };

		timeline_accrue(&timeline, now_ns, now_ns + length_ns, accrual);
		now_ns += length_ns;
		cpu_ns += accrual.cpu_ns;
	}
	timeline_seal(&timeline);
	assert_between((int64_t)timeline.slices.count, 1 << 15, 1 << 16);
	for (int i = 0; i < 100; i++) {
		int64_t cut_ns = START_NS + random_below(&random, now_ns - START_NS);

		assert_int_equal(timeline_between(&timeline, 0, cut_ns).cpu_ns +
					 timeline_between(&timeline, cut_ns, INT64_MAX).cpu_ns,
				 cpu_ns);
	}
	timeline_clear(&timeline);
}

TEST(the_diagnosis_claims_only_what_the_figures_show)
{
	static const struct {
		int64_t delay_ns, cpu_ns, idle_ns;
		const char *said, *unsaid;
	} cases[] = {
		{ 6 * SECOND, 4 * SECOND, 0, "took 60% of this run", "wanted no CPU" },
		{ 0, 10 * SECOND, 0, "not running on many cores", "machine" },
		{ 0, 17 * SECOND, 0, "would save 15% at most", "not running" },
		{ 0, SECOND, 9 * SECOND, "For 90% of its own time it wanted no CPU", "cores" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct evidence evidence = crowded_run();
		struct report report;

		evidence.delay = (struct estimate){ cases[i].delay_ns, cases[i].delay_ns,
						    cases[i].delay_ns };
		evidence.cpu_ns = evidence.on_cpu_ns = cases[i].cpu_ns;
		draw_up(&evidence, &report);
		report.time->idle_ns = cases[i].idle_ns;
		report.machine = &(struct machine){ .cpus = 2 };
		report.resources = &(struct resources){ 0 };
		diagnose_run(&report);
		assert_contains(report.diagnosis, cases[i].said);
		assert_null(strstr(report.diagnosis, cases[i].unsaid));
		tally_report_release(&report);
		evidence_release(&evidence);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(throttling_is_split_from_contention),
		cmocka_unit_test(steal_is_where_switch_records_and_cpu_clocks_differ),
		cmocka_unit_test(
			nothing_is_lost_to_steal_or_crowding_during_a_nap_that_sets_the_length),
		cmocka_unit_test(one_tick_of_steal_proves_nothing),
		cmocka_unit_test(steal_on_other_cpus_leaves_the_bounds_alone),
		cmocka_unit_test(steal_that_cannot_be_read_is_unknown),
		cmocka_unit_test(system_sleep_is_in_wall_and_not_in_active),
		cmocka_unit_test(a_halt_of_the_tool_alone_is_no_suspension),
		cmocka_unit_test(work_beside_a_halt_in_one_poll_is_not_work_during_it),
		cmocka_unit_test(a_stop_may_reach_a_crowded_program_before_it_reaches_us),
		cmocka_unit_test(waits_for_a_cpu_around_a_halt_do_not_change_its_verdict),
		cmocka_unit_test(two_sightings_of_a_halt_are_one),
		cmocka_unit_test(the_timeline_agrees_with_the_ledger),
		cmocka_unit_test(a_timeline_keeps_its_sums_in_bounded_memory),
		cmocka_unit_test(the_diagnosis_claims_only_what_the_figures_show),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
