/* jansson, with automatic clean-up. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* JSON null for NULL. Bytes that are not UTF-8 are replaced, where jansson would refuse them. */
json_t *json_text(const char *text);

/* Leaves `key` out for NULL. */
void json_set_if_known(json_t *object, const char *key, const char *text);

/* Likewise, of a list of strings. */
void json_set_texts_if_known(json_t *object, const char *key, char **texts);

/* An empty array for NULL. */
json_t *json_from_strv(const char *const *strings);

/* Likewise, of an array of strings. */
json_t *json_from_texts(const GPtrArray *texts);

/* The strings of an array; never NULL. The caller owns the result. */
GStrv json_to_strv(const json_t *array);

/* The keys of an object, likewise. */
GStrv json_keys(const json_t *object);

/* The string under `key`, or NULL. */
const char *json_get_text(const json_t *object, const char *key);

/* The strings under `key`; NULL if there is no array, or it is empty. The caller owns them. */
GStrv json_get_texts(const json_t *object, const char *key);

/* Free the result with g_free(). */
char *json_to_text(const json_t *json, size_t flags);

/* "2026-01-31T03:00:00Z", or null for 0. */
json_t *json_time(gint64 unix_time);
