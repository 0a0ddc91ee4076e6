/* The processor, the kernel, and the CPUs and quota that commands get. */
#include "collect/machine.h"

#include <sys/utsname.h>

void machine_describe(struct machine_counters *counters, struct arena *arena,
		      struct machine *machine)
{
	struct utsname system;
	char model[256];

	tally_value_clear(&tally_machine_type, machine);
	if (tally_cpu_model(model, sizeof(model)))
		machine->cpu_model = tally_arena_copy(arena, model);
	if (uname(&system) == 0)
		machine->kernel = tally_arena_copy(arena, system.release);
	machine->cpus = CPU_COUNT(&counters->cpus);
	machine->quota_cpus = machine_counters_read(counters).quota.cpus;
}
