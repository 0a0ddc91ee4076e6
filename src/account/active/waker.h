/* Who woke a thread, where the records do not say. */
#pragma once

#include "account/active/schedule.h"

/* NULL for a timer. Where it is a guess, `waking` gets the circumstances that it rests on. */
struct task *waker_infer(const struct schedule *schedule, const struct task *woken, int64_t time_ns,
			 struct waking *waking);
