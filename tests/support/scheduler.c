/* Round robin over a few CPUs, a tick at a time, telling an observer what a collector would see. */
#include "support/scheduler.h"

#include "account/active/polls.h"
#include "account/active/schedule.h"
#include "account/active/wakes.h"
#include "account/ledger.h"
#include "base/random.h"

enum {
	MOST_MADE_CPUS = 4,
	TURN_TICKS = 3 * TICKS_A_MILLISECOND,
	BEAT_TICKS = 10 * TICKS_A_MILLISECOND,
	FIRST_TID = 100,
};

enum standing {
	NOT_BORN,
	READY,
	ON_CPU,
	NAPPING,
	WAITING,
	ENDED
};

struct actor {
	enum standing state;
	size_t next;
	int64_t left; /* of the work in hand, or the tick at which its sleep ends */
	int parent;
	int64_t unreaped;
	int64_t ready_tick;
	struct thread_poll counters;
	struct polled_thread polled;
};

struct world {
	const struct plan *plan;
	struct conditions conditions;
	struct random random;
	int64_t tick;
	int64_t moment; /* orders what happens within a tick */
	struct actor actors[PLAN_THREADS];
	int64_t semaphores[PLAN_SIGNALS];
	struct seat {
		struct actor *actor;
		bool foreign;
		int64_t until;
	} seats[MOST_MADE_CPUS];
	bool churned;
	struct evidence evidence;
	struct wakes wakes;
	struct schedule schedule;
	struct polls polls;
};

void plan_add(struct plan *plan, int thread, enum deed kind, int64_t amount)
{
	*LIST_ADD(&plan->threads[thread]) = (struct action){ kind, amount };
}

void plan_release(struct plan *plan)
{
	for (int thread = 0; thread < PLAN_THREADS; thread++)
		LIST_RELEASE(&plan->threads[thread]);
}

static int64_t now_ns(struct world *world)
{
	return world->conditions.start_ns + world->tick * TICK_NS + world->moment++;
}

static int32_t tid_of(const struct world *world, const struct actor *actor)
{
	return actor ? FIRST_TID + (int32_t)(actor - world->actors) : NOBODY;
}

static void tell(struct world *world, struct event event, bool has_event)
{
	struct sighting sighting = { .event = event, .has_event = has_event };

	sighting.event.time_ns = now_ns(world);
	for (int cpu = 0; cpu < world->conditions.cpus; cpu++)
		if (world->seats[cpu].foreign)
			sighting.foreign_cpus++;
	if (world->conditions.observer == SEES_SWITCHES)
		sighting.foreign_cpus = NOBODY;
	if (world->conditions.observer == SEES_WAKE_UPS ||
	    (world->conditions.observer == SEES_SWITCHES && has_event && event.kind != EVENT_WAKE))
		wakes_add(&world->wakes, &sighting);
}

static void make_ready(struct world *world, struct actor *actor, enum event_kind kind,
		       const struct actor *cause)
{
	int32_t tid = tid_of(world, actor);

	actor->state = READY;
	actor->ready_tick = world->tick;
	tell(world,
	     (struct event){ .kind = kind, .tid = tid, .pid = tid, .actor = tid_of(world, cause) },
	     true);
}

static void unseat(struct world *world, struct seat *seat, enum leaving leaving,
		   enum standing state)
{
	tell(world,
	     (struct event){ .kind = EVENT_SWITCH_OUT,
			     .cpu = (int32_t)(seat - world->seats),
			     .tid = tid_of(world, seat->actor),
			     .leaving = leaving },
	     true);
	seat->actor->state = state;
	seat->actor->ready_tick = world->tick;
	seat->actor = NULL;
}

static void wake_waiters(struct world *world, const struct actor *waker, struct action awaited)
{
	for (int i = 0; i < PLAN_THREADS; i++) {
		struct actor *actor = &world->actors[i];
		const struct action *wanted;

		if (actor->state != WAITING)
			continue;
		wanted = &world->plan->threads[i].items[actor->next];
		if (wanted->kind == awaited.kind &&
		    (awaited.kind == DO_REAP ? i : wanted->amount) == awaited.amount)
			make_ready(world, actor, EVENT_WAKE, waker);
	}
}

static void end_actor(struct world *world, struct seat *seat)
{
	struct actor *actor = seat->actor;

	if (actor != world->actors) {
		world->actors[actor->parent].unreaped++;
		wake_waiters(world, actor, (struct action){ DO_REAP, actor->parent });
	}
	world->churned = true;
	unseat(world, seat, LEAVING_DEAD, ENDED);
}

static void nap(struct world *world, struct seat *seat, int64_t ticks)
{
	seat->actor->left = world->tick + ticks;
	unseat(world, seat, LEAVING_ASLEEP, NAPPING);
}

static void take(struct world *world, struct seat *seat, int64_t *count)
{
	if (*count > 0) {
		--*count;
		return;
	}
	seat->actor->next--;
	unseat(world, seat, LEAVING_ASLEEP, WAITING);
}

static void act(struct world *world, struct seat *seat, struct action action)
{
	struct actor *actor = seat->actor;

	if (action.kind == DO_WORK) {
		actor->left = action.amount;
	} else if (action.kind == DO_SLEEP) {
		nap(world, seat, action.amount);
	} else if (action.kind == DO_POST) {
		world->semaphores[action.amount]++;
		wake_waiters(world, actor, (struct action){ DO_AWAIT, action.amount });
	} else if (action.kind == DO_SPAWN) {
		world->actors[action.amount].parent = (int)(actor - world->actors);
		world->churned = true;
		actor->counters.forked = true;
		make_ready(world, &world->actors[action.amount], EVENT_FORK, actor);
	} else if (action.kind != DO_POLL) {
		take(world, seat,
		     action.kind == DO_REAP ? &actor->unreaped : &world->semaphores[action.amount]);
	} else if (world->semaphores[action.amount] == 0) {
		actor->next--;
		nap(world, seat, TICKS_A_MILLISECOND);
	}
}

/* Does all that takes no time, until the thread has work in hand or has left. */
static void proceed(struct world *world, struct seat *seat)
{
	while (seat->actor && seat->actor->left == 0) {
		size_t thread = (size_t)(seat->actor - world->actors);

		if (seat->actor->next == world->plan->threads[thread].count)
			end_actor(world, seat);
		else
			act(world, seat, world->plan->threads[thread].items[seat->actor->next++]);
	}
}

static struct actor *longest_ready(struct world *world)
{
	struct actor *chosen = NULL;

	for (struct actor *actor = world->actors; actor < world->actors + PLAN_THREADS; actor++)
		if (actor->state == READY && (!chosen || actor->ready_tick < chosen->ready_tick))
			chosen = actor;
	return chosen;
}

static void fill(struct world *world, struct seat *seat)
{
	while (!seat->actor && !seat->foreign && (seat->actor = longest_ready(world))) {
		seat->actor->state = ON_CPU;
		seat->actor->counters.turns++;
		seat->actor->counters.queued_ns +=
			(world->tick - seat->actor->ready_tick) * TICK_NS;
		tell(world,
		     (struct event){ .kind = EVENT_SWITCH_IN,
				     .cpu = (int32_t)(seat - world->seats),
				     .tid = tid_of(world, seat->actor) },
		     true);
		proceed(world, seat);
	}
}

static void change_turn(struct world *world, struct seat *seat)
{
	bool foreign = random_below(&world->random, 100) < world->conditions.foreign_percent;

	if (seat->actor && (foreign || longest_ready(world)))
		unseat(world, seat, LEAVING_PREEMPTED, READY);
	seat->foreign = foreign;
	seat->until = world->tick + TURN_TICKS;
	tell(world, (struct event){ 0 }, false);
}

static void beat(struct world *world)
{
	bool polls = world->conditions.observer == POLLS;

	if (polls)
		polls_begin(&world->polls, now_ns(world));
	for (struct actor *actor = world->actors; actor < world->actors + PLAN_THREADS; actor++) {
		if (actor->state == NOT_BORN || (actor->state == ENDED && actor != world->actors))
			continue;
		actor->counters.runnable = actor->state == READY || actor->state == ON_CPU;
		if (polls)
			polls_see(&world->polls, &actor->polled, actor->counters);
		else
			wakes_count(&world->wakes, tid_of(world, actor), now_ns(world),
				    actor->counters.queued_ns);
		actor->counters.forked = false;
	}
	if (polls)
		polls_end(&world->polls, world->churned);
	world->churned = false;
}

/* Running threads are put to sleep, as a freezer does it, and timers run on. */
static void halt(struct world *world)
{
	int64_t start_ns = now_ns(world);
	int64_t length = world->conditions.halt_length;

	for (struct seat *seat = world->seats; seat < world->seats + world->conditions.cpus;
	     seat++) {
		fill(world, seat);
		for (; seat->actor; fill(world, seat))
			unseat(world, seat, LEAVING_ASLEEP, NOT_BORN);
	}
	world->tick += length;
	world->evidence.weather.idle_ns += length * TICK_NS * world->conditions.cpus;
	evidence_add_halt(&world->evidence, (struct halt){ .start_ns = start_ns - MILLISECOND,
							   .start_doubt_ns = 2 * MILLISECOND,
							   .end_ns = now_ns(world) });
	for (struct actor *actor = world->actors; actor < world->actors + PLAN_THREADS; actor++)
		if (actor->state == NOT_BORN && actor->counters.turns)
			make_ready(world, actor, EVENT_WAKE, NULL);
	beat(world);
}

static void schedule_tick(struct world *world)
{
	const struct seat *end = world->seats + world->conditions.cpus;

	for (struct actor *actor = world->actors; actor < world->actors + PLAN_THREADS; actor++) {
		if (actor->state == NAPPING && actor->left <= world->tick) {
			actor->left = 0;
			make_ready(world, actor, EVENT_WAKE, NULL);
		}
	}
	for (struct seat *seat = world->seats; seat < end; seat++) {
		proceed(world, seat);
		if (seat->until <= world->tick)
			change_turn(world, seat);
	}
	for (int pass = 0; pass < 2; pass++)
		for (struct seat *seat = world->seats; seat < end; seat++)
			fill(world, seat);
}

static void spend_tick(struct world *world)
{
	for (struct seat *seat = world->seats; seat < world->seats + world->conditions.cpus;
	     seat++) {
		if (seat->actor) {
			seat->actor->left--;
			seat->actor->counters.cpu_ns += TICK_NS;
			world->evidence.cpu_ns += TICK_NS;
		} else if (!seat->foreign) {
			world->evidence.weather.idle_ns += TICK_NS;
		}
	}
	world->tick++;
	world->moment = 0;
}

static void conclude(struct world *world, struct report *report)
{
	beat(world);
	world->evidence.end_ns = now_ns(world);
	report->time = tally_value_new(&report->arena, &tally_ledger_type);
	if (world->conditions.observer == POLLS) {
		polls_finish(&world->polls);
	} else {
		wakes_flush(&world->wakes);
		schedule_finish(&world->schedule);
		report->processes = tally_arena_allocate(&report->arena, sizeof(process_list));
		tasks_list(&world->schedule.tasks, &report->arena, report->processes);
	}
	ledger_open(&world->evidence, report->time);
	ledger_balance(&world->evidence, report);
}

void plan_run(const struct plan *plan, struct conditions conditions, struct report *report)
{
	struct world world = {
		.plan = plan,
		.conditions = conditions,
		.random = { conditions.seed },
		.evidence = { .start_ns = conditions.start_ns,
			      .timeline.start_ns = conditions.start_ns,
			      .weather = { .cpus = conditions.cpus, .tick_ns = TICK_NS } },
		.wakes = { .receive = schedule_receive, .context = &world.schedule },
		.polls = { .evidence = &world.evidence, .cpus = conditions.cpus },
	};

	tally_report_init(report, "run");
	schedule_init(&world.schedule, &world.evidence, conditions.cpus);
	make_ready(&world, world.actors, EVENT_FORK, NULL);
	for (schedule_tick(&world); world.actors[0].state != ENDED; schedule_tick(&world)) {
		spend_tick(&world);
		if (world.tick % BEAT_TICKS == 0)
			beat(&world);
		if (conditions.halt_length && world.tick == conditions.halt_at)
			halt(&world);
	}
	conclude(&world, report);
	polls_release(&world.polls);
	schedule_release(&world.schedule);
	wakes_release(&world.wakes);
	evidence_release(&world.evidence);
}
