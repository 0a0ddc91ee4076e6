/* Threads that work and sleep by turns. Each ends by printing its id and its own CPU clock. */
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
	THREADS = 3,
	TURNS = 10,
	WORK_NS = 10000000,
	SLEEP_MICROSECONDS = 2000,
};

static long long own_cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void *take_turns(void *unused)
{
	for (long long turn = 1; turn <= TURNS; turn++) {
		usleep(SLEEP_MICROSECONDS);
		while (own_cpu_ns() < turn * WORK_NS)
			for (volatile int i = 0; i < 50000; i++)
				continue;
	}
	printf("%ld %lld\n", syscall(SYS_gettid), own_cpu_ns());
	return unused;
}

int main(void)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, take_turns, NULL) != 0)
			return 1;
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
