#include "workflow/upstream/releases.h"

#include "base/error.h"
#include "model/version.h"

enum {
	/* A wheel may also hold what its build generates: at most three files in four. */
	FILES_FOR_ONE_MATCH = 4,
	COMMITS_SAMPLED = 8,
	DEEPEST_FOLDER = 64,
};

/* Of a commit's files against a wheel's. */
typedef struct {
	guint same;
	guint different;
	guint extra; /* Python files that the wheel lacks */
} Match;

typedef struct {
	const WheelFiles *wheel;
	Places *places;
	GHashTable *known; /* the Match of each folder, by its id and its path in the wheel */
	Match best;
	ReleaseCommit *release;
	gboolean is_tagged; /* some tag names the wheel's version */
} Matching;

void release_commit_clear(ReleaseCommit *release)
{
	g_clear_pointer(&release->commit, g_free);
	g_clear_pointer(&release->tag, g_free);
}

static Match match_file(const Matching *matching, const char *path, const char *id)
{
	const WheelFile *file = wheel_file(matching->wheel, path);

	if (!file)
		return (Match){ .extra = g_str_has_suffix(path, ".py") };
	if (!file->content)
		return (Match){ 0 };
	if (!wheel_file_is(file, id))
		return (Match){ .different = !wheel_states_version(matching->wheel, path) };
	return (Match){ .same = g_bytes_get_size(file->content) > 0 };
}

static Match add_up(Match a, Match b)
{
	return (Match){ a.same + b.same, a.different + b.different, a.extra + b.extra };
}

static Match match_entry(const Matching *matching, const char *path, const TreeEntry *entry,
			 guint depth)
{
	if (!entry->is_folder)
		return match_file(matching, path, entry->id);

	g_autofree char *key = g_strconcat(entry->id, path, NULL);
	const Match *known = g_hash_table_lookup(matching->known, key);
	Match match = { 0 };

	if (known || depth > DEEPEST_FOLDER)
		return known ? *known : match;

	g_autoptr(GArray) entries = repository_list_folder(matching->places->repository, entry->id);
	for (guint i = 0; i < entries->len; i++) {
		const TreeEntry *each = &g_array_index(entries, TreeEntry, i);
		g_autofree char *below = g_strconcat(path, "/", each->name, NULL);

		match = add_up(match, match_entry(matching, below, each, depth + 1));
	}
	g_hash_table_insert(matching->known, g_steal_pointer(&key),
			    g_memdup2(&match, sizeof(match)));
	return match;
}

/* As strcmp(), with the better one last. */
static int compare_matches(Match a, Match b)
{
	if (a.same != b.same)
		return a.same > b.same ? 1 : -1;
	return (a.extra < b.extra) - (a.extra > b.extra);
}

static void consider(Matching *matching, const char *commit, const char *tag, gboolean wins_tie)
{
	Match match = { 0 };
	TreeEntry entry;

	for (GTreeNode *top = g_tree_node_first(matching->places->paths); top;
	     top = g_tree_node_next(top)) {
		if (places_find(matching->places, commit, g_tree_node_key(top), &entry))
			match = add_up(match,
				       match_entry(matching, g_tree_node_key(top), &entry, 0));
	}
	if (compare_matches(match, matching->best) + wins_tie <= 0)
		return;
	matching->best = match;
	release_commit_clear(matching->release);
	*matching->release = (ReleaseCommit){ g_strdup(commit), g_strdup(tag) };
}

/* As in "v1.2", "jax-v1.2", "pkg/1.2" or "rel_1_2". */
static gboolean names_version(const char *tag, const char *version)
{
	g_autofree char *dotted = g_strdelimit(g_strdup(tag), "_", '.');

	for (const char *at = dotted; *at; at++) {
		gboolean within = (at > dotted && g_ascii_isdigit(at[-1])) ||
				  (at > dotted + 1 && at[-1] == '.' && g_ascii_isdigit(at[-2]));

		if (g_ascii_isdigit(*at) && !within && version_is_valid(at) &&
		    version_compare(at, version) == 0)
			return TRUE;
	}
	return FALSE;
}

static void search_tags(Matching *matching, const char *name)
{
	const Repository *repository = matching->places->repository;
	g_auto(GStrv) tags = repository_list_tags(repository);
	g_autofree char *own = g_strconcat(name, "-", NULL);

	for (char **tag = tags; *tag; tag++) {
		if (!names_version(*tag, matching->wheel->version))
			continue;

		g_autofree char *revision = g_strconcat("refs/tags/", *tag, NULL);
		g_autofree char *commit = repository_find_commit(repository, revision);

		if (!commit)
			continue;
		matching->is_tagged = TRUE;
		places_learn(matching->places, commit, matching->wheel);
		consider(matching, commit, *tag, g_str_has_prefix(*tag, own));
	}
}

static gboolean search_history(const Context *context, Matching *matching, WhichRelease which,
			       GError **error)
{
	g_auto(GStrv) commits = repository_list_commits(matching->places->repository, NULL, NULL);
	guint count = g_strv_length(commits);

	for (guint i = 0; count > 0 && i < COMMITS_SAMPLED; i++)
		places_learn(matching->places,
			     commits[count - 1 - (gsize)i * count / COMMITS_SAMPLED],
			     matching->wheel);
	for (char **commit = commits; *commit; commit++) {
		if (!context_check(context, error))
			return FALSE;
		consider(matching, *commit, NULL,
			 which == RELEASE_AFTER && !matching->release->tag);
	}
	return TRUE;
}

static guint count_python(const WheelFiles *wheel)
{
	g_autoptr(GList) paths = g_hash_table_get_keys(wheel->files);
	guint count = 0;

	for (const GList *path = paths; path; path = path->next) {
		GBytes *content = wheel_file(wheel, path->data)->content;

		count += g_str_has_suffix(path->data, ".py") && content &&
			 g_bytes_get_size(content) > 0;
	}
	return count;
}

gboolean release_find(const Context *context, const Repository *repository, const char *name,
		      const WheelFiles *wheel, WhichRelease which, ReleaseCommit *release,
		      GError **error)
{
	g_autoptr(Places) places = places_new(repository);
	g_autoptr(GHashTable) known =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	Matching matching = { wheel, places, known, .release = release };
	const Match *best = &matching.best;

	context_report(context, PROGRESS_ACTIVITY, "looking for %s %s in the repository", name,
		       wheel->version);
	search_tags(&matching, name);
	if ((best->same == 0 || best->different > 0) &&
	    !search_history(context, &matching, which, error))
		return FALSE;
	if (best->same > 0 && best->same >= best->different &&
	    best->same * FILES_FOR_ONE_MATCH >= count_python(wheel))
		return TRUE;
	release_commit_clear(release);
	return error_unavailable(
		error, "none of its commits has the files of %s %s%s", name, wheel->version,
		matching.is_tagged
			? ", though a tag has that version. Perhaps the build rewrites them"
			: "");
}
