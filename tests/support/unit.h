/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Defines a test that takes no state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
#define assert_between(value, low, high) check_between((value), (low), (high), __FILE__, __LINE__)

void check_contains(const char *text, const char *part, const char *file, int line);

/* Unlike assert_in_range(), this takes signed numbers. */
void check_between(int64_t value, int64_t low, int64_t high, const char *file, int line);
