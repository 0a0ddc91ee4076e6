/*
 * ping_pong ROUNDS: two processes pass a byte back and forth. On one CPU, a round is two
 * switches.
 */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int relay(int from, int to, long rounds)
{
	char ball;

	for (long round = 0; round < rounds; round++)
		if (read(from, &ball, 1) != 1 || write(to, &ball, 1) != 1)
			return 1;
	return 0;
}

int main(int count, char **arguments)
{
	long rounds = count > 1 ? strtol(arguments[1], NULL, 10) : 0;
	int there[2];
	int back[2];
	int status;

	if (pipe(there) != 0 || pipe(back) != 0 || write(there[1], "o", 1) != 1)
		return 1;
	if (fork() == 0)
		_exit(relay(there[0], back[1], rounds));
	return relay(back[0], there[1], rounds) || wait(&status) < 0 || status != 0;
}
