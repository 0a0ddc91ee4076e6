/* Runs the models, and keeps only the part of their delay that others were to blame for. */
#include "account/active/delay.h"

#include "account/active/adaptive.h"
#include "account/active/replay.h"

/* What refilling its caches can cost a thread after a preemption, and after a long wait. */
#define REFILL_NS (20 * MICROSECOND)
#define COLD_START_NS (600 * MICROSECOND)

/* The halts in which the program did stand still, and how long it did so within the act. */
static int64_t find_still_halts(const struct script *script, const struct evidence *evidence,
				int64_t end_ns, halt_list *still)
{
	int64_t total_ns = 0;

	LIST_EACH(halt, &evidence->halts) {
		int64_t from_ns = greatest(halt->start_ns, script->start_ns);
		int64_t to_ns = least(halt->end_ns, end_ns);
		int64_t busy_ns = timeline_between(&evidence->timeline, from_ns, to_ns).busy_ns;

		if (to_ns - from_ns > 2 * busy_ns) {
			*LIST_ADD(still) = *halt;
			total_ns += to_ns - from_ns - busy_ns;
		}
	}
	return total_ns;
}

static int64_t short_ns(const struct shortfall *shortfall)
{
	return shortfall->certainly_short_ns + shortfall->possibly_short_ns;
}

void delay_add_act(struct delay *delay, struct script *script, const struct demand *demand,
		   const struct evidence *evidence, bool is_last)
{
	const struct stage likely = { demand->cpus, is_last, .strict = false };
	const struct stage strict = { demand->cpus, is_last, .strict = true };
	int64_t length_ns = demand->now_ns - script->start_ns;
	int64_t most_ns = short_ns(&demand->shortfall) - short_ns(&delay->shortfall);
	int64_t likely_ns = UNKNOWN;
	int64_t strict_ns = UNKNOWN;
	halt_list still = { 0 };

	if (most_ns >= length_ns / 1000) { /* less is not worth the time */
		length_ns -= find_still_halts(script, evidence, demand->now_ns, &still);
		adaptive_mark_sleeps(script, &still);
		likely_ns = replay(script, likely);
		strict_ns = replay(script, strict);
	}
	if (likely_ns == UNKNOWN)
		delay->replayed_ns += demand->shortfall.share_ns - delay->shortfall.share_ns;
	else
		delay->replayed_ns += clamp(length_ns - likely_ns, 0, most_ns);
	if (strict_ns != UNKNOWN)
		delay->strictly_replayed_ns += clamp(length_ns - strict_ns, 0, most_ns);
	delay->shortfall = demand->shortfall;
	LIST_RELEASE(&still);
}

/* How much of the doubtful denied CPU time others are to blame for, given what they took. */
static int64_t blamed(const struct shortfall *shortfall, int64_t taken_ns)
{
	return clamp(taken_ns - shortfall->certain_ns, 0, shortfall->possible_ns);
}

/* A delay, less any part that others cannot be blamed for. */
static int64_t limited(int64_t delay_ns, const struct shortfall *shortfall, int64_t taken_ns)
{
	return least(delay_ns, shortfall->certainly_short_ns + scale(shortfall->possibly_short_ns,
								     blamed(shortfall, taken_ns),
								     shortfall->possible_ns));
}

void delay_conclude(const struct delay *delay, struct disturbance disturbance,
		    struct evidence *evidence)
{
	const struct shortfall *shortfall = &delay->shortfall;
	struct estimate taken = evidence_taken_cpu(evidence);
	int64_t least_ns = least(delay->strictly_replayed_ns, delay->replayed_ns);
	int64_t most_ns = greatest(delay->replayed_ns, shortfall->share_ns);
	/* CPU time that the records missed was spent finishing exits, which the replay skipped. */
	int64_t exiting_ns = clamp(evidence->cpu_ns - evidence->on_cpu_ns - shortfall->unseen_ns, 0,
				   disturbance.exit_gap_ns) /
			     evidence->weather.cpus;
	int64_t unseen_ns = shortfall->unseen_ns + disturbance.exit_gap_ns / 2 +
			    disturbance.unmeasured_sleep_ns / 4;
	int64_t cold_ns =
		least(disturbance.preemptions * REFILL_NS + disturbance.long_waits * COLD_START_NS,
		      shortfall->certain_ns);

	/* A run too short for the machine's counters still shows whether it was being crowded. */
	taken.likely_ns = greatest(taken.likely_ns, 2 * shortfall->certain_ns);
	taken.high_ns = greatest(taken.high_ns, taken.likely_ns);
	evidence->denied_cpu_ns = shortfall->certain_ns + blamed(shortfall, taken.likely_ns);
	evidence->delay = (struct estimate){
		.low_ns = greatest(
			limited(least_ns - exiting_ns, shortfall, taken.low_ns) - cold_ns / 2, 0),
		.likely_ns = limited(greatest(delay->replayed_ns - exiting_ns, 0), shortfall,
				     taken.likely_ns),
		.high_ns = limited(most_ns, shortfall, taken.high_ns) + cold_ns +
			   least(unseen_ns, taken.likely_ns),
	};
	/* With holes in the records, only the machine's counters still bound the delay. */
	if (disturbance.lost_records) {
		evidence->delay.low_ns = 0;
		evidence->delay.high_ns = greatest(evidence->delay.high_ns, taken.high_ns);
	}
}
