/* What the name of an option, a variable or a header says about its value. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum secrecy {
	SECRECY_NONE,
	SECRECY_UNLESS_NUMBER, /* as for "max token" */
	SECRECY_POSSIBLE,      /* as for "key" and "pass", which have other uses */
	SECRECY_CERTAIN,
};

/* Takes any style: --api-key, API_KEY, apiKey, db.password, X-Api-Key. */
enum secrecy secrecy_of_name(const char *name, size_t length);

/* Whether a value is a secret under such a name. A switch, such as "true", never is. */
bool is_secret_value(enum secrecy secrecy, const char *value, size_t length);
