/*
 * Runs a graph on CPUs that it has to itself. Other programs, quotas, steal and halts are not in
 * the graph, so the length that comes out is active time.
 */
#pragma once

#include "account/simulation/graph.h"

/* In the place of a wait's reason. */
#define WORKING WAIT_REASONS

/* A zeroed one asks for the low bound of the run as it was. */
struct scenario {
	enum bound bound;
	int32_t cpus;		 /* in the place of the starting set; 0 to keep it */
	int64_t wake_latency_ns; /* for an idle CPU to start a thread */
	/* The factor for a thread's work, or for its sleeps for one reason. NULL for none. */
	double (*scale)(void *context, const struct graph_thread *thread, enum wait_reason reason);
	void *context;
	bool wants_path;
};

struct path_piece {
	int32_t thread;
	enum wait_reason reason; /* or WORKING */
	int64_t start_ns;
	int64_t end_ns;
};

struct simulated {
	int64_t length_ns;  /* UNKNOWN if the graph has a cycle */
	int64_t idle_ns;    /* in which no thread wanted a CPU */
	int64_t *finish_ns; /* of each thread, or the length if it had not finished */
	/*
	 * The critical path, from 0 to the length with no gap. Where a thread on it is queued, it
	 * passes to the one that held the CPU.
	 */
	LIST(struct path_piece) path;
};

struct simulated simulate(const struct graph *graph, const struct scenario *scenario);
void simulated_release(struct simulated *result);
