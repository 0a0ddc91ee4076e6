/*
 * The order of rotated pieces is found from their first lines, since names wrap around and copying
 * changes file times. After each piece comes the one that continues its run most closely; if none
 * does, the earliest that is left begins a new run.
 */
#include "import/gc/files.h"

#include "base/format.h"
#include "base/memory.h"
#include "import/gc/reader.h"
#include "import/scan.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Threads write lines a little out of order. */
#define DISORDER_NS (5 * MILLISECOND)

struct piece {
	const char *path;
	struct stat status;
	struct piece_start start;
	struct lines lines;
	bool is_open; /* a pipe cannot be opened twice, so it stays open */
	bool is_done;
};

struct set {
	struct piece *pieces;
	size_t count;
	struct gc_reader reader;
};

static bool is_repeat(const struct set *set, const struct piece *piece)
{
	for (const struct piece *other = set->pieces; other < piece; other++)
		if (strcmp(other->path, piece->path) == 0 ||
		    (piece->status.st_ino && other->status.st_ino == piece->status.st_ino &&
		     other->status.st_dev == piece->status.st_dev))
			return true;
	return false;
}

static int look_into(struct set *set, struct piece *piece, struct error *error)
{
	int result;

	if (strcmp(piece->path, "-") == 0 || stat(piece->path, &piece->status) != 0)
		piece->status = (struct stat){ 0 };
	if (is_repeat(set, piece)) {
		piece->is_done = true;
		tally_warn(set->reader.recorder.report, "repeated_file",
			   "%s was given twice, and is read once.", piece->path);
		return 0;
	}
	result = lines_open(&piece->lines, piece->path, error);
	if (result)
		return result;
	piece->start = gc_piece_start(&piece->lines);
	piece->is_open = !S_ISREG(piece->status.st_mode);
	if (!piece->is_open)
		lines_close(&piece->lines, NULL);
	return 0;
}

/* "gc.log" for gc.log.3.gz */
static struct line stem_of(const struct piece *piece)
{
	struct line stem = text_of(piece->path);
	struct line unnumbered;

	stem.end -= ends(stem, ".gz") ? strlen(".gz") : 0;
	for (unnumbered = stem; !is_empty(unnumbered) && is_digit(unnumbered.end[-1]);)
		unnumbered.end--;
	if (ends(unnumbered, "."))
		stem.end = unnumbered.end - 1;
	return stem;
}

static bool is_earlier(const struct piece *a, const struct piece *b)
{
	const struct position *left = &a->start.position;
	const struct position *right = &b->start.position;

	if (left->unix_ns != UNKNOWN && right->unix_ns != UNKNOWN &&
	    left->unix_ns != right->unix_ns)
		return left->unix_ns < right->unix_ns;
	if (left->at_start || right->at_start)
		return left->at_start && !right->at_start;
	if (left->time_ns != right->time_ns)
		return (uint64_t)left->time_ns < (uint64_t)right->time_ns; /* UNKNOWN comes last */
	return (uint64_t)a->start.greatest_id < (uint64_t)b->start.greatest_id;
}

static bool continues(const struct piece *piece, const struct run *run)
{
	const struct piece_start *start = &piece->start;

	if (start->position.at_start)
		return false;
	if (start->position.time_ns != UNKNOWN &&
	    start->position.time_ns + DISORDER_NS < run->last_ns)
		return false;
	return start->greatest_id == UNKNOWN || start->greatest_id >= run->highest_id ||
	       start->greatest_id == run->cycle_id;
}

static bool skips_collections(const struct piece *piece, const struct run *run)
{
	return run->highest_id != UNKNOWN && piece->start.least_id > run->highest_id + 1;
}

static bool has_unread_start(const struct set *set, struct line stem)
{
	for (const struct piece *piece = set->pieces; piece < set->pieces + set->count; piece++)
		if (!piece->is_done && piece->start.position.at_start &&
		    same_text(stem_of(piece), stem))
			return true;
	return false;
}

/* A piece beyond a gap must be of the same name, and have no other run that it could belong to. */
static struct piece *continuation_of(const struct set *set, const struct piece *last,
				     const struct run *run)
{
	struct piece *best[2] = { NULL, NULL }; /* among the others, and among its namesakes */
	bool may_skip = !has_unread_start(set, stem_of(last));

	for (struct piece *piece = set->pieces; piece < set->pieces + set->count; piece++) {
		bool is_namesake = same_text(stem_of(piece), stem_of(last));

		if (piece->is_done || !continues(piece, run) ||
		    (skips_collections(piece, run) && !(is_namesake && may_skip)))
			continue;
		if (!best[is_namesake] || is_earlier(piece, best[is_namesake]))
			best[is_namesake] = piece;
	}
	return best[true] ? best[true] : best[false];
}

static struct piece *earliest_left(const struct set *set)
{
	struct piece *best = NULL;

	for (struct piece *piece = set->pieces; piece < set->pieces + set->count; piece++)
		if (!piece->is_done && (!best || is_earlier(piece, best)))
			best = piece;
	return best;
}

static void note_gap(struct report *report, const struct piece *next, struct run *run)
{
	if (next->start.position.time_ns != UNKNOWN && run->last_ns != UNKNOWN)
		add_to(&run->missing_ns, greatest(next->start.position.time_ns - run->last_ns, 0));
	tally_warn(report, "missing_piece",
		   "Collections %s to %s are missing before %s; their time is left out.",
		   tally_count(run->highest_id + 1).text,
		   tally_count(next->start.least_id - 1).text, next->path);
}

static struct piece *piece_after(struct set *set, const struct piece *last)
{
	struct run *run = gc_reader_run(&set->reader);
	struct piece *next = run ? continuation_of(set, last, run) : NULL;

	if (!next) {
		gc_reader_end_runs(&set->reader);
		return earliest_left(set);
	}
	if (skips_collections(next, run))
		note_gap(set->reader.recorder.report, next, run);
	return next;
}

/* Among the pieces of one log, one may hold nothing but the program's own output. */
static bool has_namesake(const struct set *set, const struct piece *piece)
{
	for (const struct piece *other = set->pieces; other < set->pieces + set->count; other++)
		if (other != piece && same_text(stem_of(other), stem_of(piece)))
			return true;
	return false;
}

static int read_pieces(struct set *set, struct error *error)
{
	for (struct piece *piece = earliest_left(set); piece; piece = piece_after(set, piece)) {
		int result = piece->is_open ? 0 : lines_open(&piece->lines, piece->path, error);

		if (result)
			return result;
		piece->is_open = false;
		piece->is_done = true;
		result = gc_reader_read(&set->reader, &piece->lines, error);
		if (result && (set->reader.has_seen_jdk8 || !has_namesake(set, piece)))
			return result;
	}
	return 0;
}

static int check_for_events(const struct set *set, const struct report *report, struct error *error)
{
	const struct gc *gc = report->gc;
	int result;

	if (gc->pauses.count || gc->safepoints || report->phases.count ||
	    (gc->collections && gc->heap))
		return 0;
	result = gc_reader_refuse(
		&set->reader, set->count == 1 ? set->reader.recorder.source : "these files", error);
	if (!gc->lines || !gc->lines->first_not_understood.count)
		return result;
	return FAIL(error, result, "%s; line %s is the first of %s that could not be understood",
		    error->message, tally_count(gc->lines->first_not_understood.items->number).text,
		    tally_count(gc->lines->not_understood).text);
}

int gc_files_read(const char *const *paths, size_t count, double percentile, struct report *report,
		  struct error *error)
{
	struct set set = { .pieces = tally_allocate(count, sizeof(*set.pieces)), .count = count };
	int result = 0;

	gc_reader_init(&set.reader, report, percentile);
	for (size_t i = 0; i < count && !result; i++) {
		set.pieces[i].path = paths[i];
		result = look_into(&set, &set.pieces[i], error);
	}
	if (!result)
		result = read_pieces(&set, error);
	gc_reader_finish(&set.reader);
	if (!result)
		result = check_for_events(&set, report, error);
	for (size_t i = 0; i < count; i++)
		if (set.pieces[i].is_open)
			lines_close(&set.pieces[i].lines, NULL);
	free(set.pieces);
	return result;
}
