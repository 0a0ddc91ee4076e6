/* Telling a halt from a late beat. */
#include "support/unit.h"

#include "collect/sources/heartbeat.h"

static const struct pulse before = { .time_ns = SECOND };
static const int64_t due_ns = SECOND + 10 * MILLISECOND;

TEST(waiting_for_a_cpu_is_no_halt)
{
	struct pulse after = { .time_ns = 2 * SECOND, .queued_ns = 985 * MILLISECOND };
	struct evidence evidence = { 0 };

	assert_false(heartbeat_check(&evidence, before, due_ns, after));
	assert_int_equal(evidence.halts.count, 0);
}

TEST(lateness_beyond_that_is_one_with_doubtful_ends)
{
	struct pulse after = { .time_ns = 2 * SECOND, .queued_ns = 30 * MILLISECOND };
	struct evidence evidence = { 0 };

	assert_true(heartbeat_check(&evidence, before, due_ns, after));
	assert_int_equal(evidence.halts.items[0].start_doubt_ns, 10 * MILLISECOND);
	assert_int_equal(evidence.halts.items[0].end_doubt_ns, 30 * MILLISECOND);
	assert_int_equal(evidence.halts.items[0].cause, HALT_FROZEN);
	evidence_release(&evidence);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(waiting_for_a_cpu_is_no_halt),
		cmocka_unit_test(lateness_beyond_that_is_one_with_doubtful_ends),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
