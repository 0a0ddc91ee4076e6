/* Decides how far each halt delayed the program. */
#pragma once

#include "account/evidence.h"

struct halt_effect {
	int64_t still_ns; /* how long the program stood still; 0 if only we were halted */
	struct estimate delay;
};

/* The longest that the program was idle, apart from halts. UNKNOWN if it has no such habit. */
int64_t suspension_usual_sleep_ns(const struct evidence *evidence);

struct halt_effect suspension_judge(const struct evidence *evidence, const struct halt *halt,
				    int64_t usual_sleep_ns);
