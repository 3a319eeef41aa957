#include "report/culprits.h"

GPtrArray *culprits_of_cause(const Cause *cause)
{
	GPtrArray *culprits = g_ptr_array_new();

	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		if (!blame->coupled)
			g_ptr_array_add(culprits, blame->change);
	}
	return culprits;
}

GPtrArray *culprits_of_bisection(const Bisection *bisection)
{
	GPtrArray *culprits = g_ptr_array_new();

	for (guint i = 0; i < bisection->causes->len; i++)
		g_ptr_array_extend_and_steal(culprits,
					     culprits_of_cause(bisection->causes->pdata[i]));
	return culprits;
}
