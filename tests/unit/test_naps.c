/* Reading a sleeper's deadline, and what the ledger makes of it. */
#include "support/unit.h"

#include "account/ledger.h"
#include "collect/procfs.h"
#include "collect/sources/nappers.h"
#include "os/clock.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONG_NS (3600 * SECOND)
#define AT(milliseconds) (SECOND + (milliseconds)*MILLISECOND)

static pid_t start_sleeper(int flags, int64_t time_ns)
{
	const struct timespec time = timespec_of(time_ns);
	struct task_stat stat = { 0 };
	pid_t pid = fork();

	if (pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		_exit(clock_nanosleep(CLOCK_MONOTONIC, flags, &time, NULL));
	}
	assert_true(pid > 0);
	while (proc_read_stat(pid, &stat) && stat.state != 'S')
		usleep(1000);
	return pid;
}

/* The nap of a child that is killed long before its deadline. */
static struct nap nap_of_a_child(int flags, int64_t time_ns)
{
	pid_t pid = start_sleeper(flags, time_ns);
	struct evidence evidence = { 0 };
	struct nappers nappers = { .evidence = &evidence };
	struct nap nap = { 0 };
	char text[256];
	bool is_allowed = proc_read_file(pid, "syscall", text, sizeof(text));

	nappers_inspect(&nappers, pid, SECOND);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	nappers_follow(&nappers, 2 * SECOND);
	nappers_follow(&nappers, INT64_MAX);
	if (evidence.naps.count)
		nap = evidence.naps.items[0];
	evidence_release(&evidence);
	if (!is_allowed) {
		print_message("This kernel does not show a child's system call.\n");
		skip();
	}
	return nap;
}

TEST(a_relative_sleep_is_read_and_seen_to_be_cut_short)
{
	struct nap nap = nap_of_a_child(0, LONG_NS);

	assert_int_equal(nap.deadline_ns, SECOND + LONG_NS);
	assert_false(nap.ran_out);
}

TEST(an_absolute_sleep_is_read)
{
	int64_t before_ns = monotonic_ns();
	struct nap nap = nap_of_a_child(TIMER_ABSTIME, before_ns + LONG_NS);

	assert_between(before_ns + LONG_NS - nap.deadline_ns, 0, monotonic_ns() - before_ns);
}

/* A run of 700 ms, which is halted from 100 to 600, and works from `work_ms` on outside that. */
static struct ledger ledger_with(const struct nap *naps, size_t count, int64_t work_ms)
{
	struct evidence evidence = { .start_ns = AT(0),
				     .end_ns = AT(700),
				     .weather.cpus = 2,
				     .timeline.start_ns = AT(0),
				     .on_cpu_ns = UNKNOWN };
	struct report report;
	struct ledger ledger;

	for (int64_t from_ms = work_ms; from_ms < 700; from_ms += 600)
		timeline_accrue(&evidence.timeline, AT(from_ms), AT(from_ms + 100),
				(struct accrual){ 100 * MILLISECOND, 100 * MILLISECOND, 0 });
	evidence_add_halt(&evidence, (struct halt){ .start_ns = AT(100), .end_ns = AT(600) });
	for (size_t i = 0; i < count; i++)
		*LIST_ADD(&evidence.naps) = naps[i];
	tally_report_init(&report, "run");
	report.time = tally_value_new(&report.arena, &tally_ledger_type);
	ledger_open(&evidence, report.time);
	ledger_balance(&evidence, &report);
	ledger = *report.time;
	assert_int_equal(timeline_active_ns(&evidence.timeline, 0, INT64_MAX), ledger.active_ns);
	tally_report_release(&report);
	evidence_release(&evidence);
	return ledger;
}

TEST(a_halt_delays_a_run_only_as_far_as_its_naps_allow)
{
	static const struct {
		const char *name;
		int64_t work_ms;
		int64_t active_ms;
		struct nap naps[2];
	} cases[] = {
		{ "beside work", 0, 300, { { AT(0), AT(300), .ran_out = true } } },
		{ "then work", 0, 350, { { AT(0), AT(300), 50 * MILLISECOND, true } } },
		{ "shorter than the work", 0, 200, { { AT(0), AT(150), .ran_out = true } } },
		{ "cut short", 0, 200, { { AT(0), AT(300), .ran_out = false } } },
		{ "repeated",
		  0,
		  200,
		  { { AT(0), AT(300), .ran_out = true }, { AT(600), AT(900), .ran_out = false } } },
		{ "early deadline", 600, 250, { { AT(0), AT(150), .ran_out = true } } },
		{ "late deadline", 600, 650, { { AT(0), AT(550), .ran_out = true } } },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct ledger time = ledger_with(cases[i].naps, 2, cases[i].work_ms);

		if ((time.active_ns + MILLISECOND / 2) / MILLISECOND != cases[i].active_ms)
			fail_msg("%s: active time is %lld ns", cases[i].name,
				 (long long)time.active_ns);
	}
}

TEST(the_bounds_allow_for_work_that_waited_for_a_nap)
{
	const struct nap nap = { AT(0), AT(300), .ran_out = true };
	struct ledger time = ledger_with(&nap, 1, 0);

	assert_between(400 * MILLISECOND, time.active_ns, time.active_high_ns + MILLISECOND);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_relative_sleep_is_read_and_seen_to_be_cut_short),
		cmocka_unit_test(an_absolute_sleep_is_read),
		cmocka_unit_test(a_halt_delays_a_run_only_as_far_as_its_naps_allow),
		cmocka_unit_test(the_bounds_allow_for_work_that_waited_for_a_nap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
