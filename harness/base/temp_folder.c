#include "base/temp_folder.h"

#include "base/error.h"
#include "base/file.h"

TempFolder *temp_folder_new(GError **error)
{
	g_autoptr(GError) failure = NULL;
	char *path = g_dir_make_tmp("lastgood-XXXXXX", &failure);

	if (!path)
		error_infrastructure(error, "%s; set TMPDIR to a folder with room",
				     failure->message);
	return path;
}

void temp_folder_free(TempFolder *scratch)
{
	if (scratch)
		file_remove_tree(scratch, NULL);
	g_free(scratch);
}
