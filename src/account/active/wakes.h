/*
 * Puts back the wake-ups that a source did not record. A thread that is switched in after a sleep
 * was woken some time before; the kernel's count of its waits, less those that were seen, says
 * how long before. That count comes later, so sightings are held back for a while.
 */
#pragma once

#include "account/active/sighting.h"
#include "base/list.h"
#include "base/map.h"

typedef void sighting_receiver(void *context, const struct sighting *sighting);

/* A zeroed one with a receiver is ready. */
struct wakes {
	sighting_receiver *receive;
	void *context;
	int64_t unmeasured_ns; /* sleep that may have been waiting, as no count came for it */

	LIST(struct sighting) held;
	LIST(struct missing_wake) missing;
	int64_t passed_on; /* missing wake-ups that came before the first in that list */
	int64_t horizon_ns;
	LIST(struct wait_count) counts; /* that the sightings have not yet caught up with */
	LIST(struct sleeper *) curious;
	LIST(struct sleeper *) dozing;
	struct map sleepers;
	int64_t generation; /* changes when records are lost */
	int64_t running;
	struct sighting departure; /* the latest switch-out */
	struct arena arena;
};

void wakes_add(struct wakes *wakes, const struct sighting *sighting);

/* A thread whose count of waits would help, or NOBODY. It is not offered again until it sleeps. */
int32_t wakes_next_to_count(struct wakes *wakes);

/* A thread that has been asleep since before that time, or NOBODY. Each sleep is offered once. */
int32_t wakes_next_asleep(struct wakes *wakes, int64_t before_ns, int64_t *since_ns);

/* The second figure of the thread's schedstat, as read at that time. */
void wakes_count(struct wakes *wakes, int32_t tid, int64_t time_ns, int64_t queued_ns);

/* Passes on all that is held. */
void wakes_flush(struct wakes *wakes);
void wakes_release(struct wakes *wakes);
