/* A private temporary folder, removed with all that is in it. */
#pragma once

#include <glib.h>

typedef char TempFolder;
TempFolder *temp_folder_new(GError **error) G_GNUC_WARN_UNUSED_RESULT;
void temp_folder_free(TempFolder *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TempFolder, temp_folder_free)
