/* The witness process, and our end of the socket to it. */
#include "collect/witness.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	PATIENCE_MS = 2000
};

static bool take_pending(int signal_number)
{
	sigset_t one;

	sigemptyset(&one);
	sigaddset(&one, signal_number);
	return sigtimedwait(&one, NULL, &(struct timespec){ 0 }) == signal_number;
}

_Noreturn static void serve(int socket, const struct scratch *scratch)
{
	int signal_number;
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		close(stream);
	while (recv(socket, &signal_number, sizeof(signal_number), 0) > 0) {
		int answer = take_pending(signal_number) ? signal_number : 0;

		send(socket, &answer, sizeof(answer), MSG_NOSIGNAL);
	}
	scratch_remove(scratch);
	_exit(0);
}

void witness_start(struct witness *witness, const struct scratch *scratch)
{
	int ends[2];
	long pid;

	*witness = (struct witness){ 0 };
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return;
	/* A fork with no exit signal, which waiting for "any child" overlooks. */
	pid = syscall(SYS_clone, 0, 0, 0, 0, 0);
	if (pid == 0) {
		close(ends[0]);
		serve(ends[1], scratch);
	}
	close(ends[1]);
	if (pid < 0)
		close(ends[0]);
	else
		*witness = (struct witness){ (pid_t)pid, ends[0] };
}

bool witness_saw(const struct witness *witness, int signal_number)
{
	struct pollfd reply = { .fd = witness->socket, .events = POLLIN };
	int answer = 0;

	return witness->pid &&
	       send(witness->socket, &signal_number, sizeof(signal_number), MSG_NOSIGNAL) > 0 &&
	       poll(&reply, 1, PATIENCE_MS) > 0 &&
	       recv(witness->socket, &answer, sizeof(answer), 0) > 0 && answer == signal_number;
}

void witness_dismiss(struct witness *witness)
{
	if (!witness->pid)
		return;
	kill(witness->pid, SIGKILL);
	waitpid(witness->pid, NULL, (int)__WCLONE);
	close(witness->socket);
	witness->pid = 0;
}
