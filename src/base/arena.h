/* Memory that is handed out piece by piece and released all at once. A zeroed arena is empty. */
#pragma once

#include "base/common.h"

#include <stdarg.h>

struct arena {
	struct arena_block *blocks;
};

/* Zeroed memory. These fail as tally_allocate() does. */
void *tally_arena_allocate(struct arena *arena, size_t size);
char *tally_arena_copy(struct arena *arena, const char *text);
char *tally_arena_copy_bytes(struct arena *arena, const char *bytes, size_t length);
PRINTF_LIKE(2, 3) char *tally_arena_printf(struct arena *arena, const char *format, ...);
PRINTF_LIKE(2, 0)
char *tally_arena_vprintf(struct arena *arena, const char *format, va_list values);

void tally_arena_release(struct arena *arena);
