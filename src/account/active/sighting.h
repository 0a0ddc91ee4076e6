/* What a collector that sees switches hands to the accounting, in order of time. */
#pragma once

#include "model/event.h"

struct sighting {
	struct event event; /* its name is below, since sightings are copied */
	char name[16];
	bool has_event;	       /* if not, only the time and foreign_cpus mean anything */
	bool waker_is_guessed; /* whoever was running may have caused the wake-up, or a timer */
	bool waker_is_reaped;  /* as a process's last thread is, by the time it tells the parent */
	int16_t foreign_cpus;  /* allowed CPUs that other programs hold from now on, or NOBODY */
};
