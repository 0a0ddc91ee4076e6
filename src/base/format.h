/*
 * Figures as people read them, the same in every locale. An unknown one is "n/a".
 *
 * Each function returns its text by value, so it can be used in place:
 *     printf("took %s", tally_duration(wall_ns).text);
 * The pointer lasts until the end of that statement.
 */
#pragma once

#include "base/common.h"

struct figure {
	char text[48];
};

/* The largest of second, millisecond, microsecond and nanosecond that fits in the duration. */
int64_t tally_unit_for(int64_t duration_ns);
const char *tally_unit_name(int64_t unit_ns);

/* Three digits or more, in the unit that suits it: "257 us", "1.96 ms", "20.00 s". */
struct figure tally_duration(int64_t duration_ns);

/* In a set unit, so that a column lines up: "0.40 s". */
struct figure tally_duration_in(int64_t duration_ns, int64_t unit_ns, int decimals);

/* A moment on a clock, in seconds and to the nanosecond: "257.288103298". */
struct figure tally_timestamp(int64_t time_ns);

/* "9,120" */
struct figure tally_count(int64_t count);

/* "212 MB", where MB is 10^6 bytes. */
struct figure tally_bytes(int64_t bytes);

/* "1.70" */
struct figure tally_fixed(double value, int decimals);

/* "53%" for 0.53. */
struct figure tally_percent(double fraction, int decimals);

/* The fewest digits that read back as the same double: "99.5", "1e-07". */
struct figure tally_exact(double value);
