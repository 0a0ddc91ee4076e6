/* A discrete-event simulation in which runnable threads share the CPUs evenly. */
#include "account/active/replay.h"

#include "account/active/adaptive.h"

#define NOT_YET (-1)

/* What bringing a CPU out of idle usually takes, and can take. A crowded run never pays it. */
#define USUAL_WAKE_NS (20 * MICROSECOND)
#define SLOW_WAKE_NS (60 * MICROSECOND)

struct entry {
	int64_t key;
	struct strand *strand;
};

typedef LIST(struct entry) heap;

struct player {
	struct script *script;
	struct stage stage;
	int64_t now_ns;
	int64_t service_ns; /* the CPU time that a thread would have had if always runnable */
	heap working;	    /* by the service at which the step ends */
	heap sleeping;	    /* by the time at which it begins */
	LIST(struct strand *) unblocked;
	int64_t end_ns;
};

static void push(heap *entries, int64_t key, struct strand *strand)
{
	size_t at = entries->count;

	LIST_ADD(entries);
	for (; at > 0 && entries->items[(at - 1) / 2].key > key; at = (at - 1) / 2)
		entries->items[at] = entries->items[(at - 1) / 2];
	entries->items[at] = (struct entry){ key, strand };
}

static struct strand *pop(heap *entries)
{
	struct entry *items = entries->items;
	struct strand *top = items[0].strand;
	struct entry last = items[--entries->count];
	size_t at = 0;

	for (size_t child = 1; child < entries->count; at = child, child = 2 * at + 1) {
		if (child + 1 < entries->count && items[child + 1].key < items[child].key)
			child++;
		if (items[child].key >= last.key)
			break;
		items[at] = items[child];
	}
	items[at] = last;
	return top;
}

static bool hands_over(const struct player *player, const struct step *step)
{
	const struct strand *strand = step->strand;

	if (step->woke == NO_STEP || step_is_timed(step_at(player->script, step->woke), false))
		return false;
	return strand->hands_over * (player->stage.strict ? 5 : 1) >= strand->carries_on;
}

/* Who holds a lock when is an accident, so only the length of the wait carries over. */
static bool waits_for_lock(const struct player *player, const struct step *step)
{
	return step->lock_wait_ns != UNKNOWN && !player->stage.strict &&
	       2 * step->strand->lock_waits > step->strand->wakes &&
	       5 * step->strand->futile_wakes < step->strand->wakes;
}

static int32_t cause_of(const struct player *player, const struct step *step)
{
	if (step->is_elastic)
		return step->milestone;
	if (waits_for_lock(player, step))
		return NO_STEP;
	return step_is_timed(step, false) && !player->stage.strict ? NO_STEP : step->cause;
}

/* A step that has to end before this one can begin, and has not; or NULL. */
static struct step *obstacle_to(const struct player *player, const struct step *step)
{
	const int32_t needs[] = {
		cause_of(player, step),
		step->gate,
		player->stage.strict ? step->strict_gate : NO_STEP,
		hands_over(player, step) ? step->handed_to : NO_STEP,
	};

	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (needs[i] != NO_STEP && step_at(player->script, needs[i])->ended_ns == NOT_YET)
			return step_at(player->script, needs[i]);
	return NULL;
}

/* The scheduler keeps a thread with little to do on its waker's CPU, which is already awake. */
static int64_t wake_latency_ns(const struct player *player, const struct step *step)
{
	return player->stage.strict ? SLOW_WAKE_NS : least(USUAL_WAKE_NS, step->work_ns / 16);
}

static int64_t start_of(const struct player *player, const struct step *step)
{
	const struct step *cause = step_at(player->script, cause_of(player, step));
	int64_t start_ns = player->now_ns;

	if (cause)
		start_ns = greatest(start_ns, cause->ended_ns + step->latency_ns);
	if (waits_for_lock(player, step))
		start_ns = greatest(start_ns, step->strand->ready_ns + step->lock_wait_ns / 2);
	else if (!step->is_elastic && step_is_timed(step, player->stage.strict))
		start_ns = greatest(start_ns,
				    step->strand->ready_ns + step->slept_ns + step->latency_ns);
	if (start_ns > step->strand->ready_ns && player->working.count < (size_t)player->stage.cpus)
		start_ns += wake_latency_ns(player, step);
	return start_ns;
}

static void begin_work(struct player *player, struct strand *strand)
{
	const struct step *step = step_at(player->script, strand->current);
	bool fair = step->fair_work_ns != UNKNOWN && !player->stage.strict;

	push(&player->working, player->service_ns + (fair ? step->fair_work_ns : step->work_ns),
	     strand);
}

static void approach_step(struct player *player, struct strand *strand)
{
	const struct step *step = step_at(player->script, strand->current);
	struct step *obstacle = obstacle_to(player, step);
	int64_t start_ns;

	if (obstacle) {
		strand->also_waiting = obstacle->waiting;
		obstacle->waiting = strand;
		return;
	}
	start_ns = start_of(player, step);
	if (start_ns > player->now_ns)
		push(&player->sleeping, start_ns, strand);
	else
		begin_work(player, strand);
}

static void mark_ended(struct player *player, struct step *step)
{
	step->ended_ns = player->now_ns;
	for (struct strand *strand = step->waiting; strand; strand = strand->also_waiting)
		*LIST_ADD(&player->unblocked) = strand;
}

static void end_step(struct player *player, struct strand *strand)
{
	struct step *step = step_at(player->script, strand->current);

	mark_ended(player, step);
	if (step->exits && strand->creator) {
		struct step *tally = step_at(player->script, strand->creator->next_tally);

		strand->creator->next_tally = tally->next;
		mark_ended(player, tally);
	}
	if (strand->is_commands || !player->stage.is_last_act)
		player->end_ns = player->now_ns;
	strand->current = step->next;
	strand->ready_ns = player->now_ns;
	if (strand->current != NO_STEP)
		approach_step(player, strand);
}

/* A real scheduler may not even things out: three threads on two CPUs can each go as if four. */
static int64_t sharers_of_cpus(const struct player *player)
{
	const int64_t cpus = player->stage.cpus;
	int64_t sharers = greatest((int64_t)player->working.count, cpus);

	return player->stage.strict && sharers % cpus ? sharers + 1 : sharers;
}

/* Moves on to the next end of a step or of a sleep, and handles it. */
static void advance(struct player *player)
{
	const int64_t cpus = player->stage.cpus;
	int64_t sharers = sharers_of_cpus(player);
	int64_t wake_ns = player->sleeping.count ? player->sleeping.items[0].key : INT64_MAX;
	int64_t needed_ns =
		player->working.count ? player->working.items[0].key - player->service_ns : 0;
	int64_t done_ns =
		player->now_ns + (sharers == cpus ? needed_ns : scale(needed_ns, sharers, cpus));

	if (player->working.count && done_ns <= wake_ns) {
		player->service_ns += needed_ns;
		player->now_ns = done_ns;
		end_step(player, pop(&player->working));
	} else {
		player->service_ns += scale(wake_ns - player->now_ns, cpus, sharers);
		player->now_ns = wake_ns;
		begin_work(player, pop(&player->sleeping));
	}
}

static void set_scene(struct player *player)
{
	LIST_EACH(step, &player->script->steps) {
		step->ended_ns = NOT_YET;
		step->waiting = NULL;
	}
	LIST_EACH(member, &player->script->cast) {
		struct strand *strand = *member;

		strand->current = strand->first;
		strand->next_tally = strand->first_tally;
		strand->ready_ns = 0;
		if (strand->current != NO_STEP)
			*LIST_ADD(&player->unblocked) = strand;
	}
}

static bool all_have_finished(const struct script *script)
{
	LIST_EACH(strand, &script->cast)
		if ((*strand)->current != NO_STEP)
			return false;
	return true;
}

int64_t replay(struct script *script, struct stage stage)
{
	struct player player = { .script = script, .stage = stage };

	set_scene(&player);
	for (;;) {
		while (player.unblocked.count)
			approach_step(&player, player.unblocked.items[--player.unblocked.count]);
		if (!player.working.count && !player.sleeping.count)
			break;
		advance(&player);
	}
	LIST_RELEASE(&player.working);
	LIST_RELEASE(&player.sleeping);
	LIST_RELEASE(&player.unblocked);
	return all_have_finished(script) ? player.end_ns : UNKNOWN;
}
