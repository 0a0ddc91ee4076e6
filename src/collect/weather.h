/* The machine's counters around a run: idle and stolen time, CPU quotas, and freezers. */
#pragma once

#include "account/evidence.h"
#include "base/buffer.h"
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

void station_open(struct station *station, const cpu_set_t *cpus);
void station_close(struct station *station);

/* The counters move in ticks, so a reading is used again until it is a fraction of one old. */
struct reading station_read(struct station *station);

/* Fills in all but the observer's own CPU time. */
void weather_between(const struct station *station, const struct reading *before,
		     const struct reading *after, struct evidence *evidence);

/* Whether a freezer holds this process. */
bool station_sees_frozen(const struct station *station, pid_t pid);
