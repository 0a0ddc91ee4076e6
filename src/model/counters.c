/* The meaning of each figure that a program counts about itself. */
#include "model/counters.h"

static const struct field allocation_fields[] = {
	FIELD(allocation, bytes, "Bytes allocated by all threads."),
	FIELD(allocation, count, "How many allocations there were."),
	FIELD(allocation, source, "Who counted them."),
};
const struct type tally_allocation_type = RECORD(allocation, allocation_fields);

static const struct field locks_fields[] = {
	FIELD(locks, acquisitions, "How many times a lock was taken."),
	FIELD(locks, wait_ns, "Time spent waiting for locks."),
	FIELD(locks, held_ns, "Time for which locks were held."),
};
const struct type tally_locks_type = RECORD(locks, locks_fields);

static const struct field counters_fields[] = {
	FIELD_AS(counters, allocation, OPTIONAL(&tally_allocation_type),
		 "Allocation, if anything counted it."),
	FIELD_AS(counters, locks, OPTIONAL(&tally_locks_type), "Locks, if anything counted them."),
};
const struct type tally_counters_type = RECORD(counters, counters_fields);
