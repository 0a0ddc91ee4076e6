/* Plays an act of the script on CPUs that nothing else wants. */
#pragma once

#include "account/active/script.h"

struct stage {
	int cpus;
	bool is_last_act; /* which ends with the command's process, whoever else goes on */
	bool strict;	  /* keeps every dependency that there is any sign of */
};

/* How long the act takes. UNKNOWN if its guessed dependencies go round in a circle. */
int64_t replay(struct script *script, struct stage stage);
