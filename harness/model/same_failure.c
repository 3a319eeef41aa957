#include "model/same_failure.h"

#include "model/signature.h"

gboolean same_failure(const Outcome *a, const Outcome *b)
{
	return signature_matches(a->signature, b->signature);
}
