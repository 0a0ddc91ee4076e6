/* The meaning of each figure that a program counts about itself. */
#include "model/counters.h"

static const struct field allocation_fields[] = {
	FIELD(allocation, bytes, "Bytes allocated by all threads."),
	FIELD(allocation, count, "How many allocations there were."),
	FIELD(allocation, source, "Who counted them."),
};
const struct type tally_allocation_type = RECORD(allocation, allocation_fields);

static const struct field named_lock_fields[] = {
	FIELD(named_lock, name, "The name of the lock, or of several that share it."),
	FIELD(named_lock, acquisitions, "How many times it was taken."),
	FIELD(named_lock, contentions, "How many of those had to wait."),
	FIELD(named_lock, wait_ns, "Time spent waiting for it, summed over threads."),
	FIELD(named_lock, held_ns, "Time for which it was held, summed over threads."),
};
static const struct type named_lock_type = RECORD(named_lock, named_lock_fields);

static const struct field locks_fields[] = {
	FIELD(locks, acquisitions, "How many times a lock was taken."),
	FIELD(locks, contentions, "How many of those had to wait."),
	FIELD(locks, wait_ns, "Time spent waiting for locks."),
	FIELD(locks, held_ns, "Time for which locks were held."),
	SPARSE_FIELD_AS(locks, by_name, LIST_OF(&named_lock_type), "Each named lock."),
};
const struct type tally_locks_type = RECORD(locks, locks_fields);

static const struct field collections_fields[] = {
	FIELD(collections, count, "How many collections there were."),
	FIELD(collections, total_ns, "Their time, concurrent work included."),
	FIELD(collections, cpu_ns, "The CPU time that the collector used."),
};
const struct type tally_collections_type = RECORD(collections, collections_fields);

static const struct field counters_fields[] = {
	FIELD_AS(counters, allocation, OPTIONAL(&tally_allocation_type),
		 "Allocation, if anything counted it."),
	FIELD_AS(counters, locks, OPTIONAL(&tally_locks_type), "Locks, if anything counted them."),
	SPARSE_FIELD_AS(counters, collections, OPTIONAL(&tally_collections_type),
			"Garbage collections, as the program itself counted them."),
};
const struct type tally_counters_type = RECORD(counters, counters_fields);
