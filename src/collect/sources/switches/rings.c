/* Opens perf events, maps their rings, and merges what they hold. */
#include "collect/sources/switches/rings.h"

#include "os/cpus.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
	RING_BYTES = 512 << 10, /* what every user may lock for each CPU */
	ALL_RINGS_BYTES = 16 << 20,
	LARGEST_RECORD = 512, /* of the kinds that we ask for */
};

struct ring {
	int descriptor;
	int32_t cpu;
	struct perf_event_mmap_page *control;
	const char *data;
	size_t size;
	uint64_t head;
	uint64_t tail;
	bool overflowed;
	struct record next; /* its header is NULL if there is none */
	uint64_t unwrapped[LARGEST_RECORD / sizeof(uint64_t)];
};

static struct perf_event_attr attributes_for(uint32_t type, uint64_t config)
{
	return (struct perf_event_attr){
		.type = type,
		.size = sizeof(struct perf_event_attr),
		.config = config,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};
}

static int open_event(struct perf_event_attr *attributes, pid_t pid, int cpu)
{
	return (int)syscall(SYS_perf_event_open, attributes, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static size_t page_bytes(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

static int open_ring(struct rings *rings, bool whole_machine, int cpu, size_t size)
{
	struct perf_event_attr attributes = attributes_for(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
	struct ring ring = { .cpu = cpu, .size = size };

	attributes.context_switch = attributes.task = attributes.comm = attributes.comm_exec = 1;
	attributes.inherit = attributes.exclude_kernel = attributes.exclude_hv = !whole_machine;
	attributes.watermark = 1;
	attributes.wakeup_watermark = (uint32_t)size / 4;
	ring.descriptor = open_event(&attributes, whole_machine ? -1 : 0, cpu);
	if (ring.descriptor < 0)
		return negated_errno(errno);
	ring.control = mmap(NULL, page_bytes() + size, PROT_READ | PROT_WRITE, MAP_SHARED,
			    ring.descriptor, 0);
	if (ring.control == MAP_FAILED) {
		close(ring.descriptor);
		return -ENOMEM;
	}
	ring.data = (const char *)ring.control + page_bytes();
	*LIST_ADD(&rings->all) = ring;
	*LIST_ADD(&rings->alarms) = (struct pollfd){ .fd = ring.descriptor, .events = POLLIN };
	return 0;
}

static int open_all(struct rings *rings, bool whole_machine, const cpu_set_t *cpus, size_t size)
{
	int result = 0;

	for (int cpu = 0; cpu < CPU_SETSIZE && !result; cpu++)
		if (CPU_ISSET((size_t)cpu, cpus))
			result = open_ring(rings, whole_machine, cpu, size);
	if (result)
		rings_close(rings);
	return result;
}

int rings_open(struct rings *rings, bool whole_machine, struct error *error)
{
	size_t size = whole_machine ? 2 * RING_BYTES : RING_BYTES;
	cpu_set_t cpus;
	int result;

	tally_cpus_online(&cpus);
	while (size > 8 * page_bytes() && size * (size_t)CPU_COUNT(&cpus) > ALL_RINGS_BYTES)
		size /= 2;
	/* Other runs of the same user draw on the same allowance of locked memory. */
	while ((result = open_all(rings, whole_machine, &cpus, size)) == -ENOMEM &&
	       size > 2 * page_bytes())
		size /= 2;
	if (result == -ENOMEM)
		return FAIL(error, result,
			    "no locked memory is left for its rings: raise 'ulimit -l'");
	return result ? FAIL(error, result, "perf_event_open: %s", strerror(-result)) : 0;
}

void rings_close(struct rings *rings)
{
	LIST_EACH(tracepoint, &rings->tracepoints)
		close(*tracepoint);
	LIST_EACH(ring, &rings->all) {
		munmap(ring->control, page_bytes() + ring->size);
		close(ring->descriptor);
	}
	LIST_RELEASE(&rings->all);
	LIST_RELEASE(&rings->alarms);
	LIST_RELEASE(&rings->tracepoints);
}

int rings_add_tracepoint(struct rings *rings, uint64_t id)
{
	struct perf_event_attr attributes = attributes_for(PERF_TYPE_TRACEPOINT, id);

	attributes.sample_type |= PERF_SAMPLE_RAW;
	attributes.sample_period = 1;
	LIST_EACH(ring, &rings->all) {
		int descriptor = open_event(&attributes, -1, ring->cpu);

		if (descriptor < 0)
			return negated_errno(errno);
		*LIST_ADD(&rings->tracepoints) = descriptor;
		if (ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, ring->descriptor) != 0)
			return negated_errno(errno);
	}
	return 0;
}

/* The record at the tail, in one piece even if it runs over the end of the ring. */
static const struct perf_event_header *whole_record(struct ring *ring)
{
	size_t offset = ring->tail & (ring->size - 1);
	const struct perf_event_header *header = (const void *)(ring->data + offset);
	size_t before_end = ring->size - offset;

	if (header->size < sizeof(*header) + sizeof(struct record_stamp) ||
	    header->size > LARGEST_RECORD) {
		ring->tail = ring->head; /* nothing that we asked for: start afresh */
		ring->overflowed = true;
		return NULL;
	}
	if (header->size <= before_end)
		return header;
	memcpy(ring->unwrapped, header, before_end);
	memcpy((char *)ring->unwrapped + before_end, ring->data, header->size - before_end);
	return (const void *)ring->unwrapped;
}

static void peek(struct ring *ring)
{
	struct record *next = &ring->next;
	const char *after_header;

	next->header = ring->tail < ring->head ? whole_record(ring) : NULL;
	if (!next->header)
		return;
	after_header = (const char *)(next->header + 1);
	next->cpu = ring->cpu;
	next->body_size = next->header->size - sizeof(*next->header) - sizeof(next->stamp);
	if (next->header->type == PERF_RECORD_SAMPLE) {
		memcpy(&next->stamp, after_header, sizeof(next->stamp));
		next->body = after_header + sizeof(next->stamp);
	} else {
		memcpy(&next->stamp, after_header + next->body_size, sizeof(next->stamp));
		next->body = after_header;
	}
}

/* The ring whose next record is the earliest, and the time up to which that holds. */
static struct ring *earliest(struct rings *rings, int64_t *until_ns)
{
	struct ring *first = NULL;

	LIST_EACH(ring, &rings->all) {
		if (!ring->next.header || ring->next.stamp.time_ns > *until_ns)
			continue;
		if (first)
			*until_ns = greatest(first->next.stamp.time_ns, ring->next.stamp.time_ns);
		if (!first || ring->next.stamp.time_ns < first->next.stamp.time_ns)
			first = ring;
	}
	return first;
}

void rings_drain(struct rings *rings, int64_t until_ns,
		 void (*take)(void *context, const struct record *record), void *context)
{
	int64_t turn_ns = until_ns;

	LIST_EACH(ring, &rings->all) {
		ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
		ring->overflowed |= ring->head - ring->tail > ring->size - LARGEST_RECORD / 4;
		peek(ring);
	}
	for (struct ring *ring; (ring = earliest(rings, &turn_ns)); turn_ns = until_ns) {
		do {
			take(context, &ring->next);
			ring->tail += ring->next.header->size;
			peek(ring);
		} while (ring->next.header && ring->next.stamp.time_ns <= turn_ns);
		__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
	}
	LIST_EACH(ring, &rings->all)
		__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}

bool rings_overflowed(struct rings *rings)
{
	bool any = false;

	LIST_EACH(ring, &rings->all) {
		any |= ring->overflowed;
		ring->overflowed = false;
	}
	return any;
}
