/* Polls the threads that the records have left behind. */
#include "collect/sources/switches/lingerers.h"

#include "collect/procfs.h"

struct lingerer {
	int32_t tid;
	int64_t birth_ticks;
	bool gone;
};

static bool is_there(int32_t tid, struct task_stat *stat)
{
	return proc_read_stat(tid, stat) && stat->state != 'Z' && stat->state != 'X';
}

bool thread_is_there(int32_t tid)
{
	struct task_stat stat;

	return is_there(tid, &stat);
}

bool lingerers_add(struct lingerers *lingerers, struct departure thread)
{
	struct task_stat stat;

	if (!is_there(thread.tid, &stat))
		return false;
	/* A leader's id lives on in a thread that called exec, whose own records go on. */
	if (!stat.exiting && thread.has_siblings)
		return false;
	*LIST_ADD(&lingerers->all) = (struct lingerer){ thread.tid, stat.birth_ticks, false };
	lingerers->any_hidden |= !stat.exiting;
	return true;
}

bool lingerers_poll(struct lingerers *lingerers, struct decoder *decoder, int64_t now_ns)
{
	for (size_t i = lingerers->first_living; i < lingerers->all.count; i++) {
		struct lingerer *lingerer = &lingerers->all.items[i];
		struct task_stat stat;

		if (!lingerer->gone) {
			counters_record(decoder->recording, lingerer->tid);
			lingerer->gone = !is_there(lingerer->tid, &stat) ||
					 stat.birth_ticks != lingerer->birth_ticks;
			if (lingerer->gone)
				decoder_bury(decoder, lingerer->tid, now_ns);
		}
		if (lingerer->gone && i == lingerers->first_living)
			lingerers->first_living++;
	}
	return lingerers->first_living < lingerers->all.count;
}

void lingerers_release(struct lingerers *lingerers)
{
	LIST_RELEASE(&lingerers->all);
	*lingerers = (struct lingerers){ 0 };
}
