/* Reads stored bytes, and inflates them if they begin as gzip does. */
#include "import/source.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
	GZIP_WINDOW_BITS = 16 + MAX_WBITS
};

struct inflation {
	z_stream stream;
	bool inside_member; /* a file may be several gzip files, one after another */
	unsigned char stored[64 * 1024];
};

static size_t read_memory(struct source *source, unsigned char *bytes, size_t room)
{
	size_t count = (size_t)least((int64_t)room, source->size_bytes - source->done_bytes);

	if (count)
		memcpy(bytes, source->memory + source->done_bytes, count);
	return count;
}

static size_t read_descriptor(struct source *source, unsigned char *bytes, size_t room)
{
	ssize_t count;

	do
		count = read(source->descriptor, bytes, room);
	while (count < 0 && errno == EINTR);
	if (count >= 0)
		return (size_t)count;
	source->result = FAIL_ERRNO(&source->error, "cannot read %s", source->name);
	return 0;
}

static size_t read_stored(struct source *source, unsigned char *bytes, size_t room)
{
	size_t filled = 0;

	for (; source->magic_count && filled < room; source->magic_count--) {
		bytes[filled++] = source->magic[0];
		source->magic[0] = source->magic[1];
	}
	while (filled < room && !source->ended) {
		size_t count = source->descriptor < 0
				       ? read_memory(source, bytes + filled, room - filled)
				       : read_descriptor(source, bytes + filled, room - filled);

		source->ended = count == 0;
		source->done_bytes += (int64_t)count;
		filled += count;
	}
	return filled;
}

static void note_damage(struct source *source, const char *cause)
{
	if (!source->result)
		source->result = FAIL(&source->error, -EBADMSG, "%s is a damaged gzip file: %s",
				      source->name, cause);
}

static void look_for_gzip(struct source *source)
{
	unsigned char magic[sizeof(source->magic)] = { 0 };

	source->magic_count = read_stored(source, magic, sizeof(magic));
	memcpy(source->magic, magic, sizeof(magic));
	if (magic[0] != 0x1f || magic[1] != 0x8b)
		return;
	source->inflation = tally_allocate(1, sizeof(*source->inflation));
	if (inflateInit2(&source->inflation->stream, GZIP_WINDOW_BITS) != Z_OK)
		source->result = FAIL(&source->error, -ENOMEM, "cannot inflate %s", source->name);
}

void source_open_descriptor(struct source *source, const char *name, int descriptor)
{
	struct stat status;

	*source = (struct source){ .name = name, .descriptor = descriptor, .size_bytes = UNKNOWN };
	if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
		source->size_bytes = status.st_size;
	look_for_gzip(source);
}

void source_open_memory(struct source *source, const char *name, const void *bytes, size_t length)
{
	*source = (struct source){
		.name = name, .descriptor = -1, .memory = bytes, .size_bytes = (int64_t)length
	};
	look_for_gzip(source);
}

int source_open(struct source *source, const char *path, struct error *error)
{
	struct stat status;
	int descriptor;

	if (strcmp(path, "-") == 0) {
		source_open_descriptor(source, "standard input", STDIN_FILENO);
		return 0;
	}
	descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return FAIL_ERRNO(error, "cannot open %s", path);
	if (fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
		close(descriptor);
		return FAIL(error, -EISDIR, "%s is a directory: name the files in it", path);
	}
	source_open_descriptor(source, path, descriptor);
	source->owns_descriptor = true;
	return 0;
}

static bool has_input(struct source *source)
{
	struct inflation *inflation = source->inflation;
	z_stream *stream = &inflation->stream;

	if (!stream->avail_in) {
		stream->next_in = inflation->stored;
		stream->avail_in =
			(uInt)read_stored(source, inflation->stored, sizeof(inflation->stored));
	}
	return stream->avail_in > 0;
}

static void inflate_some(struct source *source)
{
	struct inflation *inflation = source->inflation;
	z_stream *stream = &inflation->stream;
	int status = inflate(stream, Z_NO_FLUSH);

	inflation->inside_member = status != Z_STREAM_END;
	if (status == Z_STREAM_END)
		inflateReset(stream);
	else if (status == Z_BUF_ERROR)
		note_damage(source, "it ends too soon");
	else if (status != Z_OK)
		note_damage(source, stream->msg ? stream->msg : "it cannot be inflated");
}

static size_t read_inflated(struct source *source, unsigned char *bytes, size_t room)
{
	struct inflation *inflation = source->inflation;
	z_stream *stream = &inflation->stream;

	stream->next_out = bytes;
	stream->avail_out = (uInt)room;
	while (stream->avail_out && !source->result &&
	       (has_input(source) || inflation->inside_member)) {
		if (inflation->inside_member || *stream->next_in) {
			inflate_some(source);
		} else { /* zeroes after a member are padding, as gzip itself takes them */
			stream->next_in++;
			stream->avail_in--;
		}
	}
	return room - stream->avail_out;
}

size_t source_read(struct source *source, void *bytes, size_t room)
{
	return source->inflation ? read_inflated(source, bytes, room)
				 : read_stored(source, bytes, room);
}

void source_close(struct source *source)
{
	if (source->inflation)
		inflateEnd(&source->inflation->stream);
	free(source->inflation);
	source->inflation = NULL;
	if (source->owns_descriptor)
		close(source->descriptor);
	source->owns_descriptor = false;
}
