/*
 * The thread that keeps the heartbeat and drives a collector, so that the thread which waits for
 * the command does nothing else and can say exactly when it ended.
 */
#pragma once

#include "collect/sources/heartbeat.h"
#include "collect/sources/source.h"
#include "collect/sources/weather.h"

#include <pthread.h>

struct watcher {
	pthread_t thread;
	pthread_mutex_t lock; /* guards all below, the source, and the subject's evidence */
	pthread_cond_t beaten;
	int timer;
	int schedstat;
	bool quitting;
	struct source *source;
	const struct station *station;

	/* The run in progress. */
	const struct subject *subject;
	struct pulse pulse;
	int64_t due_ns;
	int64_t cpu_before_ns; /* the thread's clock as the run began */
	int64_t spent_ns;
	int64_t paid_ns;    /* when the next poll can be afforded */
	int64_t stirred_ns; /* the beat before the last at which the command was seen to stir */
	bool held;	    /* the command alone is halted */
	struct halt hold;
	struct visit visit;
};

int watcher_start(struct watcher *watcher, struct source *source, const struct station *station,
		  struct error *error);
void watcher_stop(struct watcher *watcher);

/* The calls below need the lock. */
void watcher_begin(struct watcher *watcher, const struct subject *subject);

/* Waits for a beat that is overdue, since that one may have a halt to report. */
void watcher_catch_up(struct watcher *watcher);

/* Stops the beat, and returns the CPU time that it used. */
int64_t watcher_end(struct watcher *watcher);
