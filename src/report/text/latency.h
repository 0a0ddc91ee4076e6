/* The text of latency series. Each table starts with an empty line. */
#pragma once

#include "base/format.h"
#include "report/text/page.h"

/* Percentiles, tail means and scores; nothing if the report has no series. */
void tally_print_latencies(struct page *page, const struct report *report);

/* The scores alone, and the suite's; nothing if there are none. */
void tally_print_scores(struct page *page, const struct report *report);

/* A bar for each of the ranges 1 to 2, 2 to 5, 5 to 10 and so on that the samples span. */
void tally_print_latency_histogram(struct page *page, const struct latency_series *series);

/* With a digit more than tally_duration() gives, for a figure that is compared: "195.5 ms". */
struct figure tally_fine_duration(int64_t duration_ns);
