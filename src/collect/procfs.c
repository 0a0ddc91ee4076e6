/* Opens the files of a thread or process, and lists ids. */
#include "collect/procfs.h"

#include "base/parse.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_ours;

static void find_whose(void)
{
	char link[32] = "";

	is_ours = readlink("/proc/self", link, sizeof(link) - 1) > 0 &&
		  strtol(link, NULL, 10) == getpid();
}

bool proc_is_ours(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_whose);
	return is_ours;
}

void proc_each_id(const char *folder, void (*visit)(void *context, pid_t id), void *context)
{
	DIR *listing = proc_is_ours() ? opendir(folder) : NULL;
	const struct dirent *entry;

	if (!listing)
		return;
	while ((entry = readdir(listing))) {
		int64_t id;

		if (tally_parse_count(entry->d_name, &id, NULL) == 0)
			visit(context, (pid_t)id);
	}
	closedir(listing);
}

bool proc_read_file(pid_t id, const char *name, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", id, name);
	return proc_is_ours() && tally_proc_read(path, text, size);
}

bool proc_read_stat(pid_t id, struct task_stat *stat)
{
	char text[1024];

	return proc_read_file(id, "stat", text, sizeof(text)) && tally_task_stat_parse(text, stat);
}

bool proc_read_schedstat(pid_t id, struct schedstat *schedstat)
{
	char text[96];

	return proc_read_file(id, "schedstat", text, sizeof(text)) &&
	       tally_schedstat_parse(text, schedstat);
}

bool proc_read_memory(pid_t id, uint64_t address, void *bytes, size_t size)
{
	char path[64];
	bool was_read;
	int memory;

	snprintf(path, sizeof(path), "/proc/%d/mem", id);
	memory = proc_is_ours() ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (memory < 0)
		return false;
	was_read = pread(memory, bytes, size, (off_t)address) == (ssize_t)size;
	close(memory);
	return was_read;
}
