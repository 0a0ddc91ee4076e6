/* Figures and text, as they are written and read. */
#include "support/unit.h"

#include "base/format.h"
#include "base/parse.h"
#include "base/text.h"

#include <math.h>

struct numbered_text {
	int64_t number;
	const char *text;
};

TEST(durations_keep_three_digits_across_units)
{
	static const struct numbered_text cases[] = {
		{ 0, "0 ns" },		 { 999, "999 ns" },	     { 1000, "1.00 us" },
		{ 9996, "10.0 us" },	 { 99960, "100 us" },	     { 999499, "999 us" },
		{ 999500000, "1.00 s" }, { 20 * SECOND, "20.00 s" }, { -2500, "-2.50 us" },
		{ UNKNOWN, "n/a" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(tally_duration(cases[i].number).text, cases[i].text);
}

TEST(counts_sizes_and_reals)
{
	assert_string_equal(tally_count(999).text, "999");
	assert_string_equal(tally_count(-123456).text, "-123,456");
	assert_string_equal(tally_count(INT64_MIN).text, "-9,223,372,036,854,775,808");
	assert_string_equal(tally_bytes(999600).text, "1.00 MB");
	assert_string_equal(tally_bytes(INT64_MAX).text, "9.22 EB");
	assert_string_equal(tally_percent(0.531, 0).text, "53%");
	assert_string_equal(tally_fixed(1e300, 2).text, "1.00e+300");
	assert_string_equal(tally_exact(0.1 + 0.2).text, "0.30000000000000004");
	assert_string_equal(tally_exact(1e-7).text, "1e-07");
}

TEST(what_is_unknown_is_no_number)
{
	assert_string_equal(tally_count(UNKNOWN).text, "n/a");
	assert_string_equal(tally_bytes(UNKNOWN).text, "n/a");
	assert_string_equal(tally_percent(ratio(1, 0), 0).text, "n/a");
	assert_string_equal(tally_fixed(INFINITY, 1).text, "n/a");
}

TEST(durations_are_read_exactly)
{
	static const struct numbered_text cases[] = {
		{ 100 * MILLISECOND, "0.1" },
		{ 500, ".5us" },
		{ 1500 * MILLISECOND, "1.5 s" },
		{ 90 * SECOND, "1.5min" },
		{ 2, "1.5ns" },
		{ 3000, "3\xc2\xb5s" },
		{ INT64_MAX, "9223372036.854775807" },
	};
	int64_t duration_ns;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(tally_parse_duration(cases[i].text, SECOND, &duration_ns, NULL),
				 0);
		assert_int_equal(duration_ns, cases[i].number);
	}
}

TEST(other_text_is_refused_by_name)
{
	static const char *const cases[] = {
		"", "s", "-1", "1,5", "1..5", "1e3", "5 weeks", "9223372036854775808", "9999999h",
	};
	struct error error;
	int64_t whole;
	double real;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_true(tally_parse_count(cases[i], &whole, NULL) < 0);
		assert_true(tally_parse_real(cases[i], &real, NULL) < 0);
		assert_true(tally_parse_duration(cases[i], SECOND, &whole, &error) < 0);
		assert_contains(error.message, cases[i]);
	}
	assert_true(tally_parse_duration("5", UNKNOWN, &whole, NULL) < 0);
}

static void check_added(void (*add)(struct buffer *, const char *),
			const char *const pair[static 2])
{
	struct buffer text = { 0 };

	add(&text, pair[0]);
	assert_string_equal(tally_buffer_text(&text), pair[1]);
	tally_buffer_release(&text);
}

TEST(controls_and_broken_utf8_are_escaped)
{
	static const char *const cases[][2] = {
		{ "caf\xc3\xa9", "caf\xc3\xa9" },
		{ "\x1b[2J\n", "\\x1b[2J\\x0a" },
		{ "\xc2\x9b", "\\xc2\\x9b" },			/* a C1 control */
		{ "\xc0\xaf", "\\xc0\\xaf" },			/* overlong */
		{ "\xed\xa0\x80", "\\xed\\xa0\\x80" },		/* a surrogate */
		{ "\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80" }, /* beyond Unicode */
		{ "\xe2\x82", "\\xe2\\x82" },			/* cut short */
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		check_added(tally_add_printable, cases[i]);
}

TEST(words_are_quoted_for_a_shell)
{
	static const char *const cases[][2] = {
		{ "-j2", "-j2" },
		{ "", "''" },
		{ "$HOME", "'$HOME'" },
		{ "it's", "'it'\\''s'" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		check_added(tally_add_shell_word, cases[i]);
}

TEST(text_is_cut_between_characters)
{
	const char *wide = "a\xe6\x97\xa5\xe6\x9c\xac";

	assert_int_equal(tally_text_width(wide), 5);
	assert_int_equal(tally_text_width("e\xcc\x81"), 1);
	assert_int_equal(tally_text_fit(wide, 4), 4);
	assert_int_equal(tally_text_fit(wide, 0), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(durations_keep_three_digits_across_units),
		cmocka_unit_test(counts_sizes_and_reals),
		cmocka_unit_test(what_is_unknown_is_no_number),
		cmocka_unit_test(durations_are_read_exactly),
		cmocka_unit_test(other_text_is_refused_by_name),
		cmocka_unit_test(controls_and_broken_utf8_are_escaped),
		cmocka_unit_test(words_are_quoted_for_a_shell),
		cmocka_unit_test(text_is_cut_between_characters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
