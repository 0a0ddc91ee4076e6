/* crowd threads|processes COUNT: threads that are all alive at once, or processes one by one. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STATUS_NOT_ALLOWED = 77,
	STACK_BYTES = 128 << 10,
};

static void *sleep_on(void *nothing)
{
	pause();
	return nothing;
}

static int start_threads(long count)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	pthread_attr_setguardsize(&attributes, 0);
	for (long i = 0; i < count; i++)
		if (pthread_create(&thread, &attributes, sleep_on, NULL) != 0)
			return STATUS_NOT_ALLOWED;
	return 0;
}

static int start_processes(long count)
{
	for (long i = 0; i < count; i++) {
		pid_t child = fork();

		if (child == 0)
			_exit(0);
		if (child < 0 || waitpid(child, NULL, 0) != child)
			return STATUS_NOT_ALLOWED;
	}
	return 0;
}

int main(int count, char **arguments)
{
	long size = count == 3 ? strtol(arguments[2], NULL, 10) : 0;

	if (!size)
		return 2;
	_exit(strcmp(arguments[1], "threads") == 0 ? start_threads(size) : start_processes(size));
}
