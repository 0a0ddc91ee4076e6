/*
 * A run, written down as what each thread did and what it waited for, with the waits for a CPU
 * left out. Replaying the script on free CPUs gives the active time. A long run is cut into acts,
 * each replayed by itself, which bounds the memory.
 */
#pragma once

#include "account/evidence.h"

/* Steps are named by their index in the act. */
#define NO_STEP (-1)

/* Why a step began. */
enum cue {
	CUE_NONE,  /* the thread simply went on */
	CUE_TIMER, /* a timer, a device or another program ended its sleep */
	CUE_WAKE,  /* the step `cause` ended its sleep, or forked it */
	CUE_GUESS, /* one of those two: `cause` was running at the time */
};

/* A stretch of one thread's work, up to its next sleep, wake-up of another, fork or exit. */
struct step {
	struct strand *strand; /* NULL for a tally, which ends when one more child has exited */
	int32_t next;	       /* in the strand, or the next tally */
	enum cue cue;
	int32_t cause;
	int32_t gate;	     /* must have ended too */
	int32_t strict_gate; /* the same, in a strict replay */
	int32_t handed_to;   /* must have ended too, if the thread hands over after a wake-up */
	int32_t woke;	     /* the step that that wake-up began */
	int32_t milestone;   /* another thread's work that ended during the sleep */
	bool wakes_another;
	bool exits;
	bool is_elastic; /* the sleep was one of those that fill the time until something happens */
	int64_t woken_ns;
	int64_t slept_ns;
	int64_t latency_ns;   /* from the end of the cause */
	int64_t lock_wait_ns; /* where the sleep looks like a wait for a lock, its length; or
				 UNKNOWN */
	int64_t work_ns;
	int64_t fair_work_ns; /* where threads seemed to share a queue, an even part; or UNKNOWN */

	/* The replay's. */
	int64_t ended_ns;
	struct strand *waiting;
};

/* One thread. */
struct strand {
	struct strand *creator;
	bool is_commands; /* in the command's own process, whose exit ends the run */

	/* Its habits, over the whole run. */
	int64_t hands_over;	  /* times that it slept right after waking another thread */
	int64_t carries_on;	  /* times that it did not */
	int64_t lone_wakes;	  /* of the guessed ones, those with no other thread about */
	double chance_lone_wakes; /* how many there would be if they came at random */
	int64_t guessed_wakes;
	int64_t disturbed_sleeps; /* that those ended, and in which other threads were held up */
	int64_t round_sleeps;	  /* those whose length was round even so */
	int64_t wakes;
	int64_t lock_waits;   /* those that ended what looked like a wait for a lock */
	int64_t futile_wakes; /* after which it had to wait again at once: the lock is a bottleneck
			       */
	bool has_woken_a_sibling;

	/* Its children. */
	int64_t living;
	int64_t most_living;

	/* Its place in the current act. */
	int64_t act;
	int32_t first;
	int32_t last;
	int32_t first_tally;
	int32_t last_tally;
	int32_t gate_tally;
	int64_t tallies_after_gate;

	/* What it has just been doing. */
	int64_t asleep_ns;
	int64_t work_at_sleep_ns; /* the script's */
	int64_t burst_ns;	  /* its work since it last slept */
	int64_t displaced_ns;	  /* when it lost its CPU right after waking another, or 0 */
	int64_t since_wake_ns;	  /* its work since it woke another, or UNKNOWN */
	int32_t woken_step;	  /* of that other thread */

	/* The replay's. */
	int32_t current;
	int32_t next_tally;
	int64_t ready_ns;
	struct strand *also_waiting;
};

/* The latest of something, and when it happened. */
struct landmark {
	int32_t step;
	int64_t time_ns;
};

struct script {
	int64_t act;
	int64_t start_ns; /* of the act */
	LIST(struct step) steps;
	LIST(struct strand *) cast;
	struct landmark rest;	   /* a step that ended in a sleep or an exit */
	struct landmark milestone; /* the same, after real work */
	int64_t work_ns;	   /* of all threads so far: the caller keeps it up to date */
	LIST(int32_t) finishers;   /* long steps that ended together */
	int64_t work_at_finish_ns;
};

/* How a thread came to be woken. */
struct waking {
	enum cue cue;
	struct strand *waker;  /* NULL for a timer */
	bool is_only_suspect;  /* no thread but the waker was runnable */
	bool is_lone;	       /* no other thread was on a CPU */
	double chance_of_lone; /* the part of the sleep in which that was so */
	bool was_disturbed;    /* other threads were held up during the sleep */
	bool from_sibling;     /* a thread of the same process, runnable throughout the sleep */
	int64_t latency_ns;
};

void script_begin_act(struct script *script, int64_t start_ns);
void script_release(struct script *script);

/* What threads do, in order of time. Work must be told before what it led to. */
void script_fork(struct script *script, struct strand *child, struct strand *creator);
void script_work(struct script *script, struct strand *strand, int64_t work_ns);
void script_preempt(struct strand *strand, int64_t time_ns);
void script_resume(struct script *script, struct strand *strand);
void script_sleep(struct script *script, struct strand *strand, int64_t time_ns);
void script_wake(struct script *script, struct strand *strand, struct waking waking,
		 int64_t time_ns);
void script_exit(struct script *script, struct strand *strand, int64_t time_ns);

static inline struct step *step_at(const struct script *script, int32_t index)
{
	return index == NO_STEP ? NULL : &script->steps.items[index];
}
