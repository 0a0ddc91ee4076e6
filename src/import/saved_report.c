/* Checks that a document is a report in a known format, and reads it. */
#include "import/saved_report.h"

#include <errno.h>
#include <jansson.h>

static int check_format(const struct json_document *document, struct error *error)
{
	json_int_t format = json_integer_value(json_object_get(document->root, "format"));
	bool has_kind = json_is_string(json_object_get(document->root, "kind"));

	if (has_kind && format > REPORT_FORMAT)
		return FAIL(error, -EPROTO,
			    "%s is in format %lld, but this walltally reads up to format %d: "
			    "use a newer release",
			    document->name, format, REPORT_FORMAT);
	if (has_kind && format >= 1)
		return 0;
	if (json_document_has(document, "results"))
		return FAIL(error, -EINVAL,
			    "%s looks like hyperfine's JSON, which only compare and merge read",
			    document->name);
	return FAIL(error, -EINVAL,
		    "%s is not a walltally report, which has a \"format\" number and a \"kind\"",
		    document->name);
}

int saved_report_read(const struct json_document *document, struct report *report,
		      struct error *error)
{
	int result = check_format(document, error);

	tally_value_clear(&tally_report_type, report);
	if (result)
		return result;
	return json_document_read(document, &tally_report_type, report, &report->arena, error);
}

int saved_report_open(const char *path, struct report *report, struct error *error)
{
	struct json_document document;
	int result = json_document_open(path, &document, error);

	tally_value_clear(&tally_report_type, report);
	if (result)
		return result;
	result = saved_report_read(&document, report, error);
	json_document_close(&document);
	return result;
}
