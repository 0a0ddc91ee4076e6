/* A thread that, during one run, follows each JVM that starts. It sleeps while there is none. */
#pragma once

#include "base/common.h"

/* If it cannot start, the JVMs do not report. */
void scout_start(const char *folder);

/* Completes the logs in the folder. Returns how many of their pauses come from counters. */
int64_t scout_finish(void);
