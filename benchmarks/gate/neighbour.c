/*
 * Computes and sleeps by turns, each for a random time of up to a second, until its parent ends.
 * Usage: neighbour SEED
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

static double now_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void compute_for(double seconds)
{
	double end = now_seconds() + seconds;
	volatile unsigned long sum = 1;

	while (now_seconds() < end)
		for (unsigned long i = 0; i < 20000; i++)
			sum = sum * 31 + i;
}

int main(int count, char **arguments)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	srand48(count > 1 ? strtol(arguments[1], NULL, 10) : 0);
	if (drand48() < 0.5)
		compute_for(drand48());
	for (;;) {
		nanosleep(&(struct timespec){ .tv_nsec = (long)(drand48() * 1e9) }, NULL);
		compute_for(drand48());
	}
}
