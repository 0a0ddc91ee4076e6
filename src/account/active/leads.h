/*
 * Sharing follows the mean progress of the runnable threads. When one that was ahead stops, the
 * others' work up to its mark costs no time, and when one that was behind stops, theirs is owed.
 */
#pragma once

#include "account/active/intervals.h"
#include "account/active/polls.h"

/* After each thread's part in the interval that ends at this poll has been worked out. */
void leads_follow(struct polls *polls, int64_t poll, int64_t length_ns);

/* Books what is owed, but only as the others work on: threads that share a queue stop together. */
void leads_book(struct polls *polls, struct interval *interval);
