/* A plugin that uses the library, for loader.c. */
#include "walltally.h"

__attribute__((visibility("default"))) void work(void);

void work(void)
{
	TALLY_SCOPE_NAMED("named in a plugin");

	tally_watch_start();
}
