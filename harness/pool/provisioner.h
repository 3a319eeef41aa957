/* The inside of a Provisioner, for this folder alone. */
#pragma once

#include "base/temp_folder.h"
#include "index/index.h"
#include "pool/provision.h"
#include "tools/channels.h"
#include "tools/interpreter.h"

struct Provisioner {
	const Context *context;
	char *index_url;
	Channels *channels;

	/* Set by provisioner_start(), and then left alone. */
	GMutex starting;
	Uv *uv;
	Interpreters *interpreters;
	Settings *settings;
	TempFolder *scratch;
	char *certificates;
	Index *index;

	gboolean copies_files; /* rather than linking them from a cache */
	GPtrArray *extras;     /* Requirement that names some */

	/* What was learnt of each pin on each Python. */
	GMutex mutex;
	GHashTable *described;     /* Package, as it was seen installed */
	GHashTable *uninstallable; /* the reason */
};

/* Every public function begins with it. */
gboolean provisioner_start(Provisioner *provisioner, GError **error);

HttpOptions provisioner_http_options(const Provisioner *provisioner);

/* The one that a prepared manifest names. */
const Interpreter *provisioner_interpreter(Provisioner *provisioner, const Manifest *manifest,
					   GError **error);

/* Fetches the listings of those of the packages that come from an index. */
gboolean provisioner_look_up(Provisioner *provisioner, const GPtrArray *packages, GError **error);

/* The release that a pin names, if its listing was fetched and has it. */
const ListedRelease *provisioner_release(Provisioner *provisioner, const Package *pin);

/* Sets `when` to 0 if the index tells no upload time for any of them. */
gboolean provisioner_newest_upload(Provisioner *provisioner, const Manifest *manifest, gint64 *when,
				   GError **error);

/* provision_move() for pip's packages and a venv's interpreter. */
Manifest *move_distributions(Provisioner *provisioner, const Move *move,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The key of the two tables. The caller owns it. */
char *provisioner_pin_key(const Package *pin, const char *python);

/* Why the pin could not be installed on that Python earlier, or NULL. The caller owns it. */
char *provisioner_recall_failure(Provisioner *provisioner, const Package *pin, const char *python);
void provisioner_remember_failure(Provisioner *provisioner, const Package *pin, const char *python,
				  const char *reason);
