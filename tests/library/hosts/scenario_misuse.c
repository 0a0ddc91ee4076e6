/* Calls that break the contract, and names that are hard to keep. */
#include "scenario.h"

SCENARIO(misuse)
{
	char name[200];
	tally_span span = begin("once");
	tally_span deep[70];

	tally_end(span);
	tally_end(span);
	tally_end((tally_span){ { 0, 0 } });
	tally_end((tally_span){ { 123456789, 4096 } });
	tally_end((tally_span){ { UINT64_MAX, UINT64_MAX } });
	tally_end(begin(NULL));
	tally_record(NULL, 1);
	tally_now(NULL);
	tally_record(tally_series_named("negative"), -1);
	tally_end(tally_worker_begin(span, tally_phase_named("work"), 1024));
	for (int i = 0; i < 70; i++) {
		snprintf(name, sizeof(name), "level %d", i);
		deep[i] = begin(name);
	}
	for (int i = 70; i-- > 0;)
		tally_end(deep[i]);
	for (int i = 0; i < 1030; i++) {
		snprintf(name, sizeof(name), "lock %d", i);
		CHECK((tally_lock_named(name) != NULL) == (i < 1024));
	}
	memset(name, 'x', sizeof(name) - 1);
	name[sizeof(name) - 1] = '\0';
	tally_end(begin(name));
	CHECK(tally_misuses() == 4 + 4 + 2 + 6 + 6 + 1);
}

SCENARIO(strange_names)
{
	char *name = strdup("freed \033[2J\xff\"");
	tally_phase *phase = tally_phase_named(name);

	CHECK(phase == tally_phase_named(name));
	free(name);
	tally_end(tally_begin(phase));
	tally_write(TALLY_TEXT, STDOUT_FILENO);
}

static void do_nothing(__attribute__((unused)) void *context)
{
}

SCENARIO(flags_of_the_wrong_set)
{
	CHECK(tally_time(do_nothing, NULL, TALLY_GC) == -1);
	tally_declare(TALLY_WITHOUT_GC);
	tally_enable(TALLY_GC);
	CHECK(tally_misuses() == 3);
}
