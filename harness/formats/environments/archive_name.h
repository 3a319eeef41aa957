/* What the URL of a wheel, a source archive or a repository tells of the package behind it. */
#pragma once

/* Normalised, from "#egg=" or the file's name; NULL if neither tells. The caller owns it. */
char *archive_package_name(const char *url);

/* NULL unless the file is named after the package `name` and a version. The caller owns it. */
char *archive_version(const char *url, const char *name);
