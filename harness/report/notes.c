#include "report/notes.h"

/*
 * Parts of the notes about entries that an end lists but that are not needed here. Notes are stored
 * as plain sentences, so they can be recognised only by their wording.
 */
static const char *const routine[] = {
	" does not install here",   ", which is only for ",
	", which is not installed", ", which is not a package",
	": ignored the section ",   " packages that the case needs are installed",
};

static gboolean is_routine(const char *note)
{
	for (size_t i = 0; i < G_N_ELEMENTS(routine); i++) {
		if (strstr(note, routine[i]))
			return TRUE;
	}
	return FALSE;
}

GPtrArray *notes_caveats(const GPtrArray *notes)
{
	GPtrArray *caveats = g_ptr_array_new();

	for (guint i = 0; i < notes->len; i++) {
		if (!is_routine(notes->pdata[i]))
			g_ptr_array_add(caveats, notes->pdata[i]);
	}
	return caveats;
}
