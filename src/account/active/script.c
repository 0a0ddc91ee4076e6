/*
 * Writes the script. A thread that was held up may not wait where it would have waited on a free
 * machine, so the wake-ups alone leave out dependencies; gates and handovers put those back.
 */
#include "account/active/script.h"

#include "account/active/adaptive.h"

/* A thread that sleeps within this much work of waking another has handed over to it. */
#define HANDOVER_NS (100 * MICROSECOND)

/* An exiting thread wakes whoever waits for it no longer than this before it is gone. */
#define FAREWELL_NS (500 * MICROSECOND)

void script_begin_act(struct script *script, int64_t start_ns)
{
	script->act++;
	script->start_ns = start_ns;
	script->steps.count = 0;
	script->cast.count = 0;
	script->finishers.count = 0;
	script->rest = (struct landmark){ NO_STEP, 0 };
	script->milestone = script->rest;
}

void script_release(struct script *script)
{
	LIST_RELEASE(&script->steps);
	LIST_RELEASE(&script->cast);
	LIST_RELEASE(&script->finishers);
}

/* Adds a step, or a tally, to the end of a chain. */
static struct step *append(struct script *script, int32_t *first, int32_t *last)
{
	int32_t index = (int32_t)script->steps.count;
	struct step *step = LIST_ADD(&script->steps);

	step->next = step->cause = step->gate = step->strict_gate = NO_STEP;
	step->handed_to = step->woke = step->milestone = NO_STEP;
	step->fair_work_ns = step->lock_wait_ns = UNKNOWN;
	if (*last == NO_STEP)
		*first = index;
	else
		step_at(script, *last)->next = index;
	*last = index;
	return step;
}

static void cast(struct script *script, struct strand *strand)
{
	if (strand->act == script->act)
		return;
	strand->act = script->act;
	strand->first = strand->last = NO_STEP;
	strand->first_tally = strand->last_tally = strand->gate_tally = NO_STEP;
	strand->tallies_after_gate = 0;
	strand->woken_step = NO_STEP;
	*LIST_ADD(&script->cast) = strand;
}

static struct step *begin_step(struct script *script, struct strand *strand)
{
	struct step *step;

	cast(script, strand);
	step = append(script, &strand->first, &strand->last);
	step->strand = strand;
	return step;
}

static struct step *open_step(struct script *script, struct strand *strand)
{
	cast(script, strand);
	return strand->last == NO_STEP ? begin_step(script, strand) : step_at(script, strand->last);
}

void script_work(struct script *script, struct strand *strand, int64_t work_ns)
{
	open_step(script, strand)->work_ns += work_ns;
	strand->burst_ns += work_ns;
	if (strand->since_wake_ns != UNKNOWN)
		strand->since_wake_ns += work_ns;
}

static void learn_habit(struct strand *strand, bool sleeps)
{
	if (strand->since_wake_ns >= HANDOVER_NS)
		strand->carries_on++;
	else if (strand->since_wake_ns != UNKNOWN && sleeps)
		strand->hands_over++;
	strand->since_wake_ns = UNKNOWN;
}

/* Ends the waker's step here, and returns it. A waker that has just stopped needs no new one. */
static int32_t end_step_by_waking(struct script *script, struct strand *waker, bool is_sure)
{
	int32_t ended;

	open_step(script, waker)->wakes_another |= is_sure;
	ended = waker->last;
	if (waker->asleep_ns)
		return ended;
	learn_habit(waker, false);
	waker->since_wake_ns = 0;
	begin_step(script, waker);
	return ended;
}

/* No thread is taken to run more children at once than it has been seen to. */
static void gate_by_pool_width(struct script *script, struct strand *creator, struct step *first)
{
	creator->living++;
	creator->most_living = greatest(creator->most_living, creator->living);
	for (; creator->tallies_after_gate > creator->most_living - creator->living;
	     creator->tallies_after_gate--)
		creator->gate_tally = creator->gate_tally == NO_STEP
					      ? creator->first_tally
					      : step_at(script, creator->gate_tally)->next;
	first->gate = creator->gate_tally;
	first->strict_gate = creator->last_tally;
}

void script_fork(struct script *script, struct strand *child, struct strand *creator)
{
	int32_t cause = creator ? end_step_by_waking(script, creator, true) : NO_STEP;
	struct step *first = begin_step(script, child);

	child->since_wake_ns = UNKNOWN;
	child->creator = creator;
	if (!creator)
		return;
	creator->since_wake_ns = UNKNOWN;
	first->cue = CUE_WAKE;
	first->cause = cause;
	gate_by_pool_width(script, creator, first);
}

void script_preempt(struct strand *strand, int64_t time_ns)
{
	if (strand->since_wake_ns != UNKNOWN && strand->since_wake_ns < HANDOVER_NS)
		strand->displaced_ns = time_ns;
}

/* A thread sees what happened while it slept, and while it then waited for a CPU. */
static void note_milestone(const struct script *script, struct step *step)
{
	if (step->woken_ns && !step->work_ns &&
	    script->milestone.time_ns > step->woken_ns - step->slept_ns)
		step->milestone = script->milestone.step;
}

/*
 * A waker that was displaced before it could go to sleep finds, on its return, that the answer is
 * already there. It never sleeps, and so seems to have had work to do all along.
 */
void script_resume(struct script *script, struct strand *strand)
{
	if (strand->displaced_ns && script->rest.time_ns > strand->displaced_ns) {
		struct step *step = begin_step(script, strand);

		step->handed_to = script->rest.step;
		step->woke = strand->woken_step;
		strand->since_wake_ns = UNKNOWN;
	}
	strand->displaced_ns = 0;
	note_milestone(script, open_step(script, strand));
}

static void come_to_rest(struct script *script, struct strand *strand, int64_t time_ns)
{
	bool worked = open_step(script, strand)->work_ns >= REAL_WORK_NS;

	strand->asleep_ns = time_ns;
	strand->work_at_sleep_ns = script->work_ns;
	script->rest = (struct landmark){ strand->last, time_ns };
	if (worked) {
		script->milestone = script->rest;
		adaptive_note_finisher(script, strand->last);
	}
}

void script_sleep(struct script *script, struct strand *strand, int64_t time_ns)
{
	learn_habit(strand, true);
	come_to_rest(script, strand, time_ns);
}

static bool has_exited(const struct script *script, const struct strand *strand)
{
	return strand->act == script->act && strand->last != NO_STEP &&
	       step_at(script, strand->last)->exits;
}

/* Which child happened to exit first is an accident, so a creator waits for a number of exits. */
static void wait_for_tally(struct step *step)
{
	step->cue = CUE_WAKE;
	step->cause = step->strand->last_tally;
}

void script_wake(struct script *script, struct strand *strand, struct waking waking,
		 int64_t time_ns)
{
	struct strand *waker = waking.waker;
	bool is_sure = waking.cue == CUE_WAKE || waking.is_only_suspect;
	int32_t cause = waker ? end_step_by_waking(script, waker, is_sure) : NO_STEP;
	int32_t slept_after = strand->act == script->act ? strand->last : NO_STEP;
	struct step *step = begin_step(script, strand);

	step->cue = waker ? waking.cue : CUE_TIMER;
	step->cause = cause;
	step->latency_ns = waking.latency_ns;
	step->woken_ns = time_ns;
	step->slept_ns = time_ns - greatest(strand->asleep_ns, script->start_ns);

	strand->wakes++;
	if (waking.cue == CUE_GUESS) {
		strand->guessed_wakes++;
		strand->lone_wakes += waking.is_lone;
		strand->disturbed_sleeps += waking.was_disturbed;
		strand->round_sleeps += waking.was_disturbed && is_round_sleep(step->slept_ns);
		strand->chance_lone_wakes += waking.chance_of_lone;
	}
	if (waking.from_sibling)
		adaptive_note_sibling_wake(script, step, waker);
	strand->asleep_ns = 0;
	strand->burst_ns = 0;
	if (!waker)
		return;
	waker->woken_step = strand->last;
	if (has_exited(script, waker) && waker->creator == strand)
		wait_for_tally(step);
	else if (has_exited(script, waker))
		step->cue = CUE_WAKE;
	else if (!waker->asleep_ns) /* At a barrier, the waker would have waited for the sleeper. */
		step_at(script, waker->last)->strict_gate = slept_after;
}

static void count_exit(struct script *script, struct strand *child)
{
	struct strand *creator = child->creator;
	bool said_farewell = child->since_wake_ns != UNKNOWN && child->since_wake_ns < FAREWELL_NS;
	struct step *woken;

	cast(script, creator);
	append(script, &creator->first_tally, &creator->last_tally);
	creator->tallies_after_gate++;
	creator->living--;
	woken = step_at(script, child->woken_step);
	/* Unless the creator has since acted on it: that could be what let this child finish. */
	if (said_farewell && woken && woken->strand == creator &&
	    creator->last == child->woken_step && !creator->asleep_ns)
		wait_for_tally(woken);
}

void script_exit(struct script *script, struct strand *strand, int64_t time_ns)
{
	come_to_rest(script, strand, time_ns);
	script->milestone = script->rest;
	begin_step(script, strand)->exits = true;
	step_at(script, strand->last)->gate = strand->last_tally;
	if (strand->creator)
		count_exit(script, strand);
}
