/* Prints the nanoseconds that a malloc() and free() take, at sizes that never leave the cache. */
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>

enum {
	PAIRS = 4000000
};

int main(void)
{
	int64_t start_ns = monotonic_ns();

	for (size_t i = 0; i < PAIRS; i++)
		free(malloc(16 + 16 * (i % 16)));
	printf("malloc %.3f\n", ratio(monotonic_ns() - start_ns, PAIRS));
	return 0;
}
