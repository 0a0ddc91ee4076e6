/* Prints its pid, then the number of each signal that it gets, up to and including SIGALRM. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	int number = 0;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	dprintf(STDOUT_FILENO, "%d\n", getpid());
	while (number != SIGALRM && sigwait(&all, &number) == 0)
		dprintf(STDOUT_FILENO, "%d\n", number);
	return 0;
}
