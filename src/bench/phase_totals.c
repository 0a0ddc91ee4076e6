/* Matches two trees of phases by name, and adds one to the other. */
#include "bench/phase_totals.h"

#include "base/text.h"

#include <string.h>

#define AT(member) offsetof(struct phase, member)

static const size_t amounts[] = {
	AT(count),
	AT(wall_ns),
	AT(self_ns),
	AT(active_ns),
	AT(cpu_ns),
	AT(gross_ns),
	AT(net_ns),
	AT(active_without_gc_ns),
	AT(cpu_without_gc_ns),
	AT(allocated_bytes),
	AT(gc_count),
	AT(gc_ns),
	AT(lock_acquisitions),
	AT(lock_wait_ns),
	AT(lock_held_ns),
};

static struct phase *total_named(struct arena *arena, phase_list *totals, const char *name)
{
	struct phase *added;

	LIST_EACH(total, totals)
		if (strcmp(or_unknown(total->name), name) == 0)
			return total;
	added = tally_value_add(arena, &tally_phase_type, totals);
	added->name = tally_arena_copy(arena, name);
	return added;
}

void phase_totals_add(struct arena *arena, phase_list *totals, const phase_list *phases)
{
	LIST_EACH(phase, phases) {
		struct phase *total = total_named(arena, totals, or_unknown(phase->name));

		for (size_t i = 0; i < COUNT_OF(amounts); i++) {
			int64_t *sum = (int64_t *)((char *)total + amounts[i]);

			add_to(sum, *(const int64_t *)((const char *)phase + amounts[i]));
		}
		phase_totals_add(arena, &total->children, &phase->children);
	}
}
