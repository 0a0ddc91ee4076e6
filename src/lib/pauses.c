/* Keeps the net time of pauses, their list for the command, and the clock that runs in them. */
#include "lib/pauses.h"

#include "lib/spans.h"
#include "lib/timer.h"
#include "lib/watch.h"
#include "os/clock.h"

#define OPEN_BITS 10
#define OPEN_MASK ((UINT64_C(1) << OPEN_BITS) - 1)

/*
 * One word, so that it can be read at any instant without a lock. The low bits count the open
 * pauses. The rest is the paused time, less the time now while any is open, and may wrap.
 */
static uint64_t paused;

static uint64_t awake_shifted(void)
{
	return (uint64_t)(monotonic_ns() - tally_halted_ns()) << OPEN_BITS;
}

int64_t tally_paused_ns(void)
{
	uint64_t word = ACQUIRE(paused);

	if (word & OPEN_MASK)
		word += awake_shifted();
	return greatest((int64_t)word >> OPEN_BITS, 0);
}

void tally_pauses_forget(void)
{
	paused = 0;
}

void tally_pause_enter(struct thread_state *thread, struct cell *cell)
{
	uint64_t word = PEEK(paused);

	if (!is_counted(COUNTS_PAUSES))
		tally_start_counting(COUNTS_PAUSES);
	POKE(cell->pause.stopped_ns, 0);
	POKE(cell->pause.releasing_ns, 0);
	tally_active_note_pause(&thread->clock, 1);
	while (!REPLACE(paused, &word, word + 1 - (word & OPEN_MASK ? 0 : awake_shifted())))
		continue;
}

void tally_pause_thread_leaves(struct thread_state *thread)
{
	tally_active_note_pause(&thread->clock, -1);
}

void tally_pause_world_resumes(int64_t start_ns)
{
	uint64_t word = PEEK(paused);

	if (timer_elapsed(start_ns, timer_ns()) >= SHORTEST_GAP_NS)
		tally_watch_await(monotonic_ns());
	while (!REPLACE(paused, &word, word - 1 + ((word & OPEN_MASK) > 1 ? 0 : awake_shifted())))
		continue;
}

/* The cell of an open pause. NULL for one inside itself, whose marks add nothing. */
static struct cell *open_pause(tally_span pause)
{
	struct cell *cell = tally_span_cell(pause);

	if (!cell || span_token(pause) & TOKEN_REPEAT)
		return NULL;
	if (cell->node->shared.kind == NODE_PAUSE &&
	    PEEK(cell->shared.open_ns) == span_start_ns(pause))
		return cell;
	tally_note_misuse(MISUSE_BAD_VALUE);
	return NULL;
}

void tally_pause_stopped(tally_span pause)
{
	struct cell *cell = open_pause(pause);

	if (cell)
		POKE(cell->pause.stopped_ns, greatest(timer_ns(), span_start_ns(pause)));
}

void tally_pause_releasing(tally_span pause)
{
	struct cell *cell = open_pause(pause);

	if (cell)
		POKE(cell->pause.releasing_ns, timer_ns());
}

static void record_under(struct thread_state *thread, struct node *parent, enum node_kind kind,
			 uint64_t wall_ns)
{
	struct cell *cell = find_cell(thread, cell_key(inner_key_of(parent), kind, 0));

	if (!cell)
		cell = tally_thread_cell(thread, tally_node_child(parent, kind, 0, NULL));
	if (cell)
		cell_record(cell, wall_ns, 0);
}

static void list_pause(int64_t end_ns, uint64_t gross_ns)
{
	SHIELDED;
	struct channel_header *header = tally_library.region.header;
	uint64_t index = ADD_SHARED(header->pauses.count, 1);
	struct channel_pause *block;

	ADD_SHARED(header->pauses.total_ns, gross_ns);
	if (index >= CHANNEL_MOST_PAUSES)
		return;
	block = tally_region_provide(&tally_library.region,
				     &header->pause_blocks[index / PAUSES_PER_BLOCK],
				     PAUSES_PER_BLOCK * sizeof(*block));
	if (!block)
		return;
	POKE(block[index % PAUSES_PER_BLOCK].start_ns, end_ns - (int64_t)gross_ns);
	PUBLISH(block[index % PAUSES_PER_BLOCK].end_ns, end_ns);
}

void tally_pause_record(struct thread_state *thread, struct node *node, uint64_t gross_ns,
			int64_t end_ns, struct pause_marks marks)
{
	int64_t net_end_ns = marks.releasing_ns ? least(marks.releasing_ns, end_ns) : end_ns;

	if (marks.stopped_ns)
		record_under(thread, node, NODE_NET, timer_elapsed(marks.stopped_ns, net_end_ns));
	if (node->in_pause)
		return;
	record_under(thread, NULL, NODE_PAUSES, gross_ns);
	list_pause(tally_timer_to_monotonic(end_ns), gross_ns);
}
