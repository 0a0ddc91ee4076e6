/*
 * A window holds the most pause time when it ends where a pause ends: sliding it there from
 * anywhere else loses nothing. So only those windows are tried, as each pause arrives.
 */
#include "import/gc/utilisation.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
	FIRST_CAPACITY = 64,
	MOST_CAPACITY = 1 << 18,
};

const int64_t window_lengths_ns[WINDOW_COUNT] = { MILLISECOND, 10 * MILLISECOND, 100 * MILLISECOND,
						  SECOND, 10 * SECOND };

struct recent_pause {
	int64_t start_ns;
	int64_t end_ns;
	int64_t paused_before_ns;
};

static struct recent_pause *pause_at(const struct utilisation *utilisation, uint64_t number)
{
	return &utilisation->ring[number & (utilisation->capacity - 1)];
}

static void grow(struct utilisation *utilisation)
{
	uint64_t capacity = utilisation->capacity ? 2 * utilisation->capacity : FIRST_CAPACITY;
	struct recent_pause *ring = tally_allocate(capacity, sizeof(*ring));

	for (uint64_t i = utilisation->oldest[WINDOW_COUNT - 1]; i < utilisation->count; i++)
		ring[i & (capacity - 1)] = *pause_at(utilisation, i);
	free(utilisation->ring);
	utilisation->ring = ring;
	utilisation->capacity = capacity;
}

static bool is_full(const struct utilisation *utilisation, size_t window)
{
	return utilisation->count - utilisation->oldest[window] == utilisation->capacity;
}

static void slide(struct utilisation *utilisation, size_t window)
{
	int64_t from_ns = utilisation->end_ns - window_lengths_ns[window];
	const struct recent_pause *oldest;
	int64_t paused_ns;

	while ((oldest = pause_at(utilisation, utilisation->oldest[window]))->end_ns <= from_ns)
		utilisation->oldest[window]++;
	paused_ns = utilisation->paused_ns - oldest->paused_before_ns -
		    (greatest(from_ns, oldest->start_ns) - oldest->start_ns);
	if (paused_ns > utilisation->most_paused_ns[window])
		utilisation->most_paused_ns[window] = paused_ns;
}

void utilisation_add(struct utilisation *utilisation, int64_t start_ns, int64_t length_ns)
{
	if (is_full(utilisation, WINDOW_COUNT - 1) && utilisation->capacity < MOST_CAPACITY)
		grow(utilisation);
	start_ns = greatest(start_ns, utilisation->end_ns);
	utilisation->end_ns = add_known(start_ns, length_ns);
	*pause_at(utilisation, utilisation->count) =
		(struct recent_pause){ start_ns, utilisation->end_ns, utilisation->paused_ns };
	utilisation->paused_ns += utilisation->end_ns - start_ns;
	for (size_t window = 0; window < WINDOW_COUNT; window++) {
		/* A short window has often been paused throughout, and can get no worse. */
		if (utilisation->most_paused_ns[window] == window_lengths_ns[window] &&
		    window < WINDOW_COUNT - 1)
			continue;
		if (is_full(utilisation, window))
			utilisation->most_paused_ns[window] = UNKNOWN;
		if (utilisation->most_paused_ns[window] != UNKNOWN)
			slide(utilisation, window);
	}
	utilisation->count++;
}

void utilisation_release(struct utilisation *utilisation)
{
	free(utilisation->ring);
}
