/*
 * libbabeltrace2, loaded only when it is needed, so that the command starts fast and runs without
 * it. Its function bt_NAME is called as bt.NAME.
 */
#pragma once

#include "base/error.h"

#include <babeltrace2/babeltrace.h>

/* clang-format off */
#define BABELTRACE_FUNCTIONS(EACH) \
	EACH(clock_class_get_frequency) \
	EACH(clock_snapshot_get_ns_from_origin) \
	EACH(clock_snapshot_get_value) \
	EACH(component_sink_borrow_input_port_by_index_const) \
	EACH(component_source_borrow_output_port_by_index_const) \
	EACH(component_source_get_output_port_count) \
	EACH(current_thread_take_error) \
	EACH(error_borrow_cause_by_index) \
	EACH(error_cause_get_message) \
	EACH(error_get_cause_count) \
	EACH(error_release) \
	EACH(event_borrow_class_const) \
	EACH(event_borrow_common_context_field_const) \
	EACH(event_borrow_payload_field_const) \
	EACH(event_class_borrow_payload_field_class_const) \
	EACH(event_class_borrow_stream_class_const) \
	EACH(event_class_get_name) \
	EACH(field_borrow_class_const) \
	EACH(field_class_get_type) \
	EACH(field_class_structure_borrow_member_by_index_const) \
	EACH(field_class_structure_get_member_count) \
	EACH(field_class_structure_member_borrow_field_class_const) \
	EACH(field_class_structure_member_get_name) \
	EACH(field_integer_signed_get_value) \
	EACH(field_integer_unsigned_get_value) \
	EACH(field_string_get_value) \
	EACH(field_structure_borrow_member_field_by_index_const) \
	EACH(get_maximal_mip_version) \
	EACH(graph_add_simple_sink_component) \
	EACH(graph_add_source_component) \
	EACH(graph_connect_ports) \
	EACH(graph_create) \
	EACH(graph_put_ref) \
	EACH(graph_run_once) \
	EACH(logging_set_global_level) \
	EACH(message_discarded_events_get_count) \
	EACH(message_event_borrow_default_clock_snapshot_const) \
	EACH(message_event_borrow_event_const) \
	EACH(message_get_type) \
	EACH(message_iterator_next) \
	EACH(message_packet_beginning_borrow_packet_const) \
	EACH(message_put_ref) \
	EACH(message_stream_beginning_borrow_stream_const) \
	EACH(packet_borrow_context_field_const) \
	EACH(plugin_borrow_source_component_class_by_name_const) \
	EACH(plugin_find) \
	EACH(plugin_put_ref) \
	EACH(query_executor_create) \
	EACH(query_executor_put_ref) \
	EACH(query_executor_query) \
	EACH(stream_borrow_class_const) \
	EACH(stream_borrow_trace_const) \
	EACH(stream_get_name) \
	EACH(stream_class_borrow_default_clock_class_const) \
	EACH(stream_class_borrow_event_common_context_field_class_const) \
	EACH(trace_borrow_environment_entry_value_by_name_const) \
	EACH(value_array_append_string_element) \
	EACH(value_array_borrow_element_by_index_const) \
	EACH(value_array_get_length) \
	EACH(value_get_type) \
	EACH(value_integer_signed_get) \
	EACH(value_map_borrow_entry_value_const) \
	EACH(value_map_create) \
	EACH(value_map_insert_empty_array_entry) \
	EACH(value_put_ref) \
	EACH(value_string_get) \
	EACH(version_get_major) \
	EACH(version_get_minor)
/* clang-format on */

#define DECLARE_POINTER(name) __typeof__(bt_##name) *(name);
extern struct babeltrace {
	BABELTRACE_FUNCTIONS(DECLARE_POINTER)
} bt;

/* Fills `bt`. The library then stays loaded. */
int babeltrace_load(struct error *error);

/* Takes the library's error, and fails with the action and the error's root cause. */
int babeltrace_fail(struct error *error, const char *action, const char *path);
