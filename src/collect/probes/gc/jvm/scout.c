/* Waits for JVMs to arrive, and steps each one's follower as often as that asks. */
#include "collect/probes/gc/jvm/scout.h"

#include "collect/probes/gc/jvm/arrivals.h"
#include "collect/probes/gc/jvm/follower.h"
#include "os/clock.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define PATIENCE_NS SECOND

static struct {
	const char *folder; /* NULL unless the thread runs */
	pthread_t thread;
	int stop;
	LIST(struct jvm_follower) jvms;
} scout;

static void welcome(__attribute__((unused)) void *context, pid_t pid, const char *path)
{
	struct jvm_follower arrival;

	LIST_EACH(jvm, &scout.jvms)
		if (jvm->pid == pid)
			return;
	if (jvm_follower_open(&arrival, pid, path, scout.folder))
		*LIST_ADD(&scout.jvms) = arrival;
}

static void ignore(void *context, pid_t pid, const char *path)
{
	(void)context, (void)pid, (void)path;
}

/* Returns how soon to do so again, or UNKNOWN. */
static int64_t step_all(void)
{
	int64_t soonest_ns = UNKNOWN;

	LIST_EACH(jvm, &scout.jvms) {
		int64_t period_ns = jvm_follower_step(jvm);

		if (period_ns != UNKNOWN && (soonest_ns == UNKNOWN || period_ns < soonest_ns))
			soonest_ns = period_ns;
	}
	return soonest_ns;
}

/* It inherits the main thread's mask, and so takes none of the signals that are awaited. */
static void *keep_watch(__attribute__((unused)) void *context)
{
	struct pollfd watched[] = { { .fd = scout.stop, .events = POLLIN },
				    { .fd = arrivals_descriptor(), .events = POLLIN } };

	while (!watched[0].revents) {
		int64_t period_ns;

		arrivals_read(welcome, NULL);
		period_ns = step_all();
		poll(watched, COUNT_OF(watched),
		     period_ns == UNKNOWN ? -1 : (int)(period_ns / MILLISECOND));
	}
	return NULL;
}

void scout_start(const char *folder)
{
	scout_finish(); /* if the last command could not be started */
	if (arrivals_descriptor() < 0)
		return;
	arrivals_read(ignore, NULL); /* those of hooks */
	scout.stop = eventfd(0, EFD_CLOEXEC);
	if (scout.stop < 0)
		return;
	scout.folder = folder;
	if (pthread_create(&scout.thread, NULL, keep_watch, NULL) != 0) {
		scout.folder = NULL;
		close(scout.stop);
	}
}

/* A JVM that outlives the run is not left in the middle of attaching. */
static void settle(struct jvm_follower *jvm, int64_t deadline_ns)
{
	const struct timespec pause = timespec_of(MILLISECOND);

	do
		jvm_follower_step(jvm);
	while ((jvm->stage == JVM_ATTACHING || jvm->stage == JVM_ASKED) &&
	       monotonic_ns() < deadline_ns && nanosleep(&pause, NULL) == 0);
}

int64_t scout_finish(void)
{
	int64_t deadline_ns = monotonic_ns() + PATIENCE_NS;
	int64_t count = 0;

	if (!scout.folder)
		return 0;
	eventfd_write(scout.stop, 1);
	pthread_join(scout.thread, NULL);
	close(scout.stop);
	LIST_EACH(jvm, &scout.jvms) {
		settle(jvm, deadline_ns);
		count += jvm_follower_close(jvm);
	}
	LIST_RELEASE(&scout.jvms);
	scout.folder = NULL;
	return count;
}
