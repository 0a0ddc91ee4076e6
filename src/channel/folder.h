/*
 * The folder in which the processes of a run leave their channels. The command creates it, names
 * it in CHANNEL_VARIABLE, and reads and removes it afterwards.
 */
#pragma once

#include "base/error.h"
#include "channel/channels.h"

/*
 * Adds every channel in it, in order of starting. Other files count as damaged channels; anything
 * that is not a file, or whose name starts with a dot, is passed over.
 */
int tally_channel_folder_read(const char *path, struct channels *channels, struct error *error);
