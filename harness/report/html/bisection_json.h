/* A bisection, as the scripts of the HTML report want it. The caller owns every result. */
#pragma once

#include "model/history.h"
#include "report/html/bisections.h"
#include "report/html/catalogue.h"

#include <jansson.h>

/* What a list of them shows. */
json_t *page_bisection_entry(const PageBisection *entry);

/* All that its own view shows. The manifests of its trials join the catalogue. */
json_t *page_bisection_part(const Bisection *bisection, const BisectionRecord *record,
			    Catalogue *catalogue);
