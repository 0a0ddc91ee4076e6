/* Groups files by stem, and sums up each group's samples, round by round and pooled. */
#include "import/samples/series.h"

#include "base/names.h"
#include "base/text.h"

#include <errno.h>
#include <sys/stat.h>

struct sample_file {
	const char *path;
	const char *folder;
	size_t series;
	struct stat status; /* zeroed if it is not a regular file */
};

struct gathering {
	LIST(struct sample_file) files;
	struct names stems;
	const struct sample_format *format;
	sample_list samples;
	struct report *report;
	struct error *error;
};

/* "gc" for "gc.txt" and for "gc.txt.gz". A number after a dot, as in "p99.5", is no extension. */
static size_t stem_length(const char *name)
{
	size_t length = strlen(name);
	const char *dot;

	if (length > strlen(".gz") && tally_ends_with(name, ".gz"))
		length -= strlen(".gz");
	dot = memrchr(name, '.', length);
	if (!dot || dot == name || dot + 1 + strspn(dot + 1, "0123456789") == name + length)
		return length;
	return (size_t)(dot - name);
}

static void add_file(struct gathering *gathering, const char *path)
{
	struct sample_file *file = LIST_ADD(&gathering->files);
	const char *slash = strrchr(path, '/');
	const char *name = slash ? slash + 1 : path;

	if (strcmp(path, "-") == 0)
		name = "stdin";
	else if (stat(path, &file->status) != 0 || !S_ISREG(file->status.st_mode))
		file->status = (struct stat){ 0 };
	file->path = path;
	file->folder = slash ? tally_arena_copy_bytes(&gathering->report->arena, path,
						      (size_t)(slash - path))
			     : ".";
	file->series = (size_t)tally_names_add(&gathering->stems, name, stem_length(name));
}

static bool is_same_file(const struct sample_file *a, const struct sample_file *b)
{
	return a->status.st_ino && a->status.st_ino == b->status.st_ino &&
	       a->status.st_dev == b->status.st_dev;
}

/* A file given twice would pass for two rounds that agree. */
static int check_new_round(const struct gathering *gathering, const struct sample_file *file)
{
	for (const struct sample_file *other = gathering->files.items; other < file; other++)
		if (other->series == file->series &&
		    (is_same_file(other, file) || strcmp(other->folder, file->folder) == 0))
			return FAIL(gathering->error, -EINVAL,
				    "%s and %s would be the same round of one series: give each "
				    "file once, and rounds in folders of their own",
				    other->path, file->path);
	return 0;
}

static int read_file(struct gathering *gathering, const struct sample_file *file)
{
	struct lines lines;
	int result = check_new_round(gathering, file);
	int closed;

	if (!result)
		result = lines_open(&lines, file->path, gathering->error);
	if (result)
		return result;
	result = samples_read(&lines, gathering->format, &gathering->samples, gathering->report,
			      gathering->error);
	closed = lines_close(&lines, gathering->error);
	return closed ? closed : result;
}

static void find_tails(struct gathering *gathering, struct latency_series *series,
		       double percentile)
{
	int64_t *samples = gathering->samples.items;

	if (series->rounds.count > 1) {
		LIST_EACH(round, &series->rounds) {
			round->tail_mean_ns =
				tally_tail_mean(samples, (size_t)round->count, percentile);
			samples += round->count;
		}
	}
	tally_latency_of_samples(&gathering->report->arena, series, gathering->samples.items,
				 gathering->samples.count, percentile);
	if (series->rounds.count == 1)
		series->rounds.items->tail_mean_ns = series->distribution.tail_mean_ns;
}

static int read_series(struct gathering *gathering, size_t index, struct tail_choice choice)
{
	struct arena *arena = &gathering->report->arena;
	struct latency_series *series = tally_value_add(arena, &tally_latency_series_type,
							&gathering->report->latencies.latency);

	series->name = tally_arena_copy(arena, gathering->stems.texts.items[index]);
	gathering->samples.count = 0;
	LIST_EACH(file, &gathering->files) {
		size_t before = gathering->samples.count;
		int result;

		if (file->series != index)
			continue;
		result = read_file(gathering, file);
		if (result)
			return result;
		*LIST_ADD_IN(arena, &series->rounds) = (struct latency_round){
			file->folder, (int64_t)(gathering->samples.count - before), UNKNOWN
		};
	}
	find_tails(gathering, series, choice.percentile(choice.context, series->name));
	return 0;
}

int series_read_files(const char *const *paths, size_t count, const struct sample_format *format,
		      struct tail_choice choice, struct report *report, struct error *error)
{
	struct gathering gathering = { .format = format, .report = report, .error = error };
	int result = 0;

	for (size_t i = 0; i < count; i++)
		add_file(&gathering, paths[i]);
	for (size_t i = 0; !result && i < gathering.stems.texts.count; i++)
		result = read_series(&gathering, i, choice);
	LIST_RELEASE(&gathering.files);
	LIST_RELEASE(&gathering.samples);
	tally_names_release(&gathering.stems);
	return result;
}
