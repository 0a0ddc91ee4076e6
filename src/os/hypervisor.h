/* What the hypervisor, if there is one, tells the kernel. */
#pragma once

#include <stdbool.h>

/*
 * Whether the kernel is known to have a steal clock, even one that has never moved. No file says
 * so, and only Xen, and KVM on x86, can be asked without privilege. False on bare metal.
 */
bool tally_hypervisor_has_steal_clock(void);
