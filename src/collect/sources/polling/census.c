/* Finds new threads by trying each new id, which costs nothing while none are given out. */
#include "collect/sources/polling/census.h"

#include "base/parse.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	MOST_NEW_IDS = 2048,	   /* beyond this, reading all of /proc is quicker */
	RESERVED_DESCRIPTORS = 40, /* for everything else that we open */
};

static int open_task_file(const struct resident *resident, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", resident->leader->tid, resident->tid,
		 name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_task_file(const struct resident *resident, int file, const char *name, char *text,
			   size_t size)
{
	int descriptor = file >= 0 ? file : open_task_file(resident, name);
	bool was_read = descriptor >= 0 && tally_proc_reread(descriptor, text, size);

	if (file < 0 && descriptor >= 0)
		close(descriptor);
	return was_read;
}

static bool read_stat(const struct resident *resident, struct task_stat *stat)
{
	char text[1024];

	return read_task_file(resident, resident->stat_file, "stat", text, sizeof(text)) &&
	       tally_task_stat_parse(text, stat);
}

static void close_files(struct census *census, struct resident *resident)
{
	if (resident->stat_file < 0 && resident->schedstat_file < 0)
		return;
	close(resident->stat_file);
	close(resident->schedstat_file);
	resident->stat_file = resident->schedstat_file = -1;
	census->spare_descriptors += 2;
}

static struct resident *admit(struct census *census, pid_t tid, struct resident *leader,
			      struct resident *parent)
{
	struct resident *resident = tally_arena_allocate(&census->arena, sizeof(*resident));

	*resident = (struct resident){ .tid = tid,
				       .leader = leader ? leader : resident,
				       .parent = parent,
				       .stat_file = -1,
				       .schedstat_file = -1,
				       .counters.turns = UNKNOWN };
	if (census->spare_descriptors >= 2) {
		resident->stat_file = open_task_file(resident, "stat");
		resident->schedstat_file = open_task_file(resident, "schedstat");
		census->spare_descriptors -= 2;
	}
	if (!read_stat(resident, &resident->stat)) {
		close_files(census, resident);
		census->missed_some = true;
		return NULL;
	}
	if (parent)
		parent->has_forked = true;
	*LIST_ADD(&census->all) = resident;
	*LIST_ADD(&census->living) = resident;
	tally_map_put(&census->by_tid, tid, resident);
	return resident;
}

/* Returns whether the id is, or may have been, one of the command's. */
static bool try_id(struct census *census, pid_t id)
{
	char text[512];
	struct resident *relative;
	int64_t parent;
	int64_t pid;

	if (tally_map_get(&census->by_tid, id))
		return true;
	if (!proc_read_file(id, "status", text, sizeof(text))) {
		*LIST_ADD(&census->absent) = id;
		census->missed_some = true;
		return true;
	}
	pid = tally_keyed_number(text, "Tgid:");
	parent = tally_keyed_number(text, "PPid:");
	relative = tally_map_get(&census->by_tid, pid == id ? parent : pid);
	if (relative)
		admit(census, id, pid == id ? NULL : relative, pid == id ? relative : NULL);
	else if (pid == id && parent == getpid() && !family_is_stranger(census->family, id))
		admit(census, id, NULL, NULL); /* an orphan already */
	else
		return false;
	return true;
}

static void try_listed_id(void *census, pid_t id)
{
	try_id(census, id);
}

static void search_all(struct census *census)
{
	relative_list members = { 0 };

	family_list(census->family, &members);
	LIST_EACH(member, &members) {
		char folder[32];

		snprintf(folder, sizeof(folder), "/proc/%d/task", member->pid);
		try_id(census, member->pid);
		proc_each_id(folder, try_listed_id, census);
	}
	census->missed_some = true;
	LIST_RELEASE(&members);
}

static pid_t latest_id(const struct census *census)
{
	char text[128];
	const char *last;
	int64_t id;

	if (!tally_proc_reread(census->loadavg, text, sizeof(text)) || !(last = strrchr(text, ' ')))
		return 0;
	last++;
	return scan_digits(&last, last + strlen(last), &id) ? (pid_t)id : 0;
}

/* A fork takes its id before it shows in /proc, and may lose its CPU in between. */
static void try_absent_again(struct census *census)
{
	size_t count = census->absent.count;

	for (size_t i = 0; i < count; i++)
		try_id(census, census->absent.items[i]);
	census->absent.count = 0;
}

bool census_search(struct census *census)
{
	pid_t latest = latest_id(census);
	bool found = false;

	try_absent_again(census);
	/* Ids wrap round, and some containers show no last id at all. */
	if (latest == 0 || latest < census->last_id || latest - census->last_id > MOST_NEW_IDS) {
		search_all(census);
		census->last_id = latest;
		return true;
	}
	while (census->last_id < latest)
		found |= try_id(census, ++census->last_id);
	return found;
}

static bool depart(struct census *census, struct resident *resident)
{
	close_files(census, resident);
	resident->polled.gone = true;
	tally_map_remove(&census->by_tid, resident->tid);
	return false;
}

bool census_refresh(struct census *census, struct resident *resident, bool *changed)
{
	struct schedstat counters;
	struct task_stat stat;
	char text[96];

	if (!read_task_file(resident, resident->schedstat_file, "schedstat", text, sizeof(text)) ||
	    !tally_schedstat_parse(text, &counters))
		return depart(census, resident);
	*changed = memcmp(&counters, &resident->counters, sizeof(counters)) != 0;
	/* A zombie has nothing more to tell, unless it leads threads that live on. */
	if (!*changed && resident->stat.state == 'Z' && resident->stat.threads <= 1)
		return depart(census, resident);
	if (!read_stat(resident, &stat) || stat.birth_ticks != resident->stat.birth_ticks)
		return depart(census, resident);
	/* A thread that calls exec takes over its leader's id, and brings its own counters. */
	counters.cpu_ns = greatest(counters.cpu_ns, resident->counters.cpu_ns);
	counters.queued_ns = greatest(counters.queued_ns, resident->counters.queued_ns);
	resident->counters = counters;
	resident->stat = stat;
	return true;
}

void census_open(struct census *census, const struct family *family, pid_t command)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	*census = (struct census){
		.family = family,
		.loadavg = open("/proc/loadavg", O_RDONLY | O_CLOEXEC),
		.last_id = command,
		.spare_descriptors =
			(int)(limit.rlim_cur < 8192 ? limit.rlim_cur : 8192) - RESERVED_DESCRIPTORS,
	};
	admit(census, command, NULL, NULL);
}

void census_close(struct census *census)
{
	LIST_EACH(resident, &census->living)
		close_files(census, *resident);
	if (census->loadavg >= 0)
		close(census->loadavg);
	LIST_RELEASE(&census->absent);
	LIST_RELEASE(&census->all);
	LIST_RELEASE(&census->living);
	tally_map_release(&census->by_tid);
	tally_arena_release(&census->arena);
}
