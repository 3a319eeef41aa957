#include "fuzz.h"

#include "base/text_decode.h"

#include <signal.h>
#include <stdio.h>

#define OPTION "--target="

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

/* libFuzzer passes nothing from the one call to the other. */
static const FuzzTarget *chosen;

/* GLib ends a fatal warning with a trap, at which libFuzzer would not keep the input. */
static void abort_on_trap(G_GNUC_UNUSED int number)
{
	abort();
}

/* libFuzzer ignores options with two dashes. Without a target, this lists them. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const FuzzTarget *const tables[] = { fuzz_model, fuzz_environments, fuzz_files, fuzz_cases,
					     fuzz_tools };
	const char *option = *argc > 1 ? (*argv)[1] : "";
	const char *wanted = g_str_has_prefix(option, OPTION) ? option + strlen(OPTION) : NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
		for (const FuzzTarget *target = tables[i]; target->name; target++) {
			if (!wanted)
				puts(target->name);
			else if (g_str_equal(wanted, target->name))
				chosen = target;
		}
	}
	if (!chosen)
		exit(wanted != NULL);
	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
	signal(SIGTRAP, abort_on_trap);
	return 0;
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
	if (chosen->take_bytes) {
		chosen->take_bytes((const char *)data, size);
		return 0;
	}

	g_autofree char *text = text_decode((const char *)data, size, NULL);
	if (text && chosen->take_text)
		chosen->take_text(text);
	else if (text)
		fuzz_run_reader(chosen, text);
	return 0;
}
