/* The field tables agree with the structs that they describe, all the way down from the report. */
#include "model/report.h"
#include "support/unit.h"

#include <string.h>

typedef LIST(const struct type *) type_list;
typedef LIST(const struct field *) field_list;

static void find_records(const struct type *type, type_list *records)
{
	while (type->element)
		type = type->element;
	if (type->kind != TYPE_RECORD)
		return;
	LIST_EACH(known, records)
		if (*known == type)
			return;
	*LIST_ADD(records) = type;
	for (size_t i = 0; i < type->count; i++)
		find_records(type->fields[i].type, records);
}

static void check_each_record(void (*check)(const struct type *record))
{
	type_list records = { 0 };

	find_records(&tally_report_type, &records);
	assert_true(records.count > 20);
	LIST_EACH(record, &records)
		check(*record);
	LIST_RELEASE(&records);
}

static void check_layout(const struct type *record)
{
	for (const struct field *a = record->fields; a < record->fields + record->count; a++) {
		if (a->size != a->type->size || a->offset + a->size > record->size)
			fail_msg("%s.%s has the wrong size", record->name, a->key);
		for (const struct field *b = record->fields; b < a; b++)
			if (a->offset < b->offset + b->size && b->offset < a->offset + a->size)
				fail_msg("%s.%s overlaps %s", record->name, a->key, b->key);
	}
}

/* Those of merged records too, since they share one JSON object. */
static void find_keyed_fields(const struct type *record, field_list *fields)
{
	for (size_t i = 0; i < record->count; i++) {
		if (record->fields[i].key)
			*LIST_ADD(fields) = &record->fields[i];
		else
			find_keyed_fields(record->fields[i].type, fields);
	}
}

static void check_keys(const struct type *record)
{
	field_list fields = { 0 };

	find_keyed_fields(record, &fields);
	for (size_t i = 0; i < fields.count; i++) {
		const char *key = fields.items[i]->key;
		const char *meaning = fields.items[i]->meaning;

		if (key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_")])
			fail_msg("%s.%s is not in snake_case", record->name, key);
		if (!meaning || !*meaning)
			fail_msg("%s.%s has no meaning", record->name, key);
		for (size_t j = 0; j < i; j++)
			if (strcmp(key, fields.items[j]->key) == 0)
				fail_msg("%s has the key %s twice", record->name, key);
	}
	LIST_RELEASE(&fields);
}

TEST(each_field_has_its_types_size_and_bytes_of_its_own)
{
	check_each_record(check_layout);
}

TEST(each_key_is_unique_plain_and_explained)
{
	check_each_record(check_keys);
}

TEST(records_have_different_names_for_the_schema)
{
	type_list records = { 0 };

	find_records(&tally_report_type, &records);
	for (size_t i = 0; i < records.count; i++)
		for (size_t j = 0; j < i; j++)
			assert_string_not_equal(records.items[i]->name, records.items[j]->name);
	LIST_RELEASE(&records);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_field_has_its_types_size_and_bytes_of_its_own),
		cmocka_unit_test(each_key_is_unique_plain_and_explained),
		cmocka_unit_test(records_have_different_names_for_the_schema),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
