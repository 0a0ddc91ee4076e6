/*
 * A run records how busy each process was, but not when. So each has a duty: the share of the time
 * for which it wanted a CPU, taken to be spread evenly. While some process is paused, the run
 * stands still for the product of (1 - duty) over those that are alive and not paused. That is
 * exact beside processes that only wait or only work, as shells and compilers do.
 */
#include "account/without_gc_standstills.h"

#include <math.h>

#define ONLY_WAITS 0.05 /* a lower duty is the cost of starting and ending */
#define ONLY_WORKS 0.9

struct member {
	const struct process *process;
	int64_t start_ns;
	int64_t end_ns;
	int64_t paused_ns;
	int64_t beside_ns; /* of its life, in which a process that pauses was alive */
	double duty;
	struct member *earlier; /* with the same pid */
};

/* At this instant, these counts change. */
struct change {
	int64_t time_ns;
	int paused;
	int paused_wholly; /* pauses of no known process */
	int running;	   /* processes of this duty that are alive and not paused */
	double duty;
};

struct survey {
	const struct timeline *timeline;
	LIST(struct member) members; /* in order of birth */
	struct map by_pid;	     /* to the latest */
	LIST(struct change) changes;
};

static void enrol(struct survey *survey, const process_list *processes)
{
	LIST_EACH(process, processes) {
		int64_t start_ns = survey->timeline->start_ns + known_or_zero(process->start_ns);

		*LIST_ADD(&survey->members) = (struct member){
			.process = process,
			.start_ns = start_ns,
			.end_ns = start_ns + known_or_zero(process->elapsed_ns),
		};
	}
	LIST_EACH(member, &survey->members) {
		member->earlier = tally_map_get(&survey->by_pid, member->process->pid);
		tally_map_put(&survey->by_pid, member->process->pid, member);
	}
}

static struct member *member_of(const struct survey *survey, const struct gc_pause *pause)
{
	struct member *member = tally_map_get(&survey->by_pid, pause->pid);

	while (member && member->earlier && member->start_ns >= pause->end_ns)
		member = member->earlier;
	return member;
}

/* Polling can miss the first and last moments of a life. */
static void book_pause(struct member *member, const struct gc_pause *pause)
{
	member->paused_ns += pause->end_ns - pause->start_ns;
	member->start_ns = least(member->start_ns, pause->start_ns);
	member->end_ns = greatest(member->end_ns, pause->end_ns);
}

/* The stretches in which some process that pauses was alive. */
static struct gc_findings lives_of_pausers(const struct survey *survey)
{
	struct gc_findings lives = { 0 };

	LIST_EACH(member, &survey->members)
		if (member->paused_ns)
			*LIST_ADD(&lives.pauses) =
				(struct gc_pause){ 0, member->start_ns, member->end_ns };
	gc_findings_tidy(&lives, INT64_MIN, INT64_MAX);
	return lives;
}

static double even_cpu_beside(const struct member *member)
{
	return (double)scale(known_or_zero(member->process->cpu_ns), member->beside_ns,
			     member->end_ns - member->start_ns);
}

/*
 * The timeline says how much CPU time the other processes used beside those that pause. This is
 * that over what an even spread gives: near 0 for a driver that works first, and then waits.
 */
static double concentration_of_others(struct survey *survey)
{
	struct gc_findings lives = lives_of_pausers(survey);
	int64_t others_cpu_ns = 0;
	double even_cpu_ns = 0;

	LIST_EACH(life, &lives.pauses)
		others_cpu_ns +=
			timeline_between(survey->timeline, life->start_ns, life->end_ns).cpu_ns;
	LIST_EACH(member, &survey->members) {
		if (member->paused_ns) {
			others_cpu_ns -= known_or_zero(member->process->cpu_ns);
			continue;
		}
		LIST_EACH(life, &lives.pauses)
			member->beside_ns +=
				greatest(0, least(member->end_ns, life->end_ns) -
						    greatest(member->start_ns, life->start_ns));
		even_cpu_ns += even_cpu_beside(member);
	}
	LIST_RELEASE(&lives.pauses);
	return others_cpu_ns > 0 && even_cpu_ns > 0 ? (double)others_cpu_ns / even_cpu_ns : 0;
}

static int64_t halted_ns(const struct process *process)
{
	int64_t longest_ns = 0;

	LIST_EACH(thread, &process->threads)
		longest_ns = greatest(longest_ns, thread->suspended_ns);
	return longest_ns;
}

static double duty_of(const struct member *member, double concentration)
{
	int64_t wanted_ns = add_known(member->process->cpu_ns, member->process->queued_ns);
	int64_t life_ns = member->end_ns - member->start_ns;
	int64_t free_ns = greatest(life_ns - halted_ns(member->process), 1);
	double duty = ratio(wanted_ns, greatest(free_ns - member->paused_ns, 1));

	if (!member->paused_ns)
		duty = fmin(duty * concentration,
			    ratio(wanted_ns, scale(member->beside_ns, free_ns, life_ns)));
	if (duty >= ONLY_WORKS)
		return 1;
	return duty >= ONLY_WAITS ? duty : 0;
}

static void add_changes(struct survey *survey, struct change change, int64_t end_ns)
{
	*LIST_ADD(&survey->changes) = change;
	*LIST_ADD(&survey->changes) = (struct change){
		end_ns, -change.paused, -change.paused_wholly, -change.running, change.duty,
	};
}

static void list_changes(struct survey *survey, const struct gc_findings *findings)
{
	double concentration;

	LIST_EACH(pause, &findings->pauses) {
		struct member *member = member_of(survey, pause);

		if (member)
			book_pause(member, pause);
	}
	concentration = concentration_of_others(survey);
	LIST_EACH(member, &survey->members) {
		member->duty = duty_of(member, concentration);
		if (member->duty > 0)
			add_changes(survey,
				    (struct change){ member->start_ns, 0, 0, 1, member->duty },
				    member->end_ns);
	}
	LIST_EACH(pause, &findings->pauses) {
		const struct member *member = member_of(survey, pause);

		add_changes(survey,
			    member ? (struct change){ pause->start_ns, 1, 0, -1, member->duty }
				   : (struct change){ pause->start_ns, 1, 1, 0, 0 },
			    pause->end_ns);
	}
}

static int by_time(const void *a, const void *b)
{
	return ORDER(((const struct change *)a)->time_ns, ((const struct change *)b)->time_ns);
}

/* The sums of the changes so far. */
struct state {
	int64_t paused;
	int64_t paused_wholly;
	int64_t always_busy;
	double log_of_calm; /* the sum of log(1 - duty) over the others that are running */
	int64_t beginnings;
};

static void apply(struct state *state, const struct change *change)
{
	state->paused += change->paused;
	state->paused_wholly += change->paused_wholly;
	state->beginnings += change->paused > 0;
	if (change->duty < 1)
		state->log_of_calm += change->running * log1p(-change->duty);
	else
		state->always_busy += change->running;
}

static double calm_share(const struct state *state)
{
	if (state->paused_wholly)
		return 1;
	return state->always_busy > 0 ? 0 : fmin(exp(state->log_of_calm), 1);
}

static standstill_list sweep(const struct survey *survey)
{
	standstill_list standstills = { 0 };
	struct state state = { 0 };
	int64_t since_ns = 0;

	LIST_EACH(change, &survey->changes) {
		if (state.paused > 0 && change->time_ns > since_ns) {
			*LIST_ADD(&standstills) =
				(struct standstill){ since_ns, change->time_ns, state.beginnings,
						     calm_share(&state) };
			state.beginnings = 0;
		}
		apply(&state, change);
		since_ns = change->time_ns;
	}
	return standstills;
}

standstill_list standstills_find(const struct gc_findings *findings,
				 const struct timeline *timeline, const process_list *processes)
{
	struct survey survey = { .timeline = timeline };
	standstill_list standstills;

	if (findings->pauses.count && timeline && processes)
		enrol(&survey, processes);
	list_changes(&survey, findings);
	LIST_SORT(&survey.changes, by_time);
	standstills = sweep(&survey);
	LIST_RELEASE(&survey.changes);
	LIST_RELEASE(&survey.members);
	tally_map_release(&survey.by_pid);
	return standstills;
}
