#include "executors/remote/delivery.h"

#include "base/error.h"
#include "base/walk.h"
#include "run/files/kept.h"
#include "run/files/ledger.h"

/* The cache's limit may remove a content between its arrival and its use. */
#define MOST_ROUNDS 3

static double count_megabytes(const Parcel *parcel, json_t *hashes)
{
	const char *hash;
	json_t *value;
	double bytes = 0;

	json_object_foreach (hashes, hash, value) {
		const char *path = g_hash_table_lookup(parcel->sources, hash);
		struct stat status;

		if (path && stat(path, &status) == 0)
			bytes += (double)status.st_size;
	}
	return bytes / 1e6;
}

static gboolean send_contents(const Context *context, Connection *connection, const Parcel *parcel,
			      json_t *hashes, GError **error)
{
	size_t count = json_object_size(hashes);
	const char *hash;
	json_t *value;

	context_report(context, PROGRESS_ACTIVITY, "Sending %zu file%s (%.1f MB) to %s", count,
		       count == 1 ? "" : "s", count_megabytes(parcel, hashes),
		       connection_name(connection));
	json_object_foreach (hashes, hash, value) {
		const char *path = g_hash_table_lookup(parcel->sources, hash);

		if (path && !connection_send_file(connection, path, hash, error))
			return FALSE;
	}
	return TRUE;
}

gboolean deliver_parcel(const Context *context, Connection *connection, Parcel *parcel,
			Parcel **held, json_t *shared, GError **error)
{
	for (int round = 1;; round++) {
		json_t *request = json_pack("{s:s, s:O*, s:O*}", "type", "files", "shared", shared,
					    "entries", *held == parcel ? NULL : parcel->entries);
		g_autoptr(Parcel) earlier = *held;

		*held = parcel_ref(parcel);

		g_autoptr(json_t) lacking = connection_call(connection, request, NULL, error);

		if (!lacking || json_object_size(lacking) == 0)
			return lacking != NULL;
		if (round > MOST_ROUNDS) {
			const char *hash = json_object_iter_key(json_object_iter(lacking));

			return error_infrastructure(
				error,
				"%s keeps changing while it is sent; add it to .gitignore so that "
				"it is not sent",
				(const char *)g_hash_table_lookup(parcel->sources, hash));
		}
		if (!send_contents(context, connection, parcel, lacking, error))
			return FALSE;
	}
}

typedef struct {
	const char *folder;
	GTree *files;
} Outputs;

static gboolean add_output(const char *relative, const struct stat *status, void *data)
{
	const Outputs *outputs = data;

	if (S_ISREG(status->st_mode))
		g_tree_insert(outputs->files, g_strconcat("/", relative, NULL),
			      g_build_filename(outputs->folder, relative, NULL));
	return TRUE;
}

void keep_outputs(const Job *job, const char *folder)
{
	g_autofree char *store = ledger_folder(job->place.project);
	g_autoptr(GTree) files = job_files_new();

	walk_tree(folder, add_output, &(Outputs){ folder, files });
	if (store)
		kept_store(&(Folders){ .project = job->place.project }, store, job->place.label,
			   files);
}
