/* Reads the environment, even before the C library has set it up. */
#pragma once

#include "base/common.h"

/*
 * Copies a variable's value. It is empty if the variable is not set or does not fit, and in a
 * setuid program, which must not write where its caller says. Does not call malloc().
 */
void tally_setting(const char *name, char *value, size_t size);
