/* Follows a thread from the start of a sleep to the first thing that it does afterwards. */
#include "account/active/vigilance.h"

void vigilance_sleep(struct vigilance *thread, const struct evidence *evidence, int64_t time_ns)
{
	if (!thread->asleep_ns || thread->burst_ns >= REAL_WORK_NS ||
	    !near_a_halt(&evidence->halts, time_ns))
		thread->asleep_ns = time_ns;
	thread->woken_ns = 0;
}

void vigilance_wake(struct vigilance *thread, bool by_timer_in_idle, int64_t time_ns)
{
	thread->burst_ns = 0;
	thread->woken_ns = by_timer_in_idle ? time_ns : 0;
}

void vigilance_work(struct vigilance *thread, struct evidence *evidence, int64_t work_ns)
{
	thread->burst_ns += work_ns;
	if (thread->burst_ns >= REAL_WORK_NS)
		vigilance_act(thread, evidence);
}

void vigilance_act(struct vigilance *thread, struct evidence *evidence)
{
	if (thread->woken_ns)
		evidence_add_vigil(evidence, (struct vigil){ thread->asleep_ns, thread->woken_ns });
	thread->woken_ns = 0;
}

void vigilance_move_on(struct vigilance *thread)
{
	thread->asleep_ns = 0;
}
