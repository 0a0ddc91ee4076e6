/* exec_from_thread COMMAND...: a thread that is not the leader becomes the command. */
#include <pthread.h>
#include <unistd.h>

static void *become(void *untyped)
{
	char **arguments = untyped;

	execv(arguments[0], arguments);
	_exit(1);
}

int main(int count, char **arguments)
{
	pthread_t thread;

	if (count > 1 && pthread_create(&thread, NULL, become, arguments + 1) == 0)
		pause();
	return 1;
}
