/* All that was observed of one run, from which its ledger is drawn. Times are CLOCK_MONOTONIC. */
#pragma once

#include "account/timeline.h"

/* Being stopped, handling a signal or looking at a flag takes a thread less CPU time than this. */
#define REAL_WORK_NS (300 * MICROSECOND)

/* An estimate, and the least and the most that the truth can be. */
struct estimate {
	int64_t low_ns;
	int64_t likely_ns;
	int64_t high_ns;
};

struct stretch {
	int64_t from_ns;
	int64_t to_ns;
};

enum halt_cause {
	HALT_FROZEN,
	HALT_STOPPED,
};

/*
 * A stretch in which the command, or we, could not run. It began within `start_doubt_ns` after
 * its start, and ended within `end_doubt_ns` before its end.
 */
struct halt {
	int64_t start_ns;
	int64_t start_doubt_ns;
	int64_t end_ns;
	int64_t end_doubt_ns;
	enum halt_cause cause;
};

/* In order, and apart from one another. */
typedef LIST(struct halt) halt_list;

/* A sleep that the whole program ended up waiting for: what was lost meanwhile delayed nothing. */
struct vigil {
	int64_t since_ns;
	int64_t until_ns;
};

/* A sleep whose deadline is known, because the thread's system call was read. */
struct nap {
	int64_t since_ns;
	int64_t deadline_ns;
	int64_t work_after_ns; /* by the same thread, as far as it was followed */
	bool ran_out;	       /* nothing cut it short */
};

static inline int64_t nap_length_ns(const struct nap *nap)
{
	return nap->deadline_ns - nap->since_ns;
}

/* What the machine's own counters say of the run. A figure that could not be read is UNKNOWN. */
struct weather {
	int cpus; /* that the command may use; the sums below are over these */
	int64_t idle_ns;
	int64_t stolen_ns;
	int64_t tick_ns;      /* how far off each of those two can be */
	int64_t throttled_ns; /* summed over CPUs */
	int64_t own_cpu_ns;   /* what observing took */
};

struct evidence {
	int64_t start_ns;
	int64_t end_ns;

	int64_t system_sleep_ns; /* which CLOCK_MONOTONIC leaves out */
	int64_t cpu_ns;		 /* as the kernel accounts it */
	struct weather weather;
	halt_list halts;
	LIST(struct nap) naps;

	/* The rest is from a collector that follows threads. */
	struct timeline timeline;
	struct estimate delay;	   /* from waiting for CPUs that others held or a quota withheld */
	int64_t denied_cpu_ns;	   /* CPU time that the program wanted then, and did not get */
	int64_t on_cpu_ns;	   /* by switch records, which count stolen time; or UNKNOWN */
	LIST(struct vigil) vigils; /* in order, and apart from one another */
};

/* Adds a halt, joining it with any that it overlaps. */
void evidence_add_halt(struct evidence *evidence, struct halt halt);

/* Adds a vigil that ends no earlier than those before it. */
void evidence_add_vigil(struct evidence *evidence, struct vigil vigil);

/* How much of a stretch lies in halts. */
int64_t halted_between(const halt_list *halts, int64_t from_ns, int64_t to_ns);

/* The part of a stretch that lies in its first halt beyond doubt. It may be empty. */
struct stretch certainly_halted(const halt_list *halts, int64_t from_ns, int64_t to_ns);

/* Whether a thread that stirs at this time may only be stopping for a halt, or continuing. */
bool near_a_halt(const halt_list *halts, int64_t time_ns);

/* CPU time that went to other programs or that a quota withheld. Without evidence, all of it. */
struct estimate evidence_taken_cpu(const struct evidence *evidence);

/* Drops what a collector said of the threads, for another to say it. */
void evidence_forget_threads(struct evidence *evidence);

void evidence_release(struct evidence *evidence);
