/* Finds secrets by what stands before them, in a command line or in what a program printed. */
#pragma once

#include "base/list.h"
#include "secrets/program.h"

struct secret {
	const char *start;
	const char *end;
	const char *far_end; /* later than `end` if the quotes round its name may hold more of it */
};

typedef LIST(struct secret) secret_list;

/* Appends each secret that the text shows, in order. */
void secrets_scan(const char *text, secret_list *found);

/*
 * The same for each of a command's arguments in turn, which have no quotes. For the first,
 * `program` is PROGRAM_UNKNOWN and `previous` is NULL.
 */
void secrets_scan_argument(enum program *program, const char *previous, const char *argument,
			   secret_list *found);
