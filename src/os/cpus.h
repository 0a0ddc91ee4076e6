/* Sets of CPUs, and how the kernel says that they spent their time. */
#pragma once

#include "base/error.h"

#include <sched.h>

/*
 * Sums over a set of CPUs. /proc/stat counts in ticks, so the difference of a column is good to
 * `error_ns`. Steal that is unknown at one reading and known at the next was zero at the first.
 */
struct cpu_times {
	int64_t busy_ns;   /* five columns: user, nice, system, irq and softirq */
	int64_t idle_ns;   /* two columns: idle, and waiting for I/O */
	int64_t stolen_ns; /* UNKNOWN if the machine shows no steal clock */
	int64_t error_ns;
};

/* A list such as "0,2-3". */
int tally_cpus_parse(const char *list, cpu_set_t *cpus, struct error *error);

/* Those that the calling thread may use: its affinity mask, which a cpuset also narrows. */
void tally_cpus_allowed(cpu_set_t *cpus);
void tally_cpus_online(cpu_set_t *cpus);
/* Those that are plugged in, online or not; and with them, those for which there is a socket. */
void tally_cpus_present(cpu_set_t *cpus);
void tally_cpus_possible(cpu_set_t *cpus);
/* Those among which the scheduler does not balance (isolcpus): a thread stays where it is put. */
void tally_cpus_isolated(cpu_set_t *cpus);

/*
 * From the text of /proc/stat. False if it lists none of these CPUs. The text proves a steal clock
 * only by one that has moved; tally_cpu_times_read() also asks the hypervisor.
 */
bool tally_cpu_times_parse(const char *text, const cpu_set_t *cpus, int64_t tick_ns,
			   struct cpu_times *times);
bool tally_cpu_times_read(const cpu_set_t *cpus, struct cpu_times *times);

/* The processor's name. False if the kernel gives none. */
bool tally_cpu_model(char *name, size_t size);
