/* Calls the whole malloc family, and prints how many bytes the snapshots saw each time. */
#include "walltally.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int64_t allocated(void)
{
	struct tally_snapshot now;

	tally_now(&now);
	return now.allocated_bytes;
}

static void *use_the_family(void *unused)
{
	volatile size_t too_much = SIZE_MAX / 2;
	void *block = NULL;

	free(reallocarray(realloc(malloc(1), 20), 3, 100));
	free(calloc(4, 1000));
	free(aligned_alloc(16, 50000));
	free(memalign(64, 600000));
	if (posix_memalign(&block, 64, 7000000) != 0)
		abort();
	free(block);
	free(valloc(80000000));
	if (malloc(too_much) || errno != ENOMEM || reallocarray(NULL, too_much, 4))
		abort();
	return unused;
}

int main(int count, char **arguments)
{
	int64_t seen[3] = { allocated() };
	pthread_t thread;

	use_the_family(arguments);
	seen[1] = allocated();
	for (int i = 0; i < 3; i++)
		if (pthread_create(&thread, NULL, use_the_family, NULL) ||
		    pthread_join(thread, NULL))
			return 1;
	seen[2] = allocated();
	if (fork() == 0)
		_exit(use_the_family(NULL) != NULL);
	wait(NULL);
	printf("%lld %lld\n", (long long)(seen[1] - seen[0]), (long long)(seen[2] - seen[1]));
	if (count > 1) {
		tally_declare(TALLY_ALLOCATION);
		tally_count_allocation(5);
	}
	return 0;
}
