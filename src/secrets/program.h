/* Follows a command's words to tell whose option comes next, since "-u A:B" has two meanings. */
#pragma once

#include <stdbool.h>

enum program {
	PROGRAM_UNKNOWN,
	PROGRAM_CURL,		  /* USER:PASSWORD */
	PROGRAM_CONTAINER_TOOL,	  /* before its "run" or "exec" */
	PROGRAM_CONTAINER_OPTION, /* from there to the image: USER:GROUP */
	PROGRAM_CONTAINER_VALUE,  /* of one of those options */
};

enum program program_after(enum program program, const char *word, const char *end);
