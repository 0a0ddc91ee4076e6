/* Maps, names, lists, arenas, buffers and errors. */
#include "support/unit.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/format.h"
#include "base/names.h"
#include "base/random.h"

#include <errno.h>
#include <string.h>

TEST(a_map_agrees_with_an_array)
{
	struct random random = { 1 };
	struct map map = { 0 };
	bool present[300] = { 0 };
	size_t count = 0;

	for (int step = 0; step < 50000; step++) {
		int64_t index = random_below(&random, COUNT_OF(present));
		int64_t key = (index - 100) * 4096;

		assert_ptr_equal(tally_map_get(&map, key), present[index] ? &present[index] : NULL);
		count -= present[index];
		present[index] = random_below(&random, 2);
		count += present[index];
		if (present[index])
			assert_true(tally_map_put(&map, key, &present[index]));
		else
			tally_map_remove(&map, key);
		assert_int_equal(map.count, count);
	}
	tally_map_release(&map);
}

TEST(names_keep_their_first_numbers)
{
	struct names names = { 0 };

	for (int64_t i = 0; i < 2000; i++) {
		struct figure name = tally_count(i % 1000);

		assert_int_equal(tally_names_add(&names, name.text, strlen(name.text)), i % 1000);
	}
	assert_int_equal(tally_names_find(&names, "123", 2), 12);
	assert_int_equal(tally_names_find(&names, "other", 5), UNKNOWN);
	assert_string_equal(names.texts.items[999], "999");
	tally_names_release(&names);
}

TEST(a_list_keeps_its_items_as_it_grows)
{
	struct arena arena = { 0 };
	LIST(int64_t) list = { 0 };
	int64_t expected = 0;

	for (int64_t i = 0; i < 50000; i++)
		*LIST_ADD_IN(&arena, &list) += i;
	LIST_EACH(item, &list)
		assert_int_equal(*item, expected++);
	assert_int_equal(expected, 50000);
	tally_arena_release(&arena);
}

TEST(an_arena_aligns)
{
	struct arena arena = { 0 };
	const char *text = tally_arena_printf(&arena, "%s-%d", "odd", 1);

	assert_int_equal((uintptr_t)tally_arena_allocate(&arena, 8) % _Alignof(int64_t), 0);
	assert_string_equal(text, "odd-1");
	tally_arena_release(&arena);
}

TEST(a_buffer_is_always_a_string)
{
	struct buffer text = { 0 };

	assert_string_equal(tally_buffer_text(&text), "");
	for (int width = 1; width <= 300; width++)
		tally_buffer_printf(&text, "%*d", width, 7);
	assert_int_equal(strlen(tally_buffer_text(&text)), 300 * 301 / 2);
	tally_buffer_truncate(&text, 3);
	assert_string_equal(tally_buffer_text(&text), "7 7");
	tally_buffer_release(&text);
}

TEST(an_error_can_quote_itself)
{
	struct error error;

	errno = ENOENT;
	assert_int_equal(FAIL_ERRNO(&error, "inner"), -ENOENT);
	tally_error_set(&error, "outer: %s", error.message);
	assert_string_equal(error.message, "outer: inner: No such file or directory");
}

TEST(arithmetic_does_not_overflow)
{
	assert_int_equal(add_known(INT64_MAX, 1), INT64_MAX);
	assert_int_equal(add_known(UNKNOWN, 5), 5);
	assert_int_equal(scale(INT64_MAX, 6, 6), INT64_MAX);
	assert_int_equal(scale(5, 1, 0), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_map_agrees_with_an_array),
		cmocka_unit_test(names_keep_their_first_numbers),
		cmocka_unit_test(a_list_keeps_its_items_as_it_grows),
		cmocka_unit_test(an_arena_aligns),
		cmocka_unit_test(a_buffer_is_always_a_string),
		cmocka_unit_test(an_error_can_quote_itself),
		cmocka_unit_test(arithmetic_does_not_overflow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
