/* The machine's counters around a run: idle and stolen time, CPU quotas, and freezers. */
#pragma once

#include "account/evidence.h"
#include "base/buffer.h"
#include "model/run.h"
#include "os/cgroup.h"
#include "os/cpus.h"

struct station {
	cpu_set_t cpus;
	struct buffer mounts;
	bool has_quota_group;
	struct cgroup quota_group;
	struct reading {
		int64_t time_ns;
		bool has_times;
		struct cpu_times times;
		struct quota quota;
	} latest;
};

/* The command's own cgroup, where it has left ours for one with a quota, as systemd-run does. */
struct visit {
	int64_t looks;
	bool has_group;
	struct cgroup group;
	struct quota first;
	int64_t throttled_ns; /* since then */
};

void station_open(struct station *station, const cpu_set_t *cpus);
void station_close(struct station *station);

/* The counters move in ticks, so a reading is used again until it is a fraction of one old. */
struct reading station_read(struct station *station);

/* Fills in all but the observer's own CPU time. */
void weather_between(const struct station *station, const struct reading *before,
		     const struct reading *after, struct evidence *evidence);

/* For each beat. The cgroup is read now, since it may be removed as soon as the command exits. */
void visit_look(struct visit *visit, const struct station *station, pid_t command);

/* Puts that cgroup's figures in the place of ours. */
void visit_conclude(struct visit *visit, struct weather *weather, struct machine *machine);

/* Whether a freezer holds this process. */
bool station_sees_frozen(const struct station *station, pid_t pid);
