/* walltally report: shows a saved report again. */
#include "cli/output.h"
#include "import/saved_report.h"

#include <unistd.h>

static const struct output defaults = { .stream = STDOUT_FILENO };

static const struct option_group groups[] = {
	{ "What to show", output_tree_options, 0 },
	{ NULL, output_explain_options, 0 },
	{ "Where to write it", output_text_options, 0 },
	{ NULL, output_file_options, 0 },
	{ NULL, output_timeline_options, 0 },
	{ 0 },
};

static const struct example examples[] = {
	{ "See a run that CI saved", "walltally report run.json" },
	{ "Look closer, without running it again",
	  "walltally report --threads --explain run.json" },
	{ 0 },
};

static int show_report(void *settings, const word_list *operands)
{
	const struct output *output = settings;
	struct report report;
	struct error error;
	int result;

	if (operands->count != 1)
		return complain_of_usage("report", "give one report to show");
	result = saved_report_open(operands->items[0], &report, &error);
	if (!result)
		result = output_deliver(output, &report, &error);
	tally_report_release(&report);
	return result ? complain(STATUS_FAILURE, "%s", error.message) : STATUS_SUCCESS;
}

const struct verb report_verb = {
	.name = "report",
	.operands = "FILE.json",
	.summary = "Show a saved report again",
	.description =
		"Prints a report that any verb saved with --json, or that the library wrote. "
		"The file - is standard input.",
	.groups = groups,
	.examples = examples,
	.defaults = &defaults,
	.settings_size = sizeof(defaults),
	.run = show_report,
};
