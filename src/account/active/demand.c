/* Integrates the counts of running and queued threads over time. */
#include "account/active/demand.h"

/* The longest that an idle CPU normally takes to start a woken thread. */
#define IDLE_WAKE_NS (200 * MICROSECOND)

struct cpu_demand {
	int running;
	int preempted;
};

static void accrue(struct demand *demand, int64_t until_ns, bool idle_wake)
{
	struct shortfall *shortfall = &demand->shortfall;
	int64_t span_ns = until_ns - demand->now_ns;
	int64_t wanted = least(demand->cpus, demand->running + demand->queued);
	int64_t denied = greatest(wanted - demand->running, 0);
	int64_t certain = demand->running || idle_wake ? least(demand->usurped, denied) : denied;
	int64_t possible = demand->foreign_cpus == NOBODY ? denied - certain : 0;
	int64_t lost_ns;

	if (demand->foreign_cpus != NOBODY)
		certain = clamp(demand->foreign_cpus, certain, denied);
	lost_ns = denied ? span_ns * (certain + possible) / wanted : 0;
	timeline_accrue(demand->timeline, demand->now_ns, until_ns,
			(struct accrual){
				.cpu_ns = demand->running * span_ns,
				.busy_ns = wanted || demand->unknown ? span_ns : 0,
				.lost_ns = lost_ns,
			});
	demand->cpu_ns += demand->running * span_ns;
	demand->vacant_ns += demand->running ? 0 : span_ns;

	shortfall->certain_ns += certain * span_ns;
	shortfall->possible_ns += possible * span_ns;
	shortfall->certainly_short_ns += certain ? span_ns : 0;
	shortfall->possibly_short_ns += possible && !certain ? span_ns : 0;
	shortfall->share_ns += lost_ns;
	shortfall->unseen_ns += demand->unknown ? span_ns : 0;
	demand->now_ns = until_ns;
}

void demand_advance(struct demand *demand, int64_t time_ns)
{
	int64_t excused_ns = least(time_ns, demand->off_cpu_since_ns + IDLE_WAKE_NS);

	if (!demand->running && demand->queued && excused_ns > demand->now_ns)
		accrue(demand, excused_ns, true);
	if (time_ns > demand->now_ns)
		accrue(demand, time_ns, false);
}

static void count_on_cpu(struct demand *demand, int32_t cpu, int running, int preempted)
{
	struct cpu_demand *here;

	if (cpu < 0)
		return;
	while (demand->by_cpu.count <= (size_t)cpu)
		LIST_ADD(&demand->by_cpu);
	here = &demand->by_cpu.items[cpu];
	demand->usurped -= here->preempted && !here->running;
	here->running += running;
	here->preempted += preempted;
	demand->usurped += here->preempted && !here->running;
}

void demand_count(struct demand *demand, enum task_state state, int32_t cpu, int change)
{
	if (demand->running || !demand->queued)
		demand->off_cpu_since_ns = demand->now_ns;
	if (state == TASK_RUNNING) {
		demand->running += change;
		count_on_cpu(demand, cpu, change, 0);
	} else if (state == TASK_PREEMPTED) {
		demand->queued += change;
		count_on_cpu(demand, cpu, 0, change);
	} else if (state == TASK_WOKEN) {
		demand->queued += change;
	} else if (state == TASK_UNKNOWN) {
		demand->unknown += change;
	}
}

void demand_release(struct demand *demand)
{
	LIST_RELEASE(&demand->by_cpu);
}
