/* The active clock on a made-up machine, where the same plan can be run quiet to get the truth. */
#include "account/active/intervals.h"
#include "account/active/polls.h"
#include "account/suspension.h"
#include "base/random.h"
#include "support/scheduler.h"
#include "support/unit.h"

#define MS TICKS_A_MILLISECOND

static const enum observer observers[] = { SEES_WAKE_UPS, SEES_SWITCHES, POLLS };

static void spawn_and_reap(struct plan *plan, int children)
{
	for (int child = 1; child <= children; child++)
		plan_add(plan, 0, DO_SPAWN, child);
	for (int child = 1; child <= children; child++)
		plan_add(plan, 0, DO_REAP, 0);
}

static void mixed(struct plan *plan)
{
	for (int round = 0; round < 10; round++) {
		plan_add(plan, 0, DO_WORK, 20 * MS);
		plan_add(plan, 0, DO_SLEEP, 10 * MS);
	}
}

static void oversubscribed(struct plan *plan)
{
	spawn_and_reap(plan, 6);
	for (int thread = 1; thread <= 6; thread++)
		plan_add(plan, thread, DO_WORK, 100 * MS);
}

static void barrier(struct plan *plan)
{
	spawn_and_reap(plan, 2);
	for (int round = 0; round < 20; round++) {
		int thread = 1 + round % 2;

		plan_add(plan, thread, DO_WORK, 30 * MS);
		plan_add(plan, thread, DO_POST, thread);
		plan_add(plan, thread, DO_AWAIT, 3 - thread);
	}
}

static void pingpong(struct plan *plan)
{
	plan_add(plan, 0, DO_POST, 1);
	spawn_and_reap(plan, 2);
	for (int round = 0; round < 300; round++) {
		int thread = 1 + round % 2;

		plan_add(plan, thread, DO_AWAIT, thread);
		plan_add(plan, thread, DO_WORK, MS);
		plan_add(plan, thread, DO_POST, 3 - thread);
	}
}

static void pool(struct plan *plan)
{
	for (int job = 1; job < PLAN_THREADS; job++) {
		if (job > 2)
			plan_add(plan, 0, DO_REAP, 0);
		plan_add(plan, 0, DO_SPAWN, job);
		plan_add(plan, job, DO_WORK, (40 + job * 37 % 70) * MS);
	}
	plan_add(plan, 0, DO_REAP, 0);
	plan_add(plan, 0, DO_REAP, 0);
}

static void poller(struct plan *plan)
{
	spawn_and_reap(plan, 2);
	plan_add(plan, 1, DO_WORK, 300 * MS);
	plan_add(plan, 1, DO_POST, 0);
	plan_add(plan, 2, DO_POLL, 0);
}

static void sleeper_outlasts_worker(struct plan *plan)
{
	spawn_and_reap(plan, 2);
	plan_add(plan, 1, DO_WORK, 200 * MS);
	plan_add(plan, 2, DO_SLEEP, 1000 * MS);
}

static void sleep_only(struct plan *plan)
{
	plan_add(plan, 0, DO_SLEEP, 1000 * MS);
}

static void sleep_then_work(struct plan *plan)
{
	plan_add(plan, 0, DO_SLEEP, 300 * MS);
	plan_add(plan, 0, DO_WORK, 100 * MS);
}

static void job_between_sleeps(struct plan *plan)
{
	plan_add(plan, 0, DO_SLEEP, 120 * MS);
	spawn_and_reap(plan, 1);
	plan_add(plan, 1, DO_WORK, 10 * MS);
	plan_add(plan, 0, DO_SLEEP, 100 * MS);
}

static struct ledger ledger_of(void (*make)(struct plan *), struct conditions conditions)
{
	struct plan plan = { 0 };
	struct report report;
	struct ledger ledger;

	make(&plan);
	conditions.cpus = 2;
	conditions.start_ns = SECOND;
	plan_run(&plan, conditions, &report);
	ledger = *report.time;
	tally_report_release(&report);
	plan_release(&plan);
	return ledger;
}

static int64_t truth_of(void (*make)(struct plan *))
{
	return ledger_of(make, (struct conditions){ 0 }).wall_ns;
}

static void assert_near(int64_t value, int64_t truth, int percent)
{
	assert_between(value, truth - truth * percent / 100, truth + truth * percent / 100);
}

TEST(crowding_is_taken_out)
{
	static void (*const shapes[])(struct plan *) = {
		mixed, oversubscribed, barrier, pingpong, pool, poller, sleeper_outlasts_worker,
	};
	static const int percent[] = { [SEES_WAKE_UPS] = 3, [SEES_SWITCHES] = 10, [POLLS] = 25 };

	for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
		for (uint64_t seed = 0; seed < 4 * COUNT_OF(observers); seed++) {
			enum observer observer = observers[seed % COUNT_OF(observers)];
			struct ledger time =
				ledger_of(shapes[shape], (struct conditions){ .observer = observer,
									      .foreign_percent = 55,
									      .seed = seed });

			assert_near(time.active_ns, truth_of(shapes[shape]), percent[observer]);
		}
	}
}

TEST(a_quiet_run_loses_nothing)
{
	for (size_t i = 0; i < COUNT_OF(observers); i++) {
		struct ledger time =
			ledger_of(oversubscribed, (struct conditions){ .observer = observers[i] });

		assert_near(time.active_ns, time.wall_ns, 1);
		assert_near(time.active_low_ns, time.wall_ns, 2);
	}
}

static struct ledger halted(void (*make)(struct plan *), enum observer observer)
{
	return ledger_of(make, (struct conditions){ .observer = observer,
						    .halt_at = 105 * MS,
						    .halt_length = 500 * MS });
}

TEST(a_halt_delays_work_in_full)
{
	for (size_t i = 0; i < COUNT_OF(observers); i++) {
		struct ledger time = halted(oversubscribed, observers[i]);

		assert_near(time.suspended_ns, 500 * MILLISECOND, 2);
		assert_near(time.active_ns, truth_of(oversubscribed), 3);
	}
}

TEST(a_halt_does_not_delay_a_sleep_that_outlasts_it)
{
	for (size_t i = 0; i < COUNT_OF(observers); i++) {
		assert_int_equal(halted(sleep_only, observers[i]).suspended_ns, 0);
		assert_int_equal(halted(sleeper_outlasts_worker, observers[i]).suspended_ns, 0);
	}
}

TEST(two_sleeps_with_a_fork_between_them_are_not_one_that_outlasts_a_halt)
{
	for (size_t i = 0; i < COUNT_OF(observers); i++)
		assert_true(halted(job_between_sleeps, observers[i]).suspended_ns > 0);
}

TEST(a_sleeper_that_waits_for_a_cpu_after_a_halt_is_still_a_sleeper)
{
	for (uint64_t seed = 0; seed < 30; seed++) {
		struct ledger time = ledger_of(
			sleep_only,
			(struct conditions){ .observer = observers[seed % COUNT_OF(observers)],
					     .foreign_percent = 60,
					     .halt_at = 5 * MS,
					     .halt_length = 500 * MS,
					     .seed = seed });

		assert_between(truth_of(sleep_only), time.active_low_ns, time.active_high_ns);
	}
}

TEST(the_bounds_span_a_halt_in_which_a_sleep_ended)
{
	for (size_t i = 0; i < COUNT_OF(observers); i++) {
		struct ledger time = halted(sleep_then_work, observers[i]);

		assert_between(truth_of(sleep_then_work), time.active_low_ns, time.active_high_ns);
		assert_near(time.active_high_ns - time.active_low_ns, 500 * MILLISECOND, 3);
	}
}

static void long_pingpong(struct plan *plan)
{
	for (int repeat = 0; repeat < 40000; repeat++) {
		plan_add(plan, 1, DO_WORK, 3);
		plan_add(plan, 1, DO_POST, 2);
		plan_add(plan, 1, DO_AWAIT, 1);
		plan_add(plan, 2, DO_AWAIT, 2);
		plan_add(plan, 2, DO_WORK, 3);
		plan_add(plan, 2, DO_POST, 1);
	}
	spawn_and_reap(plan, 2);
}

static void long_napping(struct plan *plan)
{
	spawn_and_reap(plan, 6);
	for (int repeat = 0; repeat < 6 * 15000; repeat++) {
		plan_add(plan, 1 + repeat % 6, DO_SLEEP, 2 * MS);
		plan_add(plan, 1 + repeat % 6, DO_WORK, 1);
	}
}

TEST(sleeps_that_are_the_work_survive_the_end_of_an_act)
{
	struct ledger time = ledger_of(long_napping, (struct conditions){ .foreign_percent = 40 });

	assert_near(time.active_ns, truth_of(long_napping), 5);
}

TEST(polling_keeps_an_even_resolution_over_hours)
{
	struct evidence evidence = { 0 };
	struct polls polls = { .evidence = &evidence, .cpus = 1 };
	const struct interval *intervals;

	for (int64_t poll = 1; poll <= 400000; poll++)
		polls_begin(&polls, poll * 20 * MILLISECOND);
	intervals = polls.intervals.items;
	assert_between((int64_t)polls.intervals.count, 1 << 15, 1 << 16);
	assert_int_equal(intervals[0].end_ns, intervals[30001].end_ns - intervals[30000].end_ns);
	polls_release(&polls);
}

/* A quota stops both threads for 80 ms in each 100, mostly while the lesser has work in hand. */
TEST(polling_leaves_room_for_the_busiest_thread)
{
	struct evidence evidence = { .end_ns = SECOND,
				     .cpu_ns = 300 * MILLISECOND,
				     .weather = { .cpus = 2, .throttled_ns = 2 * SECOND } };
	struct polls polls = { .evidence = &evidence, .cpus = 2 };
	struct polled_thread threads[2] = { 0 };

	for (int64_t poll = 1; poll <= 10; poll++) {
		int64_t queued_ns = poll * 80 * MILLISECOND;

		polls_begin(&polls, poll * 100 * MILLISECOND);
		polls_see(&polls, &threads[0],
			  (struct thread_poll){ poll * 20 * MILLISECOND, queued_ns, poll,
						.runnable = true });
		polls_see(&polls, &threads[1],
			  (struct thread_poll){ poll * 10 * MILLISECOND, queued_ns, poll,
						.runnable = true });
		polls_end(&polls, false);
	}
	polls_finish(&polls);
	assert_near(SECOND - evidence.delay.likely_ns, 200 * MILLISECOND, 1);
	polls_release(&polls);
	evidence_release(&evidence);
}

/* One poll finds it just let go, and the next, which is late, finds that it has worked. */
TEST(a_late_poll_does_not_make_a_halted_thread_a_sleeper)
{
	static const struct {
		int64_t time_ms, cpu_ms;
	} seen[] = { { 50, 50 }, { 60, 50 }, { 300, 50 }, { 310, 50 }, { 360, 100 } };
	struct evidence evidence = { .end_ns = 360 * MILLISECOND, .weather.cpus = 1 };
	struct polls polls = { .evidence = &evidence, .cpus = 1 };
	struct polled_thread thread = { 0 };
	struct halt halt = { 50 * MILLISECOND, 10 * MILLISECOND, 310 * MILLISECOND,
			     .cause = HALT_STOPPED };

	evidence_add_halt(&evidence, halt);
	for (size_t i = 0; i < COUNT_OF(seen); i++) {
		polls_begin(&polls, seen[i].time_ms * MILLISECOND);
		polls_see(&polls, &thread,
			  (struct thread_poll){ .cpu_ns = seen[i].cpu_ms * MILLISECOND,
						.turns = 1,
						.runnable = i == 0 || i > 2 });
		polls_end(&polls, false);
	}
	polls_finish(&polls);
	assert_near(suspension_judge(&evidence, &halt, UNKNOWN).delay.likely_ns, 260 * MILLISECOND,
		    1);
	polls_release(&polls);
	evidence_release(&evidence);
}

/* In each 10 ms, each of two threads works for 2, sleeps for 4 and waits for 4. */
static int64_t delay_of_two_that_sleep(bool napping)
{
	struct evidence evidence = { .end_ns = SECOND,
				     .cpu_ns = 400 * MILLISECOND,
				     .weather.cpus = 2 };
	struct polls polls = { .evidence = &evidence, .cpus = 2 };
	struct polled_thread threads[2] = { 0 };

	for (int64_t poll = 1; poll <= 100; poll++) {
		polls_begin(&polls, poll * 10 * MILLISECOND);
		for (int64_t i = 0; i < 2; i++) {
			bool runnable = (poll + i) % 2;

			polls_see(&polls, &threads[i],
				  (struct thread_poll){ poll * 2 * MILLISECOND,
							poll * 4 * MILLISECOND, poll, runnable,
							.napping = napping && !runnable });
		}
		polls_end(&polls, false);
	}
	polls_finish(&polls);
	polls_release(&polls);
	evidence_release(&evidence);
	return evidence.delay.likely_ns;
}

TEST(threads_that_are_seen_to_nap_keep_their_sleeps)
{
	assert_near(delay_of_two_that_sleep(true), 400 * MILLISECOND, 3);
	assert_near(delay_of_two_that_sleep(false), 600 * MILLISECOND, 5);
}

TEST(the_edge_of_a_sleep_is_not_busy_without_cpu_time_to_show_for_it)
{
	const struct interval intervals[] = {
		{ 20 * MILLISECOND, 20 * MILLISECOND, 20 * MILLISECOND,
		  .cpu_ns = 10 * MILLISECOND },
		{ 40 * MILLISECOND, 10 * MILLISECOND, 10 * MILLISECOND,
		  .unseen_ns = 10 * MILLISECOND, .edge_ns = 10 * MILLISECOND, .ends_idle = true },
	};
	struct evidence evidence = { .end_ns = 40 * MILLISECOND,
				     .cpu_ns = 11 * MILLISECOND,
				     .weather.cpus = 2 };

	intervals_conclude(intervals, COUNT_OF(intervals), 2, &evidence);
	assert_int_equal(evidence.delay.likely_ns, 11 * MILLISECOND);
	assert_int_equal(timeline_between(&evidence.timeline, 31 * MILLISECOND, SECOND).busy_ns, 0);
	evidence_release(&evidence);
}

TEST(a_run_of_many_acts_is_as_accurate)
{
	for (size_t i = 0; i < 2; i++) {
		struct conditions crowded = { .observer = observers[i], .foreign_percent = 55 };

		assert_near(ledger_of(long_pingpong, crowded).active_ns, truth_of(long_pingpong),
			    10);
	}
}

/* Each thread posts before any awaits, so the plan cannot deadlock. */
static void make_at_random(struct plan *plan, struct random *random)
{
	int children = (int)random_below(random, PLAN_THREADS);

	spawn_and_reap(plan, children);
	for (int64_t round = random_below(random, 12); round >= 0; round--) {
		for (int thread = children ? 1 : 0; thread <= children; thread++) {
			plan_add(plan, thread, random_below(random, 3) ? DO_WORK : DO_SLEEP,
				 1 + random_below(random, 8 * MS));
			plan_add(plan, thread, DO_POST, children ? thread % children + 1 : 0);
			plan_add(plan, thread, DO_AWAIT, thread);
		}
	}
}

static struct conditions conditions_at_random(struct random *random)
{
	struct conditions conditions = { .seed = random_next(random) };

	conditions.observer = observers[random_below(random, COUNT_OF(observers))];
	conditions.cpus = 1 + (int)random_below(random, 4);
	conditions.foreign_percent = (int)random_below(random, 80);
	conditions.halt_at = 1 + random_below(random, 40 * MS);
	conditions.halt_length = random_below(random, 2) * 100 * MS;
	return conditions;
}

static void assert_books_balance(const struct report *report)
{
	const struct ledger *time = report->time;

	assert_int_equal(time->wall_ns, time->active_ns + time->contention_ns + time->throttled_ns +
						time->stolen_ns + time->suspended_ns);
	assert_between(time->active_ns, time->active_low_ns, time->active_high_ns);
	assert_between(time->active_low_ns, 0, time->wall_ns);
	assert_between(time->active_high_ns, 0, time->wall_ns);
	assert_between(time->idle_ns, 0, time->active_ns);
	assert_between(time->contention_ns, 0, time->wall_ns);
	assert_between(time->suspended_ns, 0, time->wall_ns);
	for (size_t i = 0; report->processes && i < report->processes->count; i++)
		LIST_EACH(thread, &report->processes->items[i].threads)
			assert_int_equal(thread->elapsed_ns,
					 thread->cumulative_cpu_ns + thread->queued_ns +
						 thread->blocked_ns + thread->suspended_ns +
						 thread->unknown_ns);
}

TEST(the_books_balance_and_ignore_the_date)
{
	for (uint64_t seed = 0; seed < 400; seed++) {
		struct random random = { seed };
		struct conditions conditions = conditions_at_random(&random);
		struct plan plan = { 0 };
		struct report early;
		struct report late;

		make_at_random(&plan, &random);
		conditions.start_ns = SECOND;
		plan_run(&plan, conditions, &early);
		conditions.start_ns += random_below(&random, 1000000 * SECOND);
		plan_run(&plan, conditions, &late);
		assert_books_balance(&early);
		assert_int_equal(early.time->active_ns, late.time->active_ns);
		assert_int_equal(early.time->active_low_ns, late.time->active_low_ns);
		tally_report_release(&early);
		tally_report_release(&late);
		plan_release(&plan);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(crowding_is_taken_out),
		cmocka_unit_test(a_quiet_run_loses_nothing),
		cmocka_unit_test(a_halt_delays_work_in_full),
		cmocka_unit_test(a_halt_does_not_delay_a_sleep_that_outlasts_it),
		cmocka_unit_test(a_sleeper_that_waits_for_a_cpu_after_a_halt_is_still_a_sleeper),
		cmocka_unit_test(the_bounds_span_a_halt_in_which_a_sleep_ended),
		cmocka_unit_test(a_run_of_many_acts_is_as_accurate),
		cmocka_unit_test(sleeps_that_are_the_work_survive_the_end_of_an_act),
		cmocka_unit_test(polling_keeps_an_even_resolution_over_hours),
		cmocka_unit_test(polling_leaves_room_for_the_busiest_thread),
		cmocka_unit_test(the_edge_of_a_sleep_is_not_busy_without_cpu_time_to_show_for_it),
		cmocka_unit_test(a_late_poll_does_not_make_a_halted_thread_a_sleeper),
		cmocka_unit_test(threads_that_are_seen_to_nap_keep_their_sleeps),
		cmocka_unit_test(
			two_sleeps_with_a_fork_between_them_are_not_one_that_outlasts_a_halt),
		cmocka_unit_test(the_books_balance_and_ignore_the_date),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
