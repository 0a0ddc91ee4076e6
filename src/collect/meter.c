/* One run from end to end: prepare, start, wait, and draw up the report. */
#include "collect/meter.h"

#include "account/ledger.h"
#include "base/memory.h"
#include "collect/audit.h"
#include "collect/launch/launch.h"
#include "collect/launch/scratch.h"
#include "collect/launch/user.h"
#include "collect/launch/waiter.h"
#include "collect/machine.h"
#include "collect/sources/collectors.h"
#include "collect/sources/watcher.h"
#include "os/clock.h"

#include <stdlib.h>
#include <unistd.h>

struct meter {
	enum collector collector;
	const struct probe *const *probes;
	struct launcher launcher;
	struct scratch scratch;
	struct error scratch_error;
	struct helper witness;
	struct station station;
	struct machine machine;
	struct source *source; /* NULL with the collector "none" */
	struct watcher watcher;
	bool watching;
	int schedstat;
	int interruption;
	struct arena arena;
};

struct run {
	struct meter *meter;
	const struct command *command;
	struct report *report;
	bool observed;
	bool probed;
	struct environment environment;
	struct family family;
	struct evidence evidence;
	struct nappers nappers;
	struct subject subject;
	struct waiter waiter;
	struct reading first_reading;
	int64_t slept_before_ns;
};

static int open_collector(struct meter *meter, bool runs_once, struct error *error)
{
	const char *wanted = collector_names[meter->collector];
	int result =
		collector_open(&meter->collector, &meter->launcher.cpus, &meter->source, error);

	if (result)
		return FAIL(error, result, "the collector '%s' is not available: %s", wanted,
			    error->message);
	if (!runs_once)
		launcher_expect_many(&meter->launcher);
	if (meter->source)
		result = watcher_start(&meter->watcher, meter->source, &meter->station, error);
	meter->watching = meter->source && !result;
	return result;
}

int meter_open(const struct meter_settings *settings, struct meter **opened, struct error *error)
{
	struct meter *meter = tally_allocate(1, sizeof(*meter));
	int result = launcher_open(&meter->launcher, settings, error);

	meter->collector = settings->collector;
	meter->probes = settings->probes;
	meter->schedstat = -1;
	if (!result) {
		witness_start(&meter->witness);
		if (meter->probes && meter->probes[0])
			scratch_create(&meter->scratch, &meter->scratch_error);
		meter->schedstat = pulse_open();
		station_open(&meter->station, &meter->launcher.cpus);
		machine_describe(&meter->station, &meter->arena, &meter->machine);
		privilege_raise();
		result = open_collector(meter, settings->runs_once, error);
		privilege_lower();
	}
	if (result)
		meter_close(meter);
	else
		*opened = meter;
	return result;
}

void meter_close(struct meter *meter)
{
	if (meter->watching)
		watcher_stop(&meter->watcher);
	scratch_remove(&meter->scratch);
	helper_dismiss(&meter->witness);
	if (meter->source)
		meter->source->calls->close(meter->source);
	if (meter->schedstat >= 0)
		close(meter->schedstat);
	station_close(&meter->station);
	launcher_close(&meter->launcher);
	tally_arena_release(&meter->arena);
	free(meter);
}

void meter_release_signals(const struct meter *meter)
{
	launcher_release_signals(&meter->launcher);
}

int meter_interruption(struct meter *meter)
{
	if (!meter->interruption)
		meter->interruption = take_interruption(&meter->launcher.awaited, &meter->witness);
	return meter->interruption;
}

static void describe(const struct run *run)
{
	struct report *report = run->report;
	struct arena *arena = &report->arena;

	for (const char *const *word = run->command->arguments; *word; word++)
		*LIST_ADD_IN(arena, &report->command) = tally_arena_copy(arena, *word);
	report->collector = collector_names[run->observed ? run->meter->collector : COLLECTOR_NONE];
	report->machine = tally_value_new(arena, &tally_machine_type);
	tally_value_copy(arena, &tally_machine_type, report->machine, &run->meter->machine);
	report->outcome = tally_value_new(arena, &tally_outcome_type);
	report->time = tally_value_new(arena, &tally_ledger_type);
	report->resources = tally_value_new(arena, &tally_resources_type);
}

static int prepare_environment(struct run *run, struct error *error)
{
	const struct meter *meter = run->meter;
	int result = 0;

	environment_init(&run->environment);
	run->environment.arguments = run->command->arguments;
	for (const char *const *entry = run->command->environment; entry && *entry; entry++)
		environment_put(&run->environment, "%s", *entry);
	if (*meter->scratch_error.message && !run->command->unobserved)
		tally_warn(run->report, "no_scratch_folder",
			   "Phases, marks and GC were not collected: %s.",
			   meter->scratch_error.message);
	for (size_t i = 0; run->probed && meter->probes[i] && !result; i++)
		result = meter->probes[i]->prepare(meter->scratch.path, &run->environment, error);
	return result;
}

/* How long the system has slept since it booted, to within the gap between two readings. */
static int64_t system_sleep_ns(void)
{
	int64_t boot_ns = clock_ns(CLOCK_BOOTTIME);
	int64_t first_ns = boot_ns - monotonic_ns();

	boot_ns = clock_ns(CLOCK_BOOTTIME); /* again, in case we lost the CPU in between */
	return greatest(first_ns, boot_ns - monotonic_ns());
}

static int start(struct run *run, struct error *error)
{
	struct meter *meter = run->meter;
	struct evidence *evidence = &run->evidence;
	struct birth birth = { 0 };
	int result;

	if (run->observed) {
		run->first_reading = station_read(&meter->station);
		pthread_mutex_lock(&meter->watcher.lock);
	}
	sigpending(&run->waiter.early);
	run->slept_before_ns = system_sleep_ns();
	run->waiter.pulse = pulse_take(meter->schedstat);
	birth.time_ns = run->waiter.pulse.time_ns;
	result = launcher_start(&meter->launcher, run->command, &run->environment, &birth, error);
	evidence->start_ns = evidence->timeline.start_ns = birth.time_ns;
	run->waiter.pulse.time_ns = birth.time_ns;
	run->subject.pid = run->waiter.pid = birth.pid;
	run->subject.spawner = meter->launcher.spawner.helper.pid;
	if (run->command->timeout_ns)
		run->waiter.deadline_ns = add_known(evidence->start_ns, run->command->timeout_ns);
	if (run->observed && !result)
		watcher_begin(&meter->watcher, &run->subject);
	if (run->observed)
		pthread_mutex_unlock(&meter->watcher.lock);
	return result;
}

static void add_up(struct run *run)
{
	struct totals *totals = &run->waiter.totals;
	int64_t slept_ns = system_sleep_ns() - run->slept_before_ns;

	waiter_reap(&run->waiter, run->report->outcome);
	totals_add_survivors(totals, &run->family, run->report);
	run->report->time->user_ns = totals->user_ns;
	run->report->time->system_ns = totals->system_ns;
	*run->report->resources = totals->resources;
	run->evidence.cpu_ns = totals->user_ns + totals->system_ns;
	run->evidence.system_sleep_ns = slept_ns > MILLISECOND ? slept_ns : 0;
}

static void conclude_observed(struct run *run)
{
	struct meter *meter = run->meter;
	struct source *source = meter->source;
	struct reading last_reading;

	pthread_mutex_lock(&meter->watcher.lock);
	last_reading = station_read(&meter->station);
	watcher_catch_up(&meter->watcher);
	run->evidence.weather.own_cpu_ns = watcher_end(&meter->watcher);
	source->calls->settle(source);
	nappers_follow(&run->nappers, run->evidence.end_ns);
	add_up(run);
	weather_between(&meter->station, &run->first_reading, &last_reading, &run->evidence);
	visit_conclude(&meter->watcher.visit, &run->evidence.weather, run->report->machine);
	source->calls->finish(source);
	pthread_mutex_unlock(&meter->watcher.lock);
	ledger_open(&run->evidence, run->report->time);
	ledger_balance(&run->evidence, run->report);
	audit_run(&run->evidence, run->report);
}

static void conclude(struct run *run)
{
	run->evidence.end_ns = greatest(run->waiter.end_ns, run->evidence.start_ns + 1);
	if (run->observed) {
		conclude_observed(run);
	} else {
		add_up(run);
		ledger_open(&run->evidence, run->report->time);
	}
	if (run->waiter.interruption)
		run->meter->interruption = run->waiter.interruption;
}

static void harvest_probes(const struct run *run)
{
	struct harvest harvest = {
		.folder = run->meter->scratch.path,
		.start_ns = run->evidence.start_ns,
		.end_ns = run->evidence.end_ns,
		.timeline = run->observed ? &run->evidence.timeline : NULL,
		.report = run->report,
	};

	for (const struct probe *const *probe = run->meter->probes; *probe; probe++)
		(*probe)->harvest(&harvest);
	LIST_RELEASE(&harvest.gc.pauses);
	scratch_empty(&run->meter->scratch);
}

static int perform(struct run *run, struct error *error)
{
	int result = prepare_environment(run, error);

	privilege_raise();
	if (!result)
		result = start(run, error);
	if (!result) {
		waiter_wait(&run->waiter);
		conclude(run);
	}
	privilege_lower();
	if (result)
		return result;
	if (run->probed)
		harvest_probes(run);
	return launcher_check(&run->meter->launcher, run->command, error);
}

int meter_run(struct meter *meter, const struct command *command, struct report *report,
	      struct error *error)
{
	struct run run = {
		.meter = meter,
		.command = command,
		.report = report,
		.observed = meter->source && !command->unobserved,
		.probed = *meter->scratch.path && !command->unobserved,
		.nappers.evidence = &run.evidence,
		.subject = { .family = &run.family,
			     .evidence = &run.evidence,
			     .nappers = &run.nappers,
			     .report = report,
			     .lists_processes = !command->totals_only },
		.waiter = { .awaited = &meter->launcher.awaited,
			    .witness = &meter->witness,
			    .family = &run.family,
			    .schedstat = meter->schedstat,
			    .ends_tree = command->ends_with_us },
	};
	int result;

	describe(&run);
	family_open(&run.family);
	result = perform(&run, error);
	family_close(&run.family);
	environment_release(&run.environment);
	evidence_release(&run.evidence);
	return result;
}
