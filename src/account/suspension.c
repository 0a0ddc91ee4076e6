/*
 * A halt delays a program that was working, and not one that slept through it. No clock tells
 * the two apart, so this looks at what the program did on either side.
 */
#include "account/suspension.h"

#include "account/naps.h"

#include <stdlib.h>

/* How soon after a halt a program that has work gets back to it. */
#define RESUMPTION_NS (15 * MILLISECOND)

/* The waits in this long a time show how crowded the machine is. */
#define LATELY_NS (60 * MILLISECOND)

/* How many sleeps make a habit. */
enum {
	HABIT = 2
};

int64_t suspension_usual_sleep_ns(const struct evidence *evidence)
{
	const struct timeline *timeline = &evidence->timeline;
	const int64_t width_ns = timeline_slice_ns(timeline);
	int64_t longest_ns = 0;
	int64_t sleep_ns = 0;
	int64_t sleeps = 0;
	bool halted = false;

	for (size_t i = 0; i < timeline->slices.count; i++) {
		int64_t from_ns = timeline->start_ns + (int64_t)i * width_ns;
		int64_t idle_ns = width_ns - timeline->slices.items[i].busy_ns;

		halted |= halted_between(&evidence->halts, from_ns, from_ns + width_ns) > 0;
		if (4 * idle_ns > width_ns) {
			sleep_ns += idle_ns;
			continue;
		}
		if (!halted && sleep_ns > REAL_WORK_NS) {
			longest_ns = greatest(longest_ns, sleep_ns);
			sleeps++;
		}
		sleep_ns = 0;
		halted = false;
	}
	return sleeps >= HABIT ? longest_ns : UNKNOWN;
}

/* A process stops only once it has a CPU, so in a crowd the program may stop before we do. */
static bool worked_before(const struct evidence *evidence, const struct halt *halt)
{
	const struct timeline *timeline = &evidence->timeline;
	int64_t blur_ns = timeline_slice_ns(timeline);
	struct accrual lately =
		timeline_between(timeline, halt->start_ns - LATELY_NS, halt->start_ns);
	int64_t lead_ns = MILLISECOND + lately.lost_ns;
	struct accrual before = timeline_between(timeline, halt->start_ns - lead_ns - blur_ns,
						 halt->start_ns + halt->start_doubt_ns + blur_ns);

	return before.busy_ns >= REAL_WORK_NS;
}

/* A sleeper that is only continuing waits for a CPU too, so what counts is what it does with it. */
static bool went_on_after(const struct evidence *evidence, const struct halt *halt)
{
	const struct timeline *timeline = &evidence->timeline;
	const int64_t step_ns = greatest(timeline_slice_ns(timeline), MILLISECOND);
	int64_t until_ns = halt->end_ns + RESUMPTION_NS + timeline_slice_ns(timeline);
	int64_t cpu_ns =
		timeline_between(timeline, halt->end_ns - halt->end_doubt_ns, until_ns).cpu_ns;

	for (; cpu_ns < REAL_WORK_NS && until_ns < evidence->end_ns; until_ns += step_ns) {
		struct accrual next = timeline_between(timeline, until_ns, until_ns + step_ns);

		if (2 * next.busy_ns < step_ns)
			return false;
		cpu_ns += next.cpu_ns;
	}
	return true;
}

/* The surest part of a halt. Our own wait for a CPU may have come before it as well as after. */
static struct accrual core_of(const struct evidence *evidence, const struct halt *halt)
{
	int64_t from_ns = greatest(halt->start_ns, evidence->start_ns) + halt->start_doubt_ns;
	int64_t to_ns = halt->end_ns - halt->end_doubt_ns;

	return timeline_between(&evidence->timeline,
				from_ns + least(halt->end_doubt_ns, (to_ns - from_ns) / 2), to_ns);
}

static int to_vigil(const void *time, const void *member)
{
	const struct vigil *vigil = member;
	int64_t time_ns = *(const int64_t *)time;

	return time_ns < vigil->since_ns ? -1 : time_ns >= vigil->until_ns;
}

static bool outlasted_by_a_sleep(const struct evidence *evidence, const struct halt *halt)
{
	int64_t after_ns = halt->end_ns + RESUMPTION_NS;
	const struct vigil *vigil =
		evidence->vigils.count ? bsearch(&after_ns, evidence->vigils.items,
						 evidence->vigils.count, sizeof(*vigil), to_vigil)
				       : NULL;

	return vigil && vigil->since_ns <= halt->start_ns + halt->start_doubt_ns;
}

/* A sleep ended during the halt. Where its deadline is unknown, habit is the only guide. */
static struct estimate delay_of_a_sleeper(const struct evidence *evidence, const struct halt *halt,
					  int64_t still_ns, int64_t usual_sleep_ns)
{
	int64_t deadline_ns = naps_first_deadline(evidence, halt->start_ns, halt->end_ns);
	int64_t slept_ns = usual_sleep_ns == UNKNOWN ? still_ns : least(usual_sleep_ns, still_ns);

	if (deadline_ns != UNKNOWN)
		return (struct estimate){ 0, least(halt->end_ns - deadline_ns, still_ns),
					  still_ns };
	return (struct estimate){ 0, still_ns - slept_ns / 2, still_ns };
}

/* It may have gone to sleep between our last sight of it and the halt. */
static struct estimate delay_of_a_worker(const struct halt *halt, int64_t still_ns,
					 int64_t usual_sleep_ns)
{
	int64_t doubt_ns =
		halt->start_doubt_ns + halt->end_doubt_ns + known_or_zero(usual_sleep_ns);

	return (struct estimate){ greatest(still_ns - doubt_ns, 0), still_ns,
				  still_ns + halt->start_doubt_ns / 2 };
}

struct halt_effect suspension_judge(const struct evidence *evidence, const struct halt *halt,
				    int64_t usual_sleep_ns)
{
	int64_t from_ns = greatest(halt->start_ns, evidence->start_ns);
	int64_t length_ns = greatest(least(halt->end_ns, evidence->end_ns) - from_ns, 0);
	struct accrual during = timeline_between(&evidence->timeline, from_ns, from_ns + length_ns);
	struct halt_effect effect = { .still_ns = length_ns - during.busy_ns };

	/* It ran on: only we were halted, or only a part of it, which may have held up the rest. */
	if (core_of(evidence, halt).cpu_ns >
	    length_ns / 20 + 2 * timeline_slice_ns(&evidence->timeline) + REAL_WORK_NS)
		return (struct halt_effect){ .delay.high_ns = effect.still_ns };

	/* It slept on. That costs nothing, unless the sleep restarted, as select() does. */
	if (!went_on_after(evidence, halt) || outlasted_by_a_sleep(evidence, halt))
		effect.delay.high_ns = effect.still_ns;
	else if (worked_before(evidence, halt))
		effect.delay = delay_of_a_worker(halt, effect.still_ns, usual_sleep_ns);
	else
		effect.delay = delay_of_a_sleeper(evidence, halt, effect.still_ns, usual_sleep_ns);
	/* In a long run the slices are wide, and smear the work on either side into the halt. */
	effect.delay.high_ns += least(during.busy_ns, 2 * timeline_slice_ns(&evidence->timeline));
	return effect;
}
