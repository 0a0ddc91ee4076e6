/* Clears away temporary folders, as far as that can be done. No symbolic link is followed. */
#pragma once

void tally_folder_empty(const char *path);
void tally_folder_remove(const char *path);
