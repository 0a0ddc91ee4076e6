/*
 * A small process in our process group, with two jobs. It tells a signal sent to the whole group,
 * which the command has had already, from one sent to us alone, which we must pass on. And if we
 * are killed, it removes the scratch folder.
 */
#pragma once

#include "collect/scratch.h"

struct witness {
	pid_t pid; /* 0 if it could not be started */
	int socket;
};

/* Call it while there is one thread, with the signals to be asked about blocked. */
void witness_start(struct witness *witness, const struct scratch *scratch);

/* Whether it has had this signal since it was last asked. */
bool witness_saw(const struct witness *witness, int signal_number);

void witness_dismiss(struct witness *witness);
