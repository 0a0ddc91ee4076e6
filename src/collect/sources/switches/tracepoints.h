/*
 * Tracepoints' samples for the rings of the whole machine. The kernel takes some 75 ms to release a
 * tracepoint, under a mutex that attaching one needs too, so the caller is made to wait for
 * neither.
 */
#pragma once

#include "base/list.h"
#include "collect/sources/switches/ring.h"

#include <pthread.h>

struct tracepoints {
	pthread_mutex_t lock;
	LIST(struct attachment) all;
	size_t first_due; /* none before it is waiting to be attached */
	int failure;
	bool attaching;
	bool joinable;
	pthread_t attacher;
};

void tracepoints_init(struct tracepoints *tracepoints);

/* Call this before the rings are closed. */
void tracepoints_release(struct tracepoints *tracepoints);

/* Starts to attach one to a ring, or to attach it again after the ring's CPU has been offline. */
void tracepoints_attach(struct tracepoints *tracepoints, uint64_t id, const struct ring *ring);

/* The first so far as -errno, or 0. */
int tracepoints_failure(struct tracepoints *tracepoints);
