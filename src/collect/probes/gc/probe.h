/* --gc: has every JVM, Node and CPython process of a command report its collections. */
#pragma once

#include "collect/probes/probe.h"

/*
 * Fills the report's GC section and its allocation, and the harvest's findings. If no process
 * reported, it leaves them as they are, and warns.
 */
extern const struct probe gc_probe;
