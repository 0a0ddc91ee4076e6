/* Draws up a run's ledger. */
#pragma once

#include "account/evidence.h"
#include "model/report.h"

/* Fills in wall, cpu and busy cores: what is known even with no collector. */
void ledger_open(const struct evidence *evidence, struct ledger *ledger);

/*
 * Fills in active, its bounds and each cause of delay so that they add up to wall exactly, and
 * lists the suspensions. Leaves the timeline sealed, and agreeing with the ledger.
 */
void ledger_balance(struct evidence *evidence, struct report *report);
