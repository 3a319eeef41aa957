/* The former names of what Tools, Pool and Resolver do, for the callers that still use them. */
#pragma once

#include "pool/pool.h"
#include "resolve/pip/metadata.h"
#include "resolve/resolver.h"

typedef struct {
	Tools *tools;
	Pool *pool;
	Resolver *resolver;
} Provisioner;

Provisioner *provisioner_new(const Context *context, const char *index_url);
void provisioner_free(Provisioner *provisioner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provisioner, provisioner_free)

#define provision_list_releases(p, its_kind, its_name, error)                                \
	resolver_list_releases((p)->resolver,                                                \
			       &(Package){ .kind = (its_kind), .name = (char *)(its_name) }, \
			       error)
#define provision_list_builds(p, ...) resolver_list_releases((p)->resolver, __VA_ARGS__)
#define provision_resolve(p, ...) resolver_resolve((p)->resolver, __VA_ARGS__)
#define provision_newest_upload(p, ...) resolver_newest_upload((p)->resolver, __VA_ARGS__)
#define provision_prepare(p, ...) resolver_prepare((p)->resolver, __VA_ARGS__)
#define provision_use_extras(p, ...) resolver_use_extras((p)->resolver, __VA_ARGS__)
#define provision_move(p, ...) resolver_move((p)->resolver, __VA_ARGS__)
#define provision_newest(p, ...) resolver_newest((p)->resolver, __VA_ARGS__)
#define provision_describe(p, ...) resolver_describe((p)->resolver, __VA_ARGS__)
#define provision_lease(p, ...) pool_lease((p)->pool, __VA_ARGS__)
#define provision_ask_requirements(p, ...) metadata_ask_requirements((p)->tools, __VA_ARGS__)
#define provision_probe_index(p, error) tools_probe_index((p)->tools, error)
