/* record COLLECTOR FILE COMMAND... runs it as `walltally run` does, and keeps the recording. */
#include "recording_text.h"

#include "collect/meter.h"

#include <string.h>

enum {
	STATUS_USAGE = 2,
	STATUS_CANNOT_MEASURE = 125,
	BUFFER_BYTES = 32 << 20, /* so that nothing is written while the command runs */
};

static int run(const struct meter_settings *settings, const char *const *arguments)
{
	const struct command command = {
		.arguments = arguments,
		.streams = { STREAM_INHERITED, STREAM_INHERITED, STREAM_INHERITED },
	};
	struct report report;
	struct meter *meter;
	struct error error;
	int status = -1;

	tally_report_init(&report, "run");
	if (meter_open(settings, &meter, &error) == 0) {
		if (meter_run(meter, &command, &report, &error) == 0)
			status = (int)report.outcome->exit_status;
		meter_close(meter);
	}
	tally_report_release(&report);
	if (status < 0)
		fprintf(stderr, "record: %s\n", error.message);
	return status < 0 ? STATUS_CANNOT_MEASURE : status;
}

int main(int count, const char **arguments)
{
	static char buffer[BUFFER_BYTES];
	struct recording_file text = { 0 };
	struct meter_settings settings = { .runs_once = true,
					   .copy = &(struct recording){ recording_write, &text } };
	int status;

	while (count > 3 && collector_names[settings.collector] &&
	       strcmp(collector_names[settings.collector], arguments[1]) != 0)
		settings.collector++;
	if (count <= 3 || !collector_names[settings.collector]) {
		fprintf(stderr, "Usage: record COLLECTOR FILE COMMAND...\n");
		return STATUS_USAGE;
	}
	text.file = fopen(arguments[2], "we");
	if (!text.file) {
		perror(arguments[2]);
		return STATUS_CANNOT_MEASURE;
	}
	setvbuf(text.file, buffer, _IOFBF, sizeof(buffer));
	status = run(&settings, arguments + 3);
	return fclose(text.file) == 0 ? status : STATUS_CANNOT_MEASURE;
}
