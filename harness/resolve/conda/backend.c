#include "resolve/conda/conda.h"

#include "base/error.h"
#include "resolve/pip/pip.h"

static GPtrArray *list_releases(Tools *tools, const Package *like, GError **error)
{
	Channels *channels = tools_channels(tools);
	g_autoptr(GPtrArray) offers = channels_all_offers(channels, like, error);

	if (!offers || (offers->len == 0 && !channels_confirm_absence(channels, like, error)))
		return NULL;

	GPtrArray *releases = g_ptr_array_new_with_free_func((GDestroyNotify)release_free);
	for (guint i = 0; i < offers->len; i++) {
		const Offer *offer = offers->pdata[i];
		g_autofree char *release = package_release(offer->package);

		g_ptr_array_add(releases, release_new(release, offer->uploaded, FALSE));
	}
	return releases;
}

static gboolean newest_upload(G_GNUC_UNUSED Tools *tools, G_GNUC_UNUSED const Manifest *manifest,
			      gint64 *when, GError **error)
{
	*when = 0;
	return error_refuse(error, "a conda environment cannot be solved as of an earlier date; "
				   "name both environments");
}

static Manifest *newest(const Resources *resources, const Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) below =
		conda_newest_layer(tools_channels(resources->tools), manifest, error);

	if (!below || !conda_describe_layer(resources, below, error))
		return NULL;
	return pip_newest(resources, below, error);
}

const Backend conda_backend = {
	.list_releases = list_releases,
	.newest_upload = newest_upload,
	.prepare = conda_prepare,
	.describe = conda_describe,
	.move = conda_move,
	.newest = newest,
};
