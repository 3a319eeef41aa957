/* A resolver and a pool with a cache of its own, and an index on loopback (see serve_index.py). */
#pragma once

#include "../table.h"
#include "pool/pool.h"
#include "resolve/resolver.h"

typedef struct {
	char *folder;
	char *address;
	GPid server;
	int server_input;
	Context context;
	Tools *tools;
	Pool *pool;
	Resolver *resolver;
} Shop;

/* Call it first, in place of g_test_init(): it hides the machine's settings from uv and pip. */
void shop_init(int *argc, char ***argv);

Shop *shop_open(const char *catalogue);
void shop_close(Shop *shop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shop, shop_close)

/* Starts anew, with tools that ask the index in that manner. */
void shop_switch(Shop *shop, const char *manner);

/* From "a==1 b==2", where "-e:" before a pin makes it editable. The caller owns the result. */
Manifest *pins_parse(const char *text);

/* The other way, with "*" after those that were filled in. */
char *pins_format(const Manifest *manifest);

/* Its notes, a line each. */
char *notes_format(const Manifest *manifest);
