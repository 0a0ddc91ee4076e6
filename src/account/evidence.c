/* Keeps a run's halts and vigils in order, and reads the machine's counters. */
#include "account/evidence.h"

/* Two sightings of one halt: it spans both, and is certain wherever either is. */
static struct halt joined(struct halt a, struct halt b)
{
	struct halt halt = {
		.start_ns = least(a.start_ns, b.start_ns),
		.end_ns = greatest(a.end_ns, b.end_ns),
		.cause = a.cause == HALT_STOPPED ? a.cause : b.cause,
	};

	halt.start_doubt_ns =
		least(a.start_ns + a.start_doubt_ns, b.start_ns + b.start_doubt_ns) - halt.start_ns;
	halt.end_doubt_ns =
		halt.end_ns - greatest(a.end_ns - a.end_doubt_ns, b.end_ns - b.end_doubt_ns);
	return halt;
}

void evidence_add_halt(struct evidence *evidence, struct halt halt)
{
	halt_list *halts = &evidence->halts;

	while (halts->count && halts->items[halts->count - 1].end_ns > halt.start_ns)
		halt = joined(halts->items[--halts->count], halt);
	*LIST_ADD(halts) = halt;
}

void evidence_add_vigil(struct evidence *evidence, struct vigil vigil)
{
	/* A short vigil can hide only a short delay, and there may be millions of them. */
	const int64_t shortest_ns = 20 * MILLISECOND;

	if (vigil.until_ns - vigil.since_ns < shortest_ns)
		return;
	while (evidence->vigils.count) {
		const struct vigil *last = &evidence->vigils.items[evidence->vigils.count - 1];

		if (last->until_ns <= vigil.since_ns)
			break;
		vigil.since_ns = least(vigil.since_ns, last->since_ns);
		evidence->vigils.count--;
	}
	*LIST_ADD(&evidence->vigils) = vigil;
}

static size_t first_ending_after(const halt_list *halts, int64_t time_ns)
{
	size_t low = 0;
	size_t high = halts->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (halts->items[middle].end_ns > time_ns)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

int64_t halted_between(const halt_list *halts, int64_t from_ns, int64_t to_ns)
{
	int64_t halted_ns = 0;

	for (size_t i = first_ending_after(halts, from_ns);
	     i < halts->count && halts->items[i].start_ns < to_ns; i++)
		halted_ns += least(to_ns, halts->items[i].end_ns) -
			     greatest(from_ns, halts->items[i].start_ns);
	return halted_ns;
}

struct stretch certainly_halted(const halt_list *halts, int64_t from_ns, int64_t to_ns)
{
	size_t first = first_ending_after(halts, from_ns);
	const struct halt *halt;

	if (first == halts->count)
		return (struct stretch){ to_ns, to_ns };
	halt = &halts->items[first];
	from_ns = clamp(halt->start_ns + halt->start_doubt_ns, from_ns, to_ns);
	return (struct stretch){ from_ns,
				 clamp(halt->end_ns - halt->end_doubt_ns, from_ns, to_ns) };
}

bool near_a_halt(const halt_list *halts, int64_t time_ns)
{
	const int64_t margin_ns = 25 * MILLISECOND;

	return halted_between(halts, time_ns - margin_ns, time_ns + margin_ns) > 0;
}

struct estimate evidence_taken_cpu(const struct evidence *evidence)
{
	const struct weather *weather = &evidence->weather;
	int64_t capacity_ns = weather->cpus * (evidence->end_ns - evidence->start_ns);
	int64_t throttled_ns = known_or_zero(weather->throttled_ns);
	int64_t foreign_ns;

	if (weather->idle_ns == UNKNOWN)
		return (struct estimate){ throttled_ns, capacity_ns, capacity_ns };
	foreign_ns = capacity_ns - weather->idle_ns - evidence->cpu_ns - weather->own_cpu_ns -
		     known_or_zero(weather->stolen_ns);
	return (struct estimate){
		.low_ns = throttled_ns + greatest(foreign_ns - weather->tick_ns, 0),
		/* With no idle tick at all, the rounding has hidden nothing worth doubting. */
		.likely_ns = throttled_ns +
			     greatest(foreign_ns - (weather->idle_ns ? weather->tick_ns : 0), 0),
		.high_ns = throttled_ns + greatest(foreign_ns + weather->tick_ns / 2, 0),
	};
}

void evidence_forget_threads(struct evidence *evidence)
{
	timeline_clear(&evidence->timeline);
	evidence->timeline = (struct timeline){ .start_ns = evidence->start_ns };
	evidence->delay = (struct estimate){ 0 };
	evidence->vigils.count = 0;
}

void evidence_release(struct evidence *evidence)
{
	LIST_RELEASE(&evidence->halts);
	LIST_RELEASE(&evidence->naps);
	LIST_RELEASE(&evidence->vigils);
	timeline_clear(&evidence->timeline);
}
