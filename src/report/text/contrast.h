/* The text of two reports side by side. */
#pragma once

#include "base/format.h"
#include "model/contrast.h"
#include "report/text/page.h"

/* What is unmatched, the figures and the tree of phases; nothing for NULL. */
void tally_print_contrast(struct page *page, const struct contrast *contrast);

/* "+5.2%" for a ratio of 1.052, and "12.5x" for one of 12.5. */
struct figure tally_signed_change(double ratio);
