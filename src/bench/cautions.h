/* Warnings about what limits a benchmark's figures, each naming what to try. */
#pragma once

#include "model/report.h"

/* Each kind is given once, for the first benchmark that calls for it. */
void cautions_add(struct report *report, const struct benchmark *benchmark, const char *metric);
