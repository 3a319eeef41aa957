/* Damaged bytecode that a Python without our recorder, such as `python -I`, has tripped over. */
#pragma once

#include "model/outcome.h"
#include "pool/lease.h"

/*
 * Takes the outcome and returns it, unless the run failed on a damaged .pyc file. In that case this
 * removes the bytecode of the lease (which may be NULL) and fails with INFRASTRUCTURE, so that the
 * run is repeated.
 */
Outcome *bytecode_vet_outcome(Outcome *outcome, const Lease *lease, GError **error);
