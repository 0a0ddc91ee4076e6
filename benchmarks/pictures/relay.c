/*
 * Makes a million context switches: threads in a ring hand a baton on, and sleep until it is
 * back.
 */
#include <pthread.h>
#include <semaphore.h>

enum {
	THREADS = 16,
	LAPS = 1050000 / THREADS
};

static sem_t batons[THREADS];

static void *run_laps(void *argument)
{
	sem_t *own = argument;

	for (int lap = 0; lap < LAPS; lap++) {
		sem_wait(own);
		sem_post(&batons[(own - batons + 1) % THREADS]);
	}
	return NULL;
}

int main(void)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		sem_init(&batons[i], 0, i == 0);
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, run_laps, &batons[i]) != 0)
			return 1;
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
