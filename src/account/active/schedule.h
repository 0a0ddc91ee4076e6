/* The active clock of a run whose every switch is seen: sightings in, evidence out. */
#pragma once

#include "account/active/delay.h"
#include "account/active/sighting.h"
#include "account/activity.h"

struct schedule {
	struct evidence *evidence;
	struct tasks tasks;
	struct activity_recorder *activity; /* NULL if no timeline is wanted */
	struct demand demand;
	struct script script;
	struct delay delay;
	struct disturbance disturbance;
	int64_t end_ns; /* later sightings are dropped; set it as soon as it is known */
	int64_t switches;
	bool waker_is_guessed; /* of the sighting in hand */
	bool waker_is_reaped;
	struct task *last_to_leave;
	struct task *last_to_die;
	const struct task_process *command;
	struct arena arena;
};

/* The evidence has its start. The first sighting is the fork of the command. */
void schedule_init(struct schedule *schedule, struct evidence *evidence, int cpus);

/* A sighting_receiver, whose context is a schedule. */
void schedule_receive(void *context, const struct sighting *sighting);

/* The evidence now has its end, CPU time and weather. Completes it, and closes the tasks. */
void schedule_finish(struct schedule *schedule);
void schedule_release(struct schedule *schedule);
