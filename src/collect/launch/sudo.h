/* Undoes what sudo did to the environment, so that a command is the one that its user meant. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

bool sudo_was_run_by(uid_t uid);

/*
 * Replaces our environment with the one that sudo was given, and what was set on its command line.
 * It takes root's rights. False, with nothing changed, unless sudo is our parent.
 */
bool sudo_restore_environment(void);
