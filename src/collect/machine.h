/* Describes this machine for a report. */
#pragma once

#include "collect/sources/weather.h"
#include "model/run.h"

void machine_describe(struct station *station, struct arena *arena, struct machine *machine);
