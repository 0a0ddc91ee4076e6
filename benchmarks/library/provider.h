/* An LTTng-UST provider with a begin and an end event. LTTng includes this several times. */
#undef TRACEPOINT_PROVIDER
#define TRACEPOINT_PROVIDER spans
#undef TRACEPOINT_INCLUDE
#define TRACEPOINT_INCLUDE "provider.h"

#if !defined(SPANS_PROVIDER_H) || defined(TRACEPOINT_HEADER_MULTI_READ)
#define SPANS_PROVIDER_H

#include <lttng/tracepoint.h>

/* NOLINTBEGIN: the code is LTTng's */
TRACEPOINT_EVENT(spans, begin, TP_ARGS(int, phase), TP_FIELDS(ctf_integer(int, phase, phase)))
TRACEPOINT_EVENT(spans, end, TP_ARGS(int, phase), TP_FIELDS(ctf_integer(int, phase, phase)))
/* NOLINTEND */

#endif

#include <lttng/tracepoint-event.h>
