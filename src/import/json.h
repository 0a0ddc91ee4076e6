/* Reads JSON into the structs that model/type.h describes. */
#pragma once

#include "base/error.h"
#include "model/type.h"

/* A parsed document. */
struct json_document {
	struct json_t *root;
	const char *name; /* for messages */
};

/*
 * Parses a file, or standard input for "-", which may be gzipped. json_text.h has the limits.
 * Close the document if this succeeds.
 */
int json_document_open(const char *path, struct json_document *document, struct error *error);
int json_document_parse(const char *name, const char *bytes, size_t length,
			struct json_document *document, struct error *error);
void json_document_close(struct json_document *document);

bool json_document_has(const struct json_document *document, const char *key);

/*
 * Fills a cleared value. Keys that the type lacks are ignored, and what the document lacks stays
 * unknown. A value of the wrong type is an error that names its place.
 */
int json_document_read(const struct json_document *document, const struct type *type, void *value,
		       struct arena *arena, struct error *error);
