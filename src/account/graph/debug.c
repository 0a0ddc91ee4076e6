#include "account/graph/work.h"
#include <stdio.h>
#include <stdlib.h>
void debug_dump(struct history *history);
void debug_dump(struct history *history)
{
	const char *e = getenv("T_debug");
	if (!e) return;
	int level = atoi(e);
	int64_t t0 = history->start_ns;
	LIST_EACH(each, &history->threads) {
		struct thread_history *t = *each;
		int n[6][WAIT_REASONS] = {0}; int64_t len[6][WAIT_REASONS] = {0}; int el = 0;
		LIST_EACH(s, &t->sleeps) if (is_over(s) && !s->is_birth) { n[s->ending][s->call.reason]++; len[s->ending][s->call.reason] += s->woken_ns - s->began_ns; el += !!(s->elastic & 2);}
		if (level >= 1) {
		fprintf(stderr, "#%d %s w=%.1f turns=%zu el=%d", t->number, t->task->name, (double)work_in_all(t) / 1e6, t->turns.count, el);
		for (int a = 0; a < 6; a++) for (int r = 0; r < WAIT_REASONS; r++) if (n[a][r]) fprintf(stderr, " %c/%s:%d=%.1f", "?TDOHN"[a], tally_wait_reasons[r], n[a][r], (double)len[a][r] / 1e6);
		fprintf(stderr, "\n"); }
		if (level >= 2) LIST_EACH(s, &t->sleeps) if (is_over(s))
			fprintf(stderr, "   @%.3f #%d slept %.3f q %.3f %c/%s%s by #%d@%.3f obj %lx to %.1f burst %.3f el%d rep%d\n", (double)(s->start_ns - t0) / 1e6, t->number, (double)(s->woken_ns - s->start_ns) / 1e6, (double)(s->resumed_ns - s->woken_ns) / 1e6, "?TDOHN"[s->ending], tally_wait_reasons[s->call.reason], s->call_is_seen ? "*" : "", s->waker ? s->waker->number : -1, s->waker ? (double)(s->waker_ns - t0) / 1e6 : 0, s->call.object & 0xffff, (double)s->call.timeout_ns / 1e6, (double)burst_after(t, s) / 1e6, s->elastic, s->replaced);
	}
}
