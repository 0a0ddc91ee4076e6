/* The made-up machine's collector. */
#include "support/world.h"

int64_t world_now_ns(struct world *world)
{
	return world->conditions.start_ns + world->tick * TICK_NS + world->moment++;
}

int32_t world_tid(const struct world *world, const struct actor *actor)
{
	return actor ? FIRST_TID + (int32_t)(actor - world->actors) : NOBODY;
}

static void tell(struct world *world, struct observation observation)
{
	observation.time_ns = world_now_ns(world);
	if (observation.kind == OBSERVED_EVENT)
		observation.scheduler.event.time_ns = observation.time_ns;
	account_receive(world->account, &observation);
}

static cpu_set_t cpus_of(const struct world *world, int pinned_cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	for (int cpu = 0; cpu < world->conditions.cpus; cpu++)
		if (pinned_cpu == NOBODY || pinned_cpu == cpu)
			CPU_SET((size_t)cpu, &cpus);
	return cpus;
}

void observe_start(struct world *world)
{
	const struct run_start start = { world->conditions.detail, FIRST_TID,
					 cpus_of(world, NOBODY) };

	tell(world, (struct observation){ OBSERVED_START, .start = &start });
}

static int32_t foreign_cpus(const struct world *world)
{
	int32_t count = 0;

	for (int cpu = 0; cpu < world->conditions.cpus; cpu++)
		count += world->seats[cpu].foreign;
	return count;
}

void observe_event(struct world *world, struct event event, enum wake_context context)
{
	const enum detail detail = world->conditions.detail;

	if (detail == DETAIL_WAKE_UPS)
		tell(world,
		     (struct observation){ OBSERVED_EVENT,
					   .scheduler = { event, context, foreign_cpus(world) } });
	else if (detail == DETAIL_SWITCHES && event.kind != EVENT_WAKE)
		tell(world, (struct observation){ OBSERVED_EVENT,
						  .scheduler = { event, context, NOBODY } });
}

void observe_foreign_cpus(struct world *world)
{
	if (world->conditions.detail == DETAIL_WAKE_UPS)
		tell(world, (struct observation){ OBSERVED_FOREIGN_CPUS,
						  .scheduler.foreign_cpus = foreign_cpus(world) });
}

static void poll_actor(struct world *world, struct actor *actor)
{
	const int32_t tid = world_tid(world, actor);
	const struct thread_identity identity = {
		.pid = world->plan->is_one_process ? FIRST_TID : tid,
		.parent = actor == world->actors ? NOBODY : FIRST_TID + actor->parent,
		.birth_ns = world->conditions.start_ns,
		.name = "actor",
	};

	if (actor->state == ENDED)
		actor->status.state = actor == world->actors ? POLLED_EXITED : POLLED_GONE;
	else
		actor->status.state = actor->state <= ON_CPU ? POLLED_RUNNABLE : POLLED_ASLEEP;
	if (!actor->is_found && actor->status.state == POLLED_GONE)
		return;
	if (!actor->is_found)
		tell(world, (struct observation){ OBSERVED_IDENTITY, tid, .identity = identity });
	actor->is_found = true;
	tell(world, (struct observation){ OBSERVED_STATUS, tid, .status = actor->status });
}

static void look_at(struct world *world, struct actor *actor)
{
	const int32_t tid = world_tid(world, actor);
	const cpu_set_t cpus = cpus_of(world, actor->pinned_cpu);

	if (world->conditions.detail == DETAIL_POLLS)
		poll_actor(world, actor);
	if (actor->state == ENDED)
		return;
	if (world->conditions.detail == DETAIL_SWITCHES)
		tell(world, (struct observation){ OBSERVED_COUNTERS, tid,
						  .counters = actor->status.counters });
	if (actor->pinned_cpu != NOBODY)
		tell(world, (struct observation){ OBSERVED_AFFINITY, tid, .affinity.cpus = &cpus });
	if (actor->state == WAITING && !world->conditions.hides_calls)
		tell(world, (struct observation){ OBSERVED_CALL, tid, .call = actor->call });
}

void observe_beat(struct world *world)
{
	struct beat beat = { .polled = world->conditions.detail == DETAIL_POLLS,
			     .new_ids = world->has_new_ids };

	beat.machine_runnable = world->conditions.foreign_percent ? 3 : 0;
	for (struct actor *actor = world->actors; actor < world->actors + PLAN_THREADS; actor++) {
		if (actor->has_run || actor->state == READY)
			look_at(world, actor);
		actor->has_run = actor->state == ON_CPU;
		beat.machine_runnable += actor->state == READY || actor->state == ON_CPU;
	}
	tell(world, (struct observation){ OBSERVED_BEAT, .beat = beat });
	world->has_new_ids = false;
}

void observe_halt(struct world *world, int64_t start_ns)
{
	const struct halt halt = { .start_ns = start_ns - MILLISECOND,
				   .start_doubt_ns = 2 * MILLISECOND,
				   .end_ns = world_now_ns(world),
				   .cause = world->conditions.halt_cause };

	tell(world, (struct observation){ OBSERVED_HALT, .halt = halt });
}

void observe_end(struct world *world)
{
	observe_beat(world);
	tell(world, (struct observation){ OBSERVED_MACHINE,
					  .machine = { world->idle_ns, 0, 0, TICK_NS } });
	tell(world, (struct observation){ OBSERVED_END, .end.user_ns = world->cpu_ns });
}
