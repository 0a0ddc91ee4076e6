/* hoard MEBIBYTES [COMMAND...]: fills that much memory, then exits or becomes the command. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int count, char **arguments)
{
	size_t bytes = count > 1 ? strtoul(arguments[1], NULL, 10) << 20 : 0;

	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* small pages make the exit slow */
	if (mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
		 -1, 0) == MAP_FAILED)
		return 1;
	_exit(count > 2 ? execvp(arguments[2], arguments + 2) : 0);
}
