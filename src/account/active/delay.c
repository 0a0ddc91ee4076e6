/* Runs the models, and keeps only the part of their delay that others were to blame for. */
#include "account/active/delay.h"

#include "account/active/adaptive.h"
#include "account/active/replay.h"

/* What bringing a CPU out of idle usually takes, and can take. A crowded run never pays it. */
#define USUAL_WAKE_NS (10 * MICROSECOND)
#define SLOW_WAKE_NS (60 * MICROSECOND)

/* What a preemption can cost a thread in refilling its caches. */
#define REFILL_NS (20 * MICROSECOND)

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

void delay_add_act(struct delay *delay, struct script *script, const struct demand *demand,
		   const struct evidence *evidence, bool is_last)
{
	const struct shortfall *now = &demand->shortfall;
	const struct shortfall *before = &delay->shortfall;
	int64_t length_ns = demand->now_ns - script->start_ns;
	int64_t most_ns = now->short_ns - before->short_ns;
	int64_t blamed_ns =
		now->certain_ns + now->possible_ns - before->certain_ns - before->possible_ns;
	struct stage likely = { demand->cpus, is_last, false, USUAL_WAKE_NS };
	struct stage strict = { demand->cpus, is_last, true, SLOW_WAKE_NS };
	halt_list still = { 0 };

	if (blamed_ns < length_ns / 1000) { /* too little to be worth the time */
		delay->replayed_ns += now->share_ns - before->share_ns;
	} else {
		length_ns -= find_still_halts(script, evidence, demand->now_ns, &still);
		adaptive_mark_sleeps(script, &still);
		delay->replayed_ns += clamp(length_ns - replay(script, likely), 0, most_ns);
		delay->strictly_replayed_ns +=
			clamp(length_ns - replay(script, strict), 0, most_ns);
	}
	delay->shortfall = *now;
	LIST_RELEASE(&still);
}

/* The denied CPU time that others are to blame for, given how much they took in all. */
static int64_t blamed(const struct shortfall *shortfall, int64_t taken_ns)
{
	return shortfall->certain_ns +
	       clamp(taken_ns - shortfall->certain_ns, 0, shortfall->possible_ns);
}

void delay_conclude(const struct delay *delay, struct disturbance disturbance,
		    struct evidence *evidence)
{
	const struct shortfall *shortfall = &delay->shortfall;
	const int64_t denied_ns = shortfall->denied_ns;
	struct estimate taken = evidence_taken_cpu(evidence);
	int64_t least_ns = least(delay->strictly_replayed_ns, delay->replayed_ns);
	int64_t most_ns = greatest(delay->replayed_ns, shortfall->share_ns);
	int64_t unseen_ns = shortfall->unseen_ns + disturbance.unmeasured_sleep_ns;
	int64_t refills_ns = least(disturbance.preemptions * REFILL_NS, shortfall->certain_ns);

	/* A run too short for the machine's counters still shows whether it was being crowded. */
	taken.likely_ns = greatest(taken.likely_ns, 2 * shortfall->certain_ns);
	taken.high_ns = greatest(taken.high_ns, taken.likely_ns);
	evidence->denied_cpu_ns = blamed(shortfall, taken.likely_ns);
	evidence->delay = (struct estimate){
		.low_ns = greatest(scale(least_ns, blamed(shortfall, taken.low_ns), denied_ns) -
					   refills_ns,
				   0),
		.likely_ns = scale(delay->replayed_ns, evidence->denied_cpu_ns, denied_ns),
		.high_ns = scale(most_ns, blamed(shortfall, taken.high_ns), denied_ns) +
			   refills_ns + least(unseen_ns, taken.likely_ns),
	};
	/* With holes in the records, only the machine's counters still bound the delay. */
	if (disturbance.lost_records) {
		evidence->delay.low_ns = 0;
		evidence->delay.high_ns = greatest(evidence->delay.high_ns, taken.high_ns);
	}
}
