/* What can be told about a case from the files that it runs. The caller owns every result. */
#pragma once

#include "model/case.h"

/* Its own hash, joined with the content of each file that its command names. */
char *case_inputs_hash(const Case *subject);

/* The packages that it requires, and the modules that its script seems to import. */
GStrv case_inputs_names(const Case *subject);

/* The top-level modules that a script seems to import. */
GStrv case_inputs_imports(const char *text);
