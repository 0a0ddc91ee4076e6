/* A wake-up from a child's last thread, which has no id left by then. */
#include "support/unit.h"

#include "account/active/schedule.h"
#include "account/ledger.h"

enum {
	SHELL = 11,
	CHILD = 12,
};

static void tell(struct schedule *schedule, int64_t time_ms, struct event event)
{
	struct sighting sighting = { .event = event,
				     .has_event = true,
				     .waker_is_reaped = event.kind == EVENT_WAKE,
				     .foreign_cpus = NOBODY };

	sighting.event.time_ns = SECOND + time_ms * MILLISECOND;
	sighting.event.pid = event.tid;
	schedule_receive(schedule, &sighting);
}

static void run(struct schedule *schedule, int32_t tid, int64_t from_ms, int64_t to_ms,
		enum leaving leaving)
{
	tell(schedule, from_ms, (struct event){ .kind = EVENT_SWITCH_IN, .tid = tid });
	tell(schedule, to_ms,
	     (struct event){ .kind = EVENT_SWITCH_OUT, .tid = tid, .leaving = leaving });
}

static void the_childs_wait_for_a_cpu_is_not_active_time(void **state)
{
	struct evidence evidence = { .start_ns = SECOND,
				     .end_ns = SECOND + 104 * MILLISECOND,
				     .cpu_ns = 12 * MILLISECOND,
				     .timeline.start_ns = SECOND,
				     .weather = { .cpus = 1, .tick_ns = MILLISECOND } };
	struct schedule schedule;
	struct report report;

	(void)state;
	tally_report_init(&report, "run");
	report.time = tally_value_new(&report.arena, &tally_ledger_type);
	schedule_init(&schedule, &evidence, 1);
	tell(&schedule, 0, (struct event){ .kind = EVENT_FORK, .tid = SHELL, .actor = NOBODY });
	tell(&schedule, 0, (struct event){ .kind = EVENT_FORK, .tid = CHILD, .actor = SHELL });
	run(&schedule, SHELL, 0, 1, LEAVING_ASLEEP);
	run(&schedule, CHILD, 91, 101, LEAVING_DEAD);
	tell(&schedule, 103, (struct event){ .kind = EVENT_WAKE, .tid = SHELL });
	run(&schedule, SHELL, 103, 104, LEAVING_DEAD);
	schedule_finish(&schedule);
	ledger_open(&evidence, report.time);
	ledger_balance(&evidence, &report);
	assert_in_range(report.time->active_ns, 10 * MILLISECOND, 15 * MILLISECOND);
	schedule_release(&schedule);
	evidence_release(&evidence);
	tally_report_release(&report);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_childs_wait_for_a_cpu_is_not_active_time),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
