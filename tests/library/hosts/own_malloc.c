/* A host that calls the library from its own malloc(), and before the C library has started. */
#include "walltally.h"

#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

static void note(size_t size)
{
	TALLY_SCOPE_NAMED("malloc");

	tally_count_allocation(size);
}

void *malloc(size_t size)
{
	note(size);
	return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	note(nmemb * size);
	return __libc_calloc(nmemb, size);
}

/* With so many keys taken, pthread_setspecific() has to call calloc(). */
static void before_all(void)
{
	pthread_key_t key;

	for (int i = 0; i < 40; i++)
		pthread_key_create(&key, NULL);
	tally_declare(TALLY_ALLOCATION);
	tally_end(tally_begin(tally_phase_named("before libc")));
}

__attribute__((used, section(".preinit_array"))) static void (*const earliest)(void) = before_all;

__attribute__((constructor)) static void before_main(void)
{
	tally_end(tally_begin(tally_phase_named("before main")));
}

__attribute__((destructor)) static void after_main(void)
{
	tally_end(tally_begin(tally_phase_named("after main")));
}

static void *allocate(void *unused)
{
	free(malloc(1000000));
	return unused;
}

int main(void)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, allocate, NULL) || pthread_join(thread, NULL);
}
