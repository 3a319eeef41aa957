/* The former name of tools_index_identity(), for the callers that still use it. */
#pragma once

#include "pool/provision.h"

#define index_identity(p, error) tools_index_identity((p)->tools, error)
