/* The reader of saved reports, and every view of what it read. */
#include "import/saved_report.h"
#include "cli/exports.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

#define NOWHERE "/dev/null"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void draw_every_view(const struct report *report)
{
	const struct output outputs[] = {
		{ .text_path = NOWHERE, .html_path = NOWHERE, .trace_events_path = NOWHERE },
		{ .text_path = NOWHERE, .view = { .tree = true } },
		{ .text_path = NOWHERE, .view = { .threads = true, .explain = true } },
	};
	struct exports exports;
	struct error error;

	for (size_t i = 0; i < COUNT_OF(outputs); i++)
		output_deliver(&outputs[i], report, &error);
	for (size_t form = 0; form < EXPORT_FORMS; form++)
		exports.paths[form] = NOWHERE;
	exports_deliver(&exports, report, &error);
}

/* Release the report whether or not this succeeds. */
static bool parse(const char *bytes, size_t length, struct report *report)
{
	struct json_document document;
	struct error error;
	int result;

	tally_report_init(report, NULL);
	if (json_document_parse("input", bytes, length, &document, &error))
		return false;
	result = saved_report_read(&document, report, &error);
	json_document_close(&document);
	return result == 0;
}

/* What was read can be saved, opened and saved again with no change. */
static void check_round_trip(const struct report *report)
{
	struct buffer first = { 0 };
	struct buffer second = { 0 };
	struct report again;

	tally_json_report(&first, report);
	if (!parse(first.bytes, first.length, &again))
		abort();
	tally_json_report(&second, &again);
	if (strcmp(first.bytes, second.bytes) != 0)
		abort();
	tally_report_release(&again);
	tally_buffer_release(&first);
	tally_buffer_release(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct report report;

	if (parse((const char *)bytes, length, &report)) {
		check_round_trip(&report);
		draw_every_view(&report);
	}
	tally_report_release(&report);
	return 0;
}
