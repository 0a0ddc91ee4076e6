/* Loads libbabeltrace2, and turns its errors into ours. */
#include "import/ctf/babeltrace/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

struct babeltrace bt;

#define DESCRIBE_POINTER(name) { "bt_" #name, offsetof(struct babeltrace, name) },
static const struct {
	const char *name;
	size_t offset;
} functions[] = { BABELTRACE_FUNCTIONS(DESCRIBE_POINTER) };

static bool find_functions(void *library)
{
	for (size_t i = 0; i < COUNT_OF(functions); i++) {
		void *function = dlsym(library, functions[i].name);

		if (!function)
			return false;
		memcpy((char *)&bt + functions[i].offset, &function, sizeof(function));
	}
	return true;
}

int babeltrace_load(struct error *error)
{
	void *library = dlopen("libbabeltrace2.so.0", RTLD_LAZY | RTLD_GLOBAL);

	if (!library || !find_functions(library))
		return FAIL(error, -ELIBACC,
			    "reading CTF takes libbabeltrace2: install libbabeltrace2-0 (Debian, "
			    "Ubuntu) or libbabeltrace2 (Fedora). %s",
			    dlerror());
	bt.logging_set_global_level(BT_LOGGING_LEVEL_NONE);
	return 0;
}

/* A cause ends in a list of the library's objects and their addresses, which helps nobody. */
static int length_of_sentence(const char *message)
{
	const char *details = strstr(message, "addr=");
	const char *colon = details ? memrchr(message, ':', (size_t)(details - message)) : NULL;

	return colon ? (int)(colon - message) : (int)strlen(message);
}

int babeltrace_fail(struct error *error, const char *action, const char *path)
{
	const bt_error *causes = bt.current_thread_take_error();
	const char *message = "libbabeltrace2 gives no reason";

	if (causes && bt.error_get_cause_count(causes))
		message = bt.error_cause_get_message(bt.error_borrow_cause_by_index(causes, 0));
	tally_error_set(error, "%s %s: %.*s", action, path, length_of_sentence(message), message);
	if (causes)
		bt.error_release(causes);
	return -EBADMSG;
}
