/* Notices when the whole program turns out to have been waiting for one thread's sleep. */
#pragma once

#include "account/evidence.h"

/* One thread's. A zeroed one with the birth in `worked_ns` is ready. */
struct vigilance {
	int64_t worked_ns; /* when it last did real work */
	int64_t burst_ns;  /* its work since it last woke */
	int64_t woken_ns;  /* when a timer woke it in an idle program, or 0 */
};

/* What stopping, continuing or a look at a flag takes is no real work. */
#define VIGILANT_WORK_NS (500 * MICROSECOND)

static inline void vigilance_wake(struct vigilance *thread, bool by_timer_in_idle, int64_t time_ns)
{
	thread->burst_ns = 0;
	thread->woken_ns = by_timer_in_idle ? time_ns : 0;
}

/* The thread has done something that matters: real work, a wake-up of another, or its exit. */
static inline void vigilance_act(struct vigilance *thread, struct evidence *evidence)
{
	if (thread->woken_ns)
		evidence_add_vigil(evidence, (struct vigil){ thread->worked_ns, thread->woken_ns });
	thread->woken_ns = 0;
}

static inline void vigilance_work(struct vigilance *thread, struct evidence *evidence,
				  int64_t work_ns, int64_t time_ns)
{
	thread->burst_ns += work_ns;
	if (thread->burst_ns < VIGILANT_WORK_NS)
		return;
	vigilance_act(thread, evidence);
	thread->worked_ns = time_ns;
}
