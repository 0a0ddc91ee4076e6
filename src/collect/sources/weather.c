/* Takes readings of /proc/stat and of our cgroup. */
#include "collect/sources/weather.h"

#include "collect/procfs.h"
#include "os/clock.h"
#include "os/file.h"

#include <math.h>
#include <string.h>

#define FRESH_NS (3 * MILLISECOND)

enum {
	MOST_MOUNTS_BYTES = 16 << 20
};

struct membership {
	char text[8192];
};

static bool read_membership(pid_t pid, struct membership *membership)
{
	if (pid)
		return proc_read_file(pid, "cgroup", membership->text, sizeof(membership->text));
	return tally_proc_read("/proc/self/cgroup", membership->text, sizeof(membership->text));
}

static bool locate(const struct station *station, const struct membership *membership,
		   const char *controller, struct cgroup *cgroup)
{
	return tally_cgroup_locate(tally_buffer_text(&station->mounts), membership->text,
				   controller, cgroup);
}

/* The pid 0 is ourselves. */
static bool find_quota_group(const struct station *station, pid_t pid, struct cgroup *cgroup)
{
	struct membership membership;

	return read_membership(pid, &membership) && (locate(station, &membership, "cpu", cgroup) ||
						     locate(station, &membership, "", cgroup));
}

void station_open(struct station *station, const cpu_set_t *cpus)
{
	*station = (struct station){ .cpus = *cpus };
	tally_file_read("/proc/self/mountinfo", MOST_MOUNTS_BYTES, &station->mounts, NULL);
	station->has_quota_group = find_quota_group(station, 0, &station->quota_group);
}

void station_close(struct station *station)
{
	tally_buffer_release(&station->mounts);
}

struct reading station_read(struct station *station)
{
	struct reading *reading = &station->latest;

	if (monotonic_ns() - reading->time_ns < FRESH_NS)
		return *reading;
	reading->quota = station->has_quota_group ? tally_cgroup_quota(&station->quota_group)
						  : (struct quota){ NAN, UNKNOWN };
	reading->has_times = tally_cpu_times_read(&station->cpus, &reading->times);
	reading->time_ns = monotonic_ns();
	return *reading;
}

void weather_between(const struct station *station, const struct reading *before,
		     const struct reading *after, struct evidence *evidence)
{
	struct weather *weather = &evidence->weather;
	int64_t overhang_ns =
		(after->time_ns - before->time_ns) - (evidence->end_ns - evidence->start_ns);

	weather->cpus = CPU_COUNT(&station->cpus);
	weather->idle_ns = UNKNOWN;
	weather->stolen_ns = UNKNOWN;
	weather->throttled_ns = UNKNOWN;
	if (station->has_quota_group)
		weather->throttled_ns =
			greatest(after->quota.throttled_ns - before->quota.throttled_ns, 0);
	if (!before->has_times || !after->has_times)
		return;
	weather->idle_ns = greatest(after->times.idle_ns - before->times.idle_ns, 0);
	weather->stolen_ns = greatest(after->times.stolen_ns - before->times.stolen_ns, 0);
	weather->tick_ns = after->times.error_ns;
	/* The readings do not span the run exactly: take idleness to have gone on at one rate. */
	if (after->time_ns > before->time_ns)
		weather->idle_ns -=
			scale(weather->idle_ns, overhang_ns, after->time_ns - before->time_ns);
	else
		weather->idle_ns = UNKNOWN;
}

static void read_visited(struct visit *visit)
{
	int64_t total_ns = tally_cgroup_quota(&visit->group).throttled_ns;

	visit->throttled_ns = greatest(visit->throttled_ns, total_ns - visit->first.throttled_ns);
}

void visit_look(struct visit *visit, const struct station *station, pid_t command)
{
	/* Ever more seldom, down to a few times a second. */
	bool is_due = (visit->looks & (visit->looks + 1)) == 0 || visit->looks % 16 == 0;

	visit->looks++;
	if (visit->has_group) {
		read_visited(visit);
	} else if (is_due && find_quota_group(station, command, &visit->group) &&
		   strcmp(visit->group.folder, station->quota_group.folder) != 0) {
		visit->first = tally_cgroup_quota(&visit->group);
		visit->has_group = !isnan(visit->first.cpus);
	}
}

void visit_conclude(struct visit *visit, struct weather *weather, struct machine *machine)
{
	if (!visit->has_group)
		return;
	read_visited(visit);
	weather->throttled_ns = visit->throttled_ns;
	machine->quota_cpus = visit->first.cpus;
}

bool station_sees_frozen(const struct station *station, pid_t pid)
{
	static const char *const freezers[] = { "freezer", "" };
	struct membership theirs;
	struct cgroup cgroup;

	if (!read_membership(pid, &theirs))
		return false;
	for (size_t i = 0; i < COUNT_OF(freezers); i++)
		if (locate(station, &theirs, freezers[i], &cgroup) &&
		    tally_cgroup_is_frozen(&cgroup))
			return true;
	return false;
}
