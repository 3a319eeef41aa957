#include "model/comparison.h"

#include "model/manifest_pins.h"
#include "model/version.h"

enum {
	FIRST_YEAR = 1990
};

/* Patterns for g_pattern_match_simple(), of Python, conda and system packages alike. */
static const char *const accelerator_stack[] = {
	"jax",          "jaxlib",       "jax-cuda*",       "jax-rocm*",       "libtpu*",
	"torch",        "pytorch",      "libtorch",        "torch-xla*",      "torchax",
	"tensorflow",   "tf-nightly*",  "tensorflow-cpu",  "tensorflow-gpu",  "tensorflow-tpu",
	"triton",       "pytorch-cuda", "pytorch-triton*", "tensorflow-base", "cloud-tpu-*",
	"cupy*",        "cuda-*",       "cudatoolkit",     "nvidia-cu*",      "nvidia-nvjitlink*",
	"nvidia-nccl*", "nccl",         "libnccl*",        "cudnn",           "libcudnn*",
	"libcublas*",   "rocm-*",       "nvidia-driver*",  "libnvidia-*",     NULL,
};

static gboolean is_package(PackageKind kind)
{
	return kind == KIND_PYPI || kind == KIND_CONDA;
}

static gboolean is_in_accelerator_stack(const Package *package)
{
	if (!is_package(package->kind) && package->kind != KIND_DEB)
		return package->kind == KIND_ACCELERATOR;
	for (const char *const *pattern = accelerator_stack; *pattern; pattern++) {
		if (g_pattern_match_simple(*pattern, package->name))
			return TRUE;
	}
	return FALSE;
}

static gboolean has_two_versions(const Change *change)
{
	return change->from && change->to && *change->from->version && *change->to->version &&
	       (is_package(change->to->kind) || change->to->kind == KIND_PYTHON);
}

/* "2.6.0+cpu" and "2.6.0+cu124" are two builds of one release. */
static int compare_releases(const Change *change)
{
	g_autofree char *old = version_public(change->from->version);
	g_autofree char *new = version_public(change->to->version);

	return kind_compare_versions(change->to->kind, old, new);
}

gboolean change_is_downgrade(const Change *change)
{
	return has_two_versions(change) && compare_releases(change) > 0;
}

gboolean change_is_major(const Change *change)
{
	if (!has_two_versions(change))
		return FALSE;

	guint64 from = g_ascii_strtoull(change->from->version, NULL, 10);
	guint64 to = g_ascii_strtoull(change->to->version, NULL, 10);

	return from < to && from < FIRST_YEAR;
}

Weight change_weight(const Change *change)
{
	const Package *subject = change_subject(change);

	if (package_is_interpreter(subject))
		return WEIGHT_INTERPRETER;
	if (is_in_accelerator_stack(subject))
		return WEIGHT_ACCELERATOR;
	if (subject->kind == KIND_VARIABLE)
		return WEIGHT_VARIABLE;
	if (change_is_major(change))
		return WEIGHT_MAJOR;
	if (change_is_downgrade(change))
		return WEIGHT_DOWNGRADE;
	if (has_two_versions(change) && compare_releases(change) == 0)
		return WEIGHT_REBUILD;
	return WEIGHT_ORDINARY;
}

const char *weight_name(Weight weight)
{
	static const char *const names[] = {
		[WEIGHT_INTERPRETER] = "interpreter", [WEIGHT_ACCELERATOR] = "accelerator",
		[WEIGHT_VARIABLE] = "variable",       [WEIGHT_MAJOR] = "major",
		[WEIGHT_DOWNGRADE] = "downgrade",     [WEIGHT_REBUILD] = "build",
		[WEIGHT_ORDINARY] = "ordinary",
	};

	return names[weight];
}

/* Conda's layer is not compared then, so pip's package would seem to be added or removed. */
static void pair_with_conda(Comparison *comparison)
{
	const Manifest *from = comparison->sides[SIDE_FROM];
	const Manifest *to = comparison->sides[SIDE_TO];

	if (from->recorded[KIND_CONDA] == to->recorded[KIND_CONDA])
		return;
	for (guint i = comparison->changes->len; i-- > 0;) {
		Change *change = comparison->changes->pdata[i];
		const Package *subject = change_subject(change);

		if (subject->kind != KIND_PYPI || (change->from && change->to))
			continue;

		const Package *conda =
			manifest_find_distribution(change->from ? to : from, subject->name);
		if (!conda)
			continue;
		*(change->from ? &change->to : &change->from) = package_ref(conda);
		if (change_is_rebuild(change))
			g_ptr_array_remove_index(comparison->changes, i);
	}
}

/* A list of pins may leave a dependency out, and a pin by URL its version. */
static gboolean is_broken(const Manifest *manifest, const Requirement *requirement)
{
	const Package *found = manifest_find_required(manifest, requirement);

	if (found ? !*found->version : manifest->partial)
		return FALSE;
	return !requirement_admits(requirement, found);
}

static gboolean same_conflict(const void *first, const void *second)
{
	const Conflict *a = first;
	const Conflict *b = second;

	return a->side != b->side && package_compare_names(a->package, b->package) == 0 &&
	       g_str_equal(a->requirement->name, b->requirement->name);
}

static void add_conflict(Comparison *comparison, const Conflict *conflict)
{
	guint at;

	if (g_ptr_array_find_with_equal_func(comparison->conflicts, conflict, same_conflict, &at))
		((Conflict *)comparison->conflicts->pdata[at])->on_both = TRUE;
	else
		g_ptr_array_add(comparison->conflicts, g_memdup2(conflict, sizeof(*conflict)));
}

static void check_requirements(Comparison *comparison, int side)
{
	const Manifest *manifest = comparison->sides[side];

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		const GPtrArray *needs = package->dependencies;

		if (is_package(package->kind))
			(needs ? comparison->checked : comparison->unchecked)[side]++;
		for (guint j = 0; needs && j < needs->len; j++) {
			const Conflict conflict = {
				package, needs->pdata[j],
				manifest_find_required(manifest, needs->pdata[j]), side, FALSE
			};

			if (is_broken(manifest, conflict.requirement))
				add_conflict(comparison, &conflict);
		}
	}
}

Comparison *comparison_new(const Manifest *from, const Manifest *to)
{
	Comparison *comparison = g_new(Comparison, 1);

	*comparison = (Comparison){
		.sides = { from, to },
		.changes = manifest_diff(from, to),
		.conflicts = g_ptr_array_new_with_free_func(g_free),
	};
	pair_with_conda(comparison);
	comparison->open_changes = open_changes_take(from, to, comparison->changes);
	check_requirements(comparison, SIDE_TO);
	check_requirements(comparison, SIDE_FROM);
	return comparison;
}

void comparison_free(Comparison *comparison)
{
	if (!comparison)
		return;
	g_ptr_array_unref(comparison->changes);
	g_ptr_array_unref(comparison->open_changes);
	g_ptr_array_unref(comparison->conflicts);
	g_free(comparison);
}
