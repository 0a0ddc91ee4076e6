/* Byte order marks, UTF-16 and carriage returns. */
#include "import/encoding.h"

#include <string.h>

enum {
	SAMPLE_BYTES = 512,
	HIGH_SURROGATES = 0xd800,
	LOW_SURROGATES = 0xdc00,
	SURROGATE_BITS = 0x3ff,
	REPLACEMENT = 0xfffd,
};

/* Logs are mostly ASCII, which UTF-16 stores as a character beside a zero byte. */
static enum encoding guess_encoding(const char *bytes, size_t length)
{
	size_t pairs = (length < SAMPLE_BYTES ? length : SAMPLE_BYTES) / 2;
	size_t little = 0;
	size_t big = 0;

	for (size_t i = 0; i < pairs; i++) {
		little += bytes[2 * i] && !bytes[2 * i + 1];
		big += !bytes[2 * i] && bytes[2 * i + 1];
	}
	if (2 * little > pairs)
		return ENCODING_UTF16_LITTLE;
	return 2 * big > pairs ? ENCODING_UTF16_BIG : ENCODING_UTF8;
}

size_t decoder_detect(struct decoder *decoder, const char *bytes, size_t length)
{
	static const char *const marks[] = {
		[ENCODING_UTF8] = "\xef\xbb\xbf",
		[ENCODING_UTF16_LITTLE] = "\xff\xfe",
		[ENCODING_UTF16_BIG] = "\xfe\xff",
	};

	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		size_t mark_length = strlen(marks[i]);

		if (length >= mark_length && memcmp(bytes, marks[i], mark_length) == 0) {
			decoder->encoding = (enum encoding)i;
			return mark_length;
		}
	}
	decoder->encoding = guess_encoding(bytes, length);
	return 0;
}

static char *put_utf8(char *out, uint32_t code)
{
	static const uint32_t leads[] = { 0x00, 0xc0, 0xe0, 0xf0 };
	int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*out++ = (char)(leads[followers] | code >> (6 * followers));
	while (followers--)
		*out++ = (char)(0x80 | (code >> (6 * followers) & 0x3f));
	return out;
}

static char *put_unit(struct decoder *decoder, char *out, uint32_t unit)
{
	uint32_t high = decoder->high_surrogate;
	uint32_t range = unit & ~(uint32_t)SURROGATE_BITS;

	decoder->high_surrogate = range == HIGH_SURROGATES ? unit : 0;
	if (high && range == LOW_SURROGATES)
		return put_utf8(out, 0x10000 + ((high & SURROGATE_BITS) << 10) +
					     (unit & SURROGATE_BITS));
	if (high)
		out = put_utf8(out, REPLACEMENT);
	if (range == HIGH_SURROGATES)
		return out;
	return put_utf8(out, range == LOW_SURROGATES ? REPLACEMENT : unit);
}

size_t decoder_from_utf16(struct decoder *decoder, const char *bytes, size_t length, char *out)
{
	const unsigned char *pair = (const unsigned char *)bytes;
	size_t high = decoder->encoding == ENCODING_UTF16_LITTLE;
	char *at = out;

	for (size_t i = 0; i < length / 2; i++, pair += 2)
		at = put_unit(decoder, at, (uint32_t)pair[high] << 8 | pair[1 - high]);
	return (size_t)(at - out);
}

size_t decoder_unify_line_ends(struct decoder *decoder, char *text, size_t length)
{
	const char *end = text + length;
	const char *from = text;
	char *to = text;

	while (from < end) {
		const char *stop;
		size_t count;

		from += decoder->after_return && *from == '\n';
		stop = memchr(from, '\r', (size_t)(end - from));
		count = (size_t)((stop ? stop : end) - from);
		if (to != from)
			memmove(to, from, count);
		to += count;
		from += count;
		decoder->after_return = stop != NULL;
		if (stop) {
			*to++ = '\n';
			from++;
		}
	}
	return (size_t)(to - text);
}
