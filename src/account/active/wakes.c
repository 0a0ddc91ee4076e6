/* Follows each thread's sleeps, and shares out the waiting that its count shows among them. */
#include "account/active/wakes.h"

#include <stdlib.h>
#include <string.h>

/* About the longest that a woken thread waits for a crowded CPU. */
#define USUAL_WAIT_NS (8 * MILLISECOND)

/* From one thread's switch-out to the next one's switch-in. */
#define SWITCH_NS (20 * MICROSECOND)

enum {
	MOST_HELD = 1 << 15
};

struct sleeper {
	int32_t tid;
	enum {
		QUEUED,
		RUNNING,
		ASLEEP
	} state;
	bool is_curious;
	bool is_dozing;
	int64_t since_ns;
	int64_t generation;
	int64_t queued_ns;    /* what its count should read, leaving out the unsettled wake-ups */
	int64_t last_missing; /* its latest unsettled wake-up, or UNKNOWN */
};

struct missing_wake {
	struct sleeper *sleeper;
	int64_t previous; /* the same thread's, or UNKNOWN */
	int64_t arrival_ns;
	int64_t slept_ns; /* until the arrival */
	int64_t wait_ns;
	bool settled;
	bool displaced_ours; /* which suggests that it had no wait at all */
	int16_t foreign_cpus;
};

struct wait_count {
	int32_t tid;
	int64_t time_ns;
	int64_t queued_ns;
};

static struct missing_wake *numbered(const struct wakes *wakes, int64_t number)
{
	return number >= wakes->passed_on ? &wakes->missing.items[number - wakes->passed_on] : NULL;
}

#define EACH_UNSETTLED(wake, wakes, sleeper)                                                       \
	for (struct missing_wake * (wake) = numbered(wakes, (sleeper)->last_missing); (wake);      \
	     (wake) = numbered(wakes, (wake)->previous))

/* How much a wake-up's wait could grow, by what is known in each round of sharing out. */
static int64_t room_in(const struct missing_wake *wake, int round)
{
	int64_t room_ns = wake->slept_ns - wake->wait_ns;

	if (round > 0)
		return room_ns;
	return wake->displaced_ours ? 0 : least(room_ns, USUAL_WAIT_NS);
}

static int64_t share_out(struct wakes *wakes, struct sleeper *sleeper, int64_t spare_ns, int round)
{
	int64_t room_ns = 0;
	int64_t shared_ns;

	EACH_UNSETTLED(wake, wakes, sleeper)
		room_ns += room_in(wake, round);
	shared_ns = least(spare_ns, room_ns);
	EACH_UNSETTLED(wake, wakes, sleeper)
		wake->wait_ns += scale(shared_ns, room_in(wake, round), room_ns);
	return spare_ns - shared_ns;
}

static void settle(struct wakes *wakes, const struct wait_count *count)
{
	struct sleeper *sleeper = tally_map_get(&wakes->sleepers, count->tid);
	int64_t guessed_ns = 0;
	int64_t waited_ns;

	if (!sleeper)
		return;
	waited_ns = greatest(count->queued_ns - sleeper->queued_ns, 0);
	if (sleeper->generation == wakes->generation) {
		EACH_UNSETTLED(wake, wakes, sleeper) {
			guessed_ns += wake->wait_ns;
			wake->settled = true;
		}
		if (waited_ns > guessed_ns)
			share_out(wakes, sleeper,
				  share_out(wakes, sleeper, waited_ns - guessed_ns, 0), 1);
		else
			EACH_UNSETTLED(wake, wakes, sleeper)
				wake->wait_ns = scale(wake->wait_ns, waited_ns, guessed_ns);
	}
	sleeper->queued_ns = count->queued_ns;
	sleeper->generation = wakes->generation;
	sleeper->last_missing = UNKNOWN;
}

static void settle_until(struct wakes *wakes, int64_t time_ns)
{
	size_t done = 0;

	for (; done < wakes->counts.count && wakes->counts.items[done].time_ns < time_ns; done++)
		settle(wakes, &wakes->counts.items[done]);
	wakes->counts.count -= done;
	if (done)
		memmove(wakes->counts.items, wakes->counts.items + done,
			wakes->counts.count * sizeof(*wakes->counts.items));
}

/* Until a count says otherwise: the thread that last left its CPU woke this one as it did so. */
static void note_missing(struct wakes *wakes, struct sleeper *sleeper,
			 const struct sighting *arrival)
{
	const struct event *departure = &wakes->departure.event;
	int64_t gap_ns = arrival->event.time_ns - departure->time_ns;
	bool follows = departure->time_ns > sleeper->since_ns && !wakes->running;

	*LIST_ADD(&wakes->missing) = (struct missing_wake){
		.sleeper = sleeper,
		.previous = sleeper->last_missing,
		.arrival_ns = arrival->event.time_ns,
		.slept_ns = greatest(arrival->event.time_ns - sleeper->since_ns - 1, 0),
		.wait_ns = follows && gap_ns < USUAL_WAIT_NS ? gap_ns : 0,
		.displaced_ours = departure->cpu == arrival->event.cpu && gap_ns < SWITCH_NS &&
				  departure->leaving == LEAVING_PREEMPTED,
		.foreign_cpus = arrival->foreign_cpus,
	};
	sleeper->last_missing = wakes->passed_on + (int64_t)wakes->missing.count - 1;
	if (!sleeper->is_curious)
		*LIST_ADD(&wakes->curious) = sleeper;
	sleeper->is_curious = true;
}

static void note_doze(struct wakes *wakes, struct sleeper *sleeper)
{
	if (!sleeper->is_dozing)
		*LIST_ADD(&wakes->dozing) = sleeper;
	sleeper->is_dozing = true;
}

static void follow(struct wakes *wakes, struct sleeper *sleeper, const struct sighting *sighting)
{
	const struct event *event = &sighting->event;

	if (event->kind == EVENT_SWITCH_IN) {
		if (sleeper->state == ASLEEP)
			note_missing(wakes, sleeper, sighting);
		else if (sleeper->state == QUEUED)
			sleeper->queued_ns += event->time_ns - sleeper->since_ns;
		wakes->running += sleeper->state != RUNNING;
		sleeper->state = RUNNING;
	} else if (event->kind == EVENT_SWITCH_OUT || event->kind == EVENT_LOST) {
		wakes->running -= sleeper->state == RUNNING;
		wakes->departure = *sighting;
		sleeper->state = event->leaving == LEAVING_PREEMPTED ? QUEUED : ASLEEP;
		if (event->kind == EVENT_SWITCH_OUT && event->leaving == LEAVING_ASLEEP)
			note_doze(wakes, sleeper);
	} else if (event->kind == EVENT_WAKE && sleeper->state == ASLEEP) {
		sleeper->state = QUEUED;
	} else {
		return;
	}
	sleeper->since_ns = event->time_ns;
}

static void note_birth(struct wakes *wakes, const struct event *event)
{
	struct sleeper *sleeper = tally_arena_allocate(&wakes->arena, sizeof(*sleeper));

	*sleeper = (struct sleeper){ .tid = event->tid,
				     .state = QUEUED,
				     .since_ns = event->time_ns,
				     .generation = wakes->generation,
				     .last_missing = UNKNOWN };
	tally_map_put(&wakes->sleepers, event->tid, sleeper);
}

static int by_wake_time(const void *left, const void *right)
{
	const struct missing_wake *a = left;
	const struct missing_wake *b = right;

	return ORDER(a->arrival_ns - a->wait_ns, b->arrival_ns - b->wait_ns);
}

static void pass_on_wake(struct wakes *wakes, const struct missing_wake *wake)
{
	const struct sighting sighting = {
		.event = { .time_ns = greatest(wake->arrival_ns - wake->wait_ns, wakes->horizon_ns),
			   .kind = EVENT_WAKE,
			   .cpu = NOBODY,
			   .tid = wake->sleeper->tid,
			   .actor = NOBODY },
		.has_event = true,
		.waker_is_guessed = true,
		.foreign_cpus = wake->foreign_cpus,
	};

	if (!wake->settled) {
		wake->sleeper->queued_ns += wake->wait_ns;
		wakes->unmeasured_ns += least(wake->slept_ns - wake->wait_ns, USUAL_WAIT_NS);
	}
	wakes->receive(wakes->context, &sighting);
}

/* Passes on the first `count` sightings, with the wake-ups that belong among them. */
static void pass_on(struct wakes *wakes, size_t count)
{
	struct missing_wake *missing = wakes->missing.items;
	int64_t until_ns = wakes->held.items[count - 1].event.time_ns;
	size_t due = 0;
	size_t next = 0;

	while (due < wakes->missing.count && missing[due].arrival_ns <= until_ns)
		due++;
	if (due)
		qsort(missing, due, sizeof(*missing), by_wake_time);
	for (size_t i = 0; i < count; i++) {
		const struct sighting *sighting = &wakes->held.items[i];

		while (next < due &&
		       missing[next].arrival_ns - missing[next].wait_ns <= sighting->event.time_ns)
			pass_on_wake(wakes, &missing[next++]);
		wakes->receive(wakes->context, sighting);
	}
	wakes->horizon_ns = until_ns;
	wakes->passed_on += (int64_t)due;
	wakes->missing.count -= due;
	wakes->held.count -= count;
	if (due)
		memmove(missing, missing + due, wakes->missing.count * sizeof(*missing));
	memmove(wakes->held.items, wakes->held.items + count,
		wakes->held.count * sizeof(*wakes->held.items));
}

void wakes_add(struct wakes *wakes, const struct sighting *sighting)
{
	const struct event *event = &sighting->event;
	struct sleeper *sleeper = tally_map_get(&wakes->sleepers, event->tid);

	settle_until(wakes, event->time_ns);
	if (sighting->has_event && event->kind == EVENT_FORK)
		note_birth(wakes, event);
	else if (sighting->has_event && sleeper)
		follow(wakes, sleeper, sighting);
	else if (sighting->has_event && event->kind == EVENT_LOST)
		wakes->generation++;
	*LIST_ADD(&wakes->held) = *sighting;
	if (wakes->held.count == MOST_HELD)
		pass_on(wakes, MOST_HELD * 3 / 4);
}

int32_t wakes_next_to_count(struct wakes *wakes)
{
	struct sleeper *sleeper;

	if (!wakes->curious.count)
		return NOBODY;
	sleeper = wakes->curious.items[--wakes->curious.count];
	sleeper->is_curious = false;
	return sleeper->tid;
}

int32_t wakes_next_asleep(struct wakes *wakes, int64_t before_ns, int64_t *since_ns)
{
	for (size_t i = wakes->dozing.count; i-- > 0;) {
		struct sleeper *sleeper = wakes->dozing.items[i];

		if (sleeper->state == ASLEEP && sleeper->since_ns >= before_ns)
			continue;
		sleeper->is_dozing = false;
		wakes->dozing.items[i] = wakes->dozing.items[--wakes->dozing.count];
		if (sleeper->state == ASLEEP) {
			*since_ns = sleeper->since_ns;
			return sleeper->tid;
		}
	}
	return NOBODY;
}

void wakes_count(struct wakes *wakes, int32_t tid, int64_t time_ns, int64_t queued_ns)
{
	*LIST_ADD(&wakes->counts) = (struct wait_count){ tid, time_ns, queued_ns };
}

void wakes_flush(struct wakes *wakes)
{
	settle_until(wakes, INT64_MAX);
	if (wakes->held.count)
		pass_on(wakes, wakes->held.count);
}

void wakes_release(struct wakes *wakes)
{
	LIST_RELEASE(&wakes->held);
	LIST_RELEASE(&wakes->missing);
	LIST_RELEASE(&wakes->counts);
	LIST_RELEASE(&wakes->curious);
	LIST_RELEASE(&wakes->dozing);
	tally_map_release(&wakes->sleepers);
	tally_arena_release(&wakes->arena);
}
