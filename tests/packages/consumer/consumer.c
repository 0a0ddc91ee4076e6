/* The least that a user of the library writes. It prints its own report. */
#include <walltally.h>

int main(void)
{
	tally_end(tally_begin(tally_phase_named("consumed")));
	return tally_write(TALLY_JSON, 1) != 0;
}
