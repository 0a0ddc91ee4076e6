/* Short names for the atomic operations on memory that threads and processes share. */
#pragma once

#define PEEK(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define POKE(variable, value) __atomic_store_n(&(variable), (value), __ATOMIC_RELAXED)

/* All that was written before PUBLISH() is seen after the ACQUIRE() that reads its value. */
#define ACQUIRE(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define PUBLISH(variable, value) __atomic_store_n(&(variable), (value), __ATOMIC_RELEASE)

/* For a counter that has one writer: as cheap as +=, and readers see whole values. */
#define ADD_OWN(variable, amount) POKE(variable, PEEK(variable) + (amount))

/* For a counter that has many. Gives the value before. */
#define ADD_SHARED(variable, amount) __atomic_fetch_add(&(variable), (amount), __ATOMIC_RELAXED)

#define EXCHANGE(variable, value) __atomic_exchange_n(&(variable), (value), __ATOMIC_ACQ_REL)

/* Stores the value if the variable holds *expected; otherwise updates *expected and is false. */
#define REPLACE(variable, expected, value)                                                         \
	__atomic_compare_exchange_n(&(variable), (expected), (value), false, __ATOMIC_ACQ_REL,     \
				    __ATOMIC_ACQUIRE)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
