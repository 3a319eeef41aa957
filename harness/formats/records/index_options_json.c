#include "formats/records/index_options_json.h"

json_t *index_options_to_json(const IndexOptions *options)
{
	json_t *json = json_object();

	json_set_if_known(json, "index-url", options->index_url);
	json_set_texts_if_known(json, "extra-index-url", options->extra_index_urls);
	json_set_texts_if_known(json, "find-links", options->find_links);
	return json;
}

IndexOptions index_options_from_json(const json_t *json)
{
	return (IndexOptions){
		.index_url = g_strdup(json_get_text(json, "index-url")),
		.extra_index_urls = json_get_texts(json, "extra-index-url"),
		.find_links = json_get_texts(json, "find-links"),
	};
}
