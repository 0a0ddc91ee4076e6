/* Recognises shared queues of work, polling, and timeouts. */
#include "account/active/adaptive.h"

/* Less imbalance than this can come from a single time slice. */
#define LEAST_IMBALANCE_NS (8 * MILLISECOND)

#define LONG_SLEEP_NS (20 * MILLISECOND)

/* Few programs hold a lock for more work than this. */
#define LONGEST_HOLD_NS (2 * MILLISECOND)

/* Consecutive timed sleeps of one thread, with little work between them. */
struct chain {
	int32_t first;
	int32_t last;
	int64_t length;
	int64_t wakings; /* of others: a thread that mostly does that sets their pace */
	int64_t longest_ns;
	int64_t slept_ns;
	int64_t work_ns;
};

static bool finished_together(const struct script *script, const struct step *step)
{
	const struct step *first = step_at(script, script->finishers.items[0]);
	int64_t imbalance_ns =
		greatest(first->work_ns, step->work_ns) - least(first->work_ns, step->work_ns);
	int64_t since_ns = script->work_ns - script->work_at_finish_ns;

	return first->strand != step->strand && first->strand->creator == step->strand->creator &&
	       imbalance_ns >= LEAST_IMBALANCE_NS &&
	       imbalance_ns < 2 * least(first->work_ns, step->work_ns) &&
	       5 * since_ns < imbalance_ns * (int64_t)script->finishers.count;
}

void adaptive_note_finisher(struct script *script, int32_t index)
{
	const size_t most_in_a_group = 256;
	int64_t total_ns = 0;

	if (script->finishers.count == 0 || script->finishers.count == most_in_a_group ||
	    !finished_together(script, step_at(script, index))) {
		script->finishers.count = 0;
		script->work_at_finish_ns = script->work_ns;
	}
	*LIST_ADD(&script->finishers) = index;
	LIST_EACH(finisher, &script->finishers)
		total_ns += step_at(script, *finisher)->work_ns;
	LIST_EACH(finisher, &script->finishers)
		step_at(script, *finisher)->fair_work_ns =
			total_ns / (int64_t)script->finishers.count;
}

void adaptive_note_sibling_wake(const struct script *script, struct step *step,
				struct strand *waker)
{
	struct strand *strand = step->strand;
	int64_t wait_ns = least(script->work_ns - strand->work_at_sleep_ns, step->slept_ns);

	waker->has_woken_a_sibling = true;
	if (wait_ns >= LONGEST_HOLD_NS)
		return;
	step->lock_wait_ns = wait_ns;
	strand->futile_wakes += strand->burst_ns < REAL_WORK_NS;
	strand->lock_waits += strand->has_woken_a_sibling && 3 * wait_ns < strand->burst_ns;
}

/* People choose round timeouts, and the kernel adds a little slack. */
bool is_round_sleep(int64_t slept_ns)
{
	if (slept_ns >= 10 * MILLISECOND)
		return slept_ns % (10 * MILLISECOND) < 300 * MICROSECOND;
	return slept_ns > MILLISECOND && slept_ns % MILLISECOND > 40 * MICROSECOND &&
	       slept_ns % MILLISECOND < 140 * MICROSECOND;
}

/* Timers fire while the other threads are off their CPUs as often as chance has it; threads don't.
 */
static bool is_often_lone(const struct strand *strand, bool strict)
{
	double lone = (double)strand->lone_wakes;

	return lone > (strict ? 0.25 : 0.45) * strand->chance_lone_wakes &&
	       lone > (strict ? 0.05 : 0.08) * (double)strand->guessed_wakes;
}

bool step_is_timed(const struct step *step, bool strict)
{
	const struct strand *strand = step->strand;
	bool is_too_early_to_tell = strand->chance_lone_wakes < 3;

	if (step->cue != CUE_GUESS)
		return step->cue == CUE_TIMER;
	if (strict && strand->guessed_wakes < 4)
		return true;
	/* Taking a long wait for a timer's would carry all the delay in it over. */
	if (!strict && step->slept_ns > LONG_SLEEP_NS && !is_round_sleep(step->slept_ns))
		return false;
	if (is_too_early_to_tell && strand->round_sleeps &&
	    2 * strand->round_sleeps >= strand->disturbed_sleeps)
		return true;
	return is_often_lone(strand, strict);
}

static bool leads_to_exit(const struct script *script, const struct step *step)
{
	for (int steps = 0; step && steps < 4 && step->work_ns < REAL_WORK_NS; steps++) {
		if (step->exits)
			return true;
		step = step_at(script, step->next);
		if (step && step->cue != CUE_NONE)
			return false;
	}
	return false;
}

/* Adds a timed sleep, and says whether the chain can go on after the work that follows it. */
static bool extend(struct chain *chain, const struct script *script, int32_t index)
{
	const struct step *step = step_at(script, index);

	if (chain->length++ == 0)
		chain->first = index;
	chain->last = index;
	chain->longest_ns = greatest(chain->longest_ns, step->slept_ns);
	chain->slept_ns += step->slept_ns;
	chain->work_ns += step->work_ns;
	chain->wakings += step->wakes_another;
	return 4 * chain->wakings <= chain->length && !leads_to_exit(script, step) &&
	       chain->work_ns < REAL_WORK_NS + chain->slept_ns / 10 &&
	       step->work_ns < REAL_WORK_NS + step->slept_ns;
}

/* A stop or a freeze breaks a sleep in two, and the second part says what it was waiting for. */
static void remove_halts(struct script *script, struct step *step, const halt_list *halts)
{

	struct step *next = step_at(script, step->next);

	if (step->cue == CUE_NONE || !step->woken_ns)
		return;
	step->slept_ns -=
		least(step->slept_ns,
		      halted_between(halts, step->woken_ns - step->slept_ns, step->woken_ns));
	if (next && next->woken_ns && step->work_ns < REAL_WORK_NS &&
	    near_a_halt(halts, step->woken_ns)) {
		next->latency_ns += next->cue == CUE_TIMER ? step->slept_ns + step->latency_ns : 0;
		step->slept_ns = 0;
		step->latency_ns = 0;
	}
}

static void loosen(struct script *script, struct chain chain)
{
	for (int32_t index = chain.first; chain.length > 0; index = step_at(script, index)->next) {
		step_at(script, index)->is_elastic = true;
		if (index == chain.last)
			break;
	}
}

/* The timeouts of a wait that another thread has now cut short, or ended with the process. */
static bool were_timeouts(const struct script *script, struct chain chain, const struct step *woken)
{
	const struct step *cause = step_at(script, woken->cause);
	bool is_shutdown = cause && cause->strand && leads_to_exit(script, woken);

	return (chain.length > 1 || (chain.length == 1 && is_shutdown)) &&
	       2 * woken->slept_ns <= 3 * chain.longest_ns;
}

/* The last of many sleeps saw other work end, or was cut short. */
static bool was_polling(struct chain chain, const struct step *last)
{
	return chain.length >= 3 &&
	       (last->milestone != NO_STEP || 4 * last->slept_ns < chain.slept_ns / chain.length);
}

/* Returns the chain that the thread is still in when the act ends. */
static struct chain mark_strand(struct script *script, const struct strand *strand)
{
	struct chain chain = { 0 };

	for (int32_t index = strand->first; index != NO_STEP;
	     index = step_at(script, index)->next) {
		const struct step *step = step_at(script, index);
		bool timed = step_is_timed(step, false);

		if (timed ? extend(&chain, script, index)
			  : step->cue == CUE_NONE && step->work_ns < REAL_WORK_NS && !step->exits)
			continue;
		if (timed ? was_polling(chain, step)
			  : step->cue != CUE_NONE && were_timeouts(script, chain, step))
			loosen(script, chain);
		chain = (struct chain){ 0 };
	}
	return chain;
}

/* Sleeps that are still going on fill the time while others work, unless they are the work. */
static void mark_strands(struct script *script)
{
	LIST(struct chain) unfinished = { 0 };
	int64_t their_work_ns = 0;
	int64_t all_work_ns = 0;

	LIST_EACH(strand, &script->cast)
		*LIST_ADD(&unfinished) = mark_strand(script, *strand);
	LIST_EACH(chain, &unfinished)
		their_work_ns += chain->work_ns;
	LIST_EACH(step, &script->steps)
		all_work_ns += step->work_ns;
	if (2 * their_work_ns < all_work_ns)
		LIST_EACH(chain, &unfinished)
			loosen(script, *chain);
	LIST_RELEASE(&unfinished);
}

void adaptive_mark_sleeps(struct script *script, const halt_list *halts)
{
	for (size_t i = 0; halts->count && i < script->steps.count; i++)
		remove_halts(script, &script->steps.items[i], halts);
	mark_strands(script);
}
