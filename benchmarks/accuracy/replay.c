/*
 * Usage: replay [--without RULE]... <RECORDINGS, or replay --rules
 * Accounts for each recording again, and prints its figures as a line of JSON.
 */
#include "recording_text.h"

#include "account/account.h"

#include <inttypes.h>
#include <string.h>

struct replay {
	struct account_settings settings;
	struct account *account;
};

static void print_figures(struct account *account)
{
	struct report report;
	const struct ledger *time;

	tally_report_init(&report, "run");
	time = report.time = tally_value_new(&report.arena, &tally_ledger_type);
	account_report(account, &report);
	printf("{\"wall_ns\": %" PRId64 ", \"active_ns\": %" PRId64 ", \"active_low_ns\": %" PRId64
	       ", \"active_high_ns\": %" PRId64 ", \"cpu_ns\": %" PRId64 "}\n",
	       time->wall_ns, time->active_ns, time->active_low_ns, time->active_high_ns,
	       time->cpu_ns);
	tally_report_release(&report);
}

static void receive(void *context, const struct observation *observation)
{
	struct replay *replay = context;

	if (observation->kind == OBSERVED_START)
		replay->account = account_open(&replay->settings);
	if (!replay->account)
		return;
	account_receive(replay->account, observation);
	if (observation->kind != OBSERVED_END)
		return;
	print_figures(replay->account);
	account_close(replay->account);
	replay->account = NULL;
}

static bool leave_out(const char *name, rule_set *without)
{
	for (enum rule rule = 0; rule < RULES; rule++) {
		if (strcmp(name, rule_names[rule]) == 0) {
			*without |= rule_set_of(rule);
			return true;
		}
	}
	return false;
}

int main(int count, char **arguments)
{
	struct recording_file text = { .file = stdin };
	struct replay replay = { 0 };

	if (count == 2 && strcmp(arguments[1], "--rules") == 0) {
		for (enum rule rule = 0; rule < RULES; rule++)
			puts(rule_names[rule]);
		return 0;
	}
	for (int i = 1; i < count; i += 2) {
		if (i + 1 == count || strcmp(arguments[i], "--without") != 0 ||
		    !leave_out(arguments[i + 1], &replay.settings.without)) {
			fprintf(stderr, "Usage: replay [--without RULE]..., or replay --rules\n");
			return 2;
		}
	}
	if (recording_read(&text, &(struct recording){ receive, &replay }) && !replay.account)
		return 0;
	fprintf(stderr, "replay: the input is not a series of whole recordings\n");
	return 1;
}
