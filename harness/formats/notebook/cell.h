/* Turns the IPython in a cell into Python, line for line. */
#pragma once

#include "formats/notebook/notebook.h"

typedef struct CellTranslator CellTranslator;

/* It adds to the script, the requirements and the notes of `notebook`. */
CellTranslator *cell_translator_new(Notebook *notebook);
void cell_translator_free(CellTranslator *translator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CellTranslator, cell_translator_free)

/* Fails with INPUT for a cell that cannot run without IPython. */
gboolean cell_translate(CellTranslator *translator, const char *source, size_t number,
			GError **error);
