/* The repository that a distribution's metadata names, and the pages about its commits. */
#pragma once

#include <glib.h>

/*
 * The addresses that may be its repository, the likeliest first. Each is on the web: metadata
 * cannot name a folder of this machine. The caller owns every result.
 */
GStrv project_urls_list_repositories(const char *metadata);

/* The home page of the repository that a URL leads to or into; NULL unless its host is known. */
char *project_urls_find_home(const char *url);

/* These take such a home page. A subject may tell a pull request, or else it gives NULL. */
char *project_urls_link_commit(const char *home, const char *commit);
char *project_urls_link_pull_request(const char *home, const char *subject);
char *project_urls_link_comparison(const char *home, const char *from, const char *to);
