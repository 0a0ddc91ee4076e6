/* The bytes of a file or of memory, inflated if they are gzip. Read text with lines.h instead. */
#pragma once

#include "base/error.h"

struct source {
	const char *name;   /* for messages */
	int64_t size_bytes; /* as stored; UNKNOWN for a pipe */
	int64_t done_bytes; /* how many of those have been read */
	int result;	    /* 0, or why the bytes ended early */
	struct error error;

	int descriptor; /* -1 for memory */
	bool owns_descriptor;
	const char *memory;
	bool ended;
	unsigned char magic[2];
	size_t magic_count; /* read to look for gzip, and not yet handed out */
	struct inflation *inflation;
};

/* The path "-" is standard input. There is nothing to close if this fails. */
int source_open(struct source *source, const char *path, struct error *error);

/* The name, and the descriptor or the memory, must outlive the source. */
void source_open_descriptor(struct source *source, const char *name, int descriptor);
void source_open_memory(struct source *source, const char *name, const void *bytes, size_t length);

/* Gives fewer bytes than there is room for only at the end, or once `result` is set. */
size_t source_read(struct source *source, void *bytes, size_t room);

void source_close(struct source *source);
