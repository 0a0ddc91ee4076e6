/* Metadata is text, or that text in packets whose headers are in the tracer's byte order. */
#include "import/ctf/metadata.h"

#include "os/file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum {
	MOST_METADATA_BYTES = 256 * 1024 * 1024,
	PACKET_MAGIC = 0x75d11d57,
};

struct packet_header {
	uint32_t magic;
	uint8_t uuid[16];
	uint32_t checksum;
	uint32_t content_bits;
	uint32_t packet_bits;
};

/* False if no packet starts there. */
static bool read_header(const struct buffer *file, size_t offset, struct packet_header *header)
{
	if (offset + sizeof(*header) > file->length)
		return false;
	memcpy(header, file->bytes + offset, sizeof(*header));
	if (header->magic != __builtin_bswap32(PACKET_MAGIC))
		return header->magic == PACKET_MAGIC;
	header->content_bits = __builtin_bswap32(header->content_bits);
	header->packet_bits = __builtin_bswap32(header->packet_bits);
	return true;
}

static bool is_cut_short(const struct buffer *file)
{
	struct packet_header header;

	for (size_t at = 0; read_header(file, at, &header); at += header.packet_bits / CHAR_BIT)
		if (header.content_bits / CHAR_BIT > file->length - at ||
		    header.packet_bits / CHAR_BIT < sizeof(header))
			return true;
	return false;
}

int metadata_check(const char *path, bool *is_of_user_space, struct error *error)
{
	static const char domain[] = "domain = \"ust\"";
	struct buffer file = { 0 };
	int result = tally_file_read(path, MOST_METADATA_BYTES, &file, error);

	*is_of_user_space =
		memmem(tally_buffer_text(&file), file.length, domain, sizeof(domain) - 1);
	if (!result && !*is_of_user_space && is_cut_short(&file))
		result = FAIL(error, -EBADMSG,
			      "%s is cut short, and no event can be read without it", path);
	tally_buffer_release(&file);
	return result;
}
