/* Usage: shapes NAME [ROUNDS], shapes list, or shapes calibrate, which prints ROUNDS. */
#include "shapes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void shape_spin(void)
{
	work(300 * MILLISECOND);
}

static void shape_mixed(void)
{
	for (int round = 0; round < 10; round++) {
		work(20 * MILLISECOND);
		nap(10 * MILLISECOND);
	}
}

static void shape_naps(void)
{
	for (int round = 0; round < 200; round++) {
		work(500 * MICROSECOND);
		nap(MILLISECOND);
	}
}

static const struct {
	const char *name;
	void (*run)(void);
} shapes[] = {
	{ "spin", shape_spin },		{ "mixed", shape_mixed },
	{ "barrier", shape_barrier },	{ "oversubscribed", shape_oversubscribed },
	{ "skewed", shape_skewed },	{ "chain", shape_chain },
	{ "pingpong", shape_pingpong }, { "uneven", shape_uneven },
	{ "locks", shape_locks },	{ "relay", shape_relay },
	{ "pool", shape_pool },		{ "queue", shape_queue },
	{ "pipeline", shape_pipeline }, { "naps", shape_naps },
	{ "pairs", shape_pairs },	{ "poller", shape_poller },
	{ "hot-lock", shape_hot_lock }, { "fork-join", shape_fork_join },
	{ "buffer", shape_buffer },	{ "nappers", shape_nappers },
	{ "crowd", shape_crowd },	{ "ring", shape_ring },
	{ "gather", shape_gather },	{ "sleeper", shape_sleeper },
	{ "batches", shape_batches },	{ "consumers", shape_consumers },
	{ "permits", shape_permits },	{ "big-lock", shape_big_lock },
	{ "convoy", shape_convoy },	{ "readers", shape_readers },
	{ "ticker", shape_ticker },	{ "staggered", shape_staggered },
	{ "build", shape_build },	{ "stages", shape_stages },
	{ "trickle", shape_trickle },	{ "retries", shape_retries },
};

int main(int count, char **arguments)
{
	const char *name = count > 1 ? arguments[1] : "";

	if (strcmp(name, "calibrate") == 0)
		return printf("%" PRId64 "\n", work_calibrate()) < 0;
	if (count > 2)
		work_use_arithmetic(strtol(arguments[2], NULL, 10));
	for (size_t i = 0; i < COUNT_OF(shapes); i++) {
		if (strcmp(name, "list") == 0) {
			puts(shapes[i].name);
		} else if (strcmp(name, shapes[i].name) == 0) {
			shapes[i].run();
			return 0;
		}
	}
	if (strcmp(name, "list") == 0)
		return 0;
	fprintf(stderr, "shapes: no shape '%s'; try 'shapes list'\n", name);
	return 2;
}
