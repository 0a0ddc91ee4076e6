/* Writes a report as one page that needs nothing else. The page's sources are in page/. */
#pragma once

#include "base/buffer.h"
#include "model/report.h"

/* The text is the same report as it is printed, which the page shows too. */
void html_write_report(struct buffer *out, const struct report *report, const char *text);
