/* Tells hyperfine's JSON from a report by their keys. */
#include "import/saved_results.h"

#include "import/hyperfine.h"

int saved_results_read(const struct json_document *document, struct report *report,
		       struct error *error)
{
	if (json_document_has(document, "results") && !json_document_has(document, "format"))
		return hyperfine_read(document, report, error);
	return saved_report_read(document, report, error);
}

int saved_results_open(const char *path, struct report *report, struct error *error)
{
	struct json_document document;
	int result = json_document_open(path, &document, error);

	tally_value_clear(&tally_report_type, report);
	if (result)
		return result;
	result = saved_results_read(&document, report, error);
	json_document_close(&document);
	return result;
}
