/* A stream of bytes. Streams stack: each unpacks or decodes the one below it. */
#pragma once

#include "base/error.h"

enum {
	STREAM_HEAD_BYTES = 512,
	STREAM_BLOCK_BYTES = 64 * 1024,
};

/* The first member of each kind of stream, which is on the heap and starts zeroed. */
struct byte_stream {
	/* Gives some bytes, or none at the end. It may set `result`, and is then not called again.
	 */
	size_t (*read)(struct byte_stream *stream, char *bytes, size_t room);
	void (*release)(struct byte_stream *stream); /* may be NULL */
	/* As lseek() does. NULL unless the bytes are stored. */
	int64_t (*seek)(struct byte_stream *stream, int64_t offset, int whence);
	struct byte_stream *below;
	const char *name; /* for messages */

	int result; /* 0, or why the bytes ended early */
	struct error error;
	bool ended;
	char head[STREAM_HEAD_BYTES];
	size_t head_length;
	size_t head_used;
};

/* Fills the head, with zeroes after its length. Reading then gives those bytes first. */
void stream_peek(struct byte_stream *stream);

/* Gives fewer bytes than there is room for only at the end, or once `result` is set. */
size_t stream_read(struct byte_stream *stream, char *bytes, size_t room);

/* For a stream that has `seek`, once its head is read. Gives the new position, or -1. */
int64_t stream_seek(struct byte_stream *stream, int64_t offset, int whence);

/* The failure of the lowest stream that had one, since that is the cause of the others. */
int stream_result(const struct byte_stream *stream, struct error *error);

/* Frees the stream and those below it. */
void stream_close(struct byte_stream *stream);

/* These take over the stream below, and need its head. Each gives NULL if that is not its kind. */
struct byte_stream *gzip_stream_open(struct byte_stream *below);
struct byte_stream *archive_stream_open(struct byte_stream *below);
struct byte_stream *unicode_stream_open(struct byte_stream *below);
