/* A made-up machine that runs made-up programs, so that the accounting is tested with no clock. */
#pragma once

#include "account/evidence.h"
#include "model/report.h"

enum {
	PLAN_THREADS = 8,
	PLAN_SIGNALS = 8,
};

/* Times are in ticks of the made-up machine. */
#define TICK_NS (50 * MICROSECOND)
#define TICKS_A_MILLISECOND (MILLISECOND / TICK_NS)

enum deed {
	DO_WORK,
	DO_SLEEP,
	DO_POST,  /* adds one to a counting semaphore */
	DO_AWAIT, /* takes one from it */
	DO_SPAWN,
	DO_REAP, /* waits for any child */
	DO_POLL, /* sleeps a millisecond at a time until the semaphore is above zero */
};

struct action {
	enum deed kind;
	int64_t amount; /* of ticks, or the number of a semaphore or thread */
};

/* Thread 0 starts, and the run ends when it does. */
struct plan {
	LIST(struct action) threads[PLAN_THREADS];
};

void plan_add(struct plan *plan, int thread, enum deed kind, int64_t amount);
void plan_release(struct plan *plan);

enum observer {
	SEES_WAKE_UPS,
	SEES_SWITCHES,
	POLLS,
};

struct conditions {
	enum observer observer;
	int cpus;
	int foreign_percent; /* of each CPU's turns */
	int64_t halt_at;     /* everything stands still from this tick, if the next is not 0 */
	int64_t halt_length;
	int64_t start_ns;
	uint64_t seed;
};

/* Runs the plan, and fills a fresh report's ledger and, unless it was polled, its processes. */
void plan_run(const struct plan *plan, struct conditions conditions, struct report *report);
