/* Notices when the whole program turns out to have been waiting for one thread's sleep. */
#pragma once

#include "account/evidence.h"

/* One thread's. A zeroed one is ready. */
struct vigilance {
	int64_t asleep_ns; /* when its latest sleep began; a halt does not begin another */
	int64_t burst_ns;  /* its work since it last woke */
	int64_t woken_ns;  /* when a timer woke it in an idle program, or 0 */
};

void vigilance_sleep(struct vigilance *thread, const struct evidence *evidence, int64_t time_ns);
void vigilance_wake(struct vigilance *thread, bool by_timer_in_idle, int64_t time_ns);
void vigilance_work(struct vigilance *thread, struct evidence *evidence, int64_t work_ns);

/* The thread has done something that matters: real work, a wake-up of another, or its exit. */
void vigilance_act(struct vigilance *thread, struct evidence *evidence);

/* It has forked, or heard of an exit: however briefly it ran, its next sleep is a new one. */
void vigilance_move_on(struct vigilance *thread);
