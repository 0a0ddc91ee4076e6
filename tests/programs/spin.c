/*
 * spin [MILLISECONDS]: uses that much CPU time, or else prints its pid and works until input
 * ends.
 */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static long cpu_ms(void)
{
	struct timespec used;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
	return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

static void work_until(long total_ms)
{
	while (cpu_ms() < total_ms)
		continue;
}

int main(int count, char **arguments)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };

	if (count > 1) {
		work_until(strtol(arguments[1], NULL, 10));
		_exit(0); /* in a sanitized build, exit() starts a process to look for leaks */
	}
	work_until(20);
	dprintf(STDOUT_FILENO, "%d\n", getpid());
	while (poll(&input, 1, 0) <= 0)
		work_until(cpu_ms() + 1);
	_exit(0);
}
